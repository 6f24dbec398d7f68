/** The search box and its filters. Their state is the page's address, so Back returns to the same results. */

import { fill, h, icon, select } from "../common/dom.js";
import { FINDINGS, SDGS, SHADES, sdgName, VERDICT_ORDER, VERDICTS } from "../common/words.js";
import { parameter } from "./parts.js";

/** @typedef {[value: string, text: string][]} Options */

const TYPING_MS = 200;
const QUERY_LENGTH = 5000;
const FILTERS = ["site", "verdict", "finding", "shade", "sdg", "since", "until"];
const PLACEHOLDERS = { words: "Search titles and sentences", meaning: "Describe a claim, in any language" };

/** @type {[name: string, label: string, options: Options][]} */
const CHOICES = [
  ["verdict", "Verdict", VERDICT_ORDER.map((verdict) => [verdict, VERDICTS[verdict].name])],
  ["finding", "Finding", Object.entries(FINDINGS)],
  ["shade", "Shade", Object.entries(SHADES).flatMap(([slug, { name }]) => (slug === "none" ? [] : [[slug, name]]))],
  ["sdg", "SDG", Object.keys(SDGS).map((goal) => [goal, sdgName(Number(goal))])],
];

/** @returns {Record<string, string>} */
export const currentSearch = () => ({
  ...Object.fromEntries(FILTERS.map((name) => [name, parameter(name)])),
  q: parameter("q").toWellFormed().slice(0, QUERY_LENGTH).toWellFormed(),
  by: parameter("by") === "meaning" ? "meaning" : "words",
});

export const isFiltered = () => FILTERS.some(parameter);

/** @param {() => void} onSearch */
export function searchForm(onSearch) {
  /** @param {Record<string, string>} changes */
  function update(changes) {
    const search = Object.entries({ ...currentSearch(), ...changes });
    const kept = search.filter(([name, value]) => value && !(name === "by" && value === "words"));
    history.replaceState(null, "", `${location.pathname}${kept.length ? "?" : ""}${new URLSearchParams(kept)}`);
    show();
    onSearch();
  }

  let timer = 0;
  const box = h("input", { type: "search", "aria-label": "Search history", maxlength: QUERY_LENGTH });
  box.value = currentSearch().q;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => update({ q: box.value }), TYPING_MS);
  });
  const modes = Object.entries({ words: "Words", meaning: "Meaning" }).map(([by, text]) =>
    h("button", { class: "quiet small", value: by, onclick: () => update({ by }) }, text),
  );

  /** @type {(name: string, label: string, options: Options) => HTMLSelectElement} */
  const choice = (name, label, options) =>
    Object.assign(
      select(label, [["", label], ...options], "", (value) => update({ [name]: value })),
      { name },
    );
  const site = choice("site", "Site", []);
  const choices = [site, ...CHOICES.map((each) => choice(...each))];
  const days = ["since", "until"].map((name) =>
    h("input", { type: "date", name, onchange: (event) => update({ [name]: event.target.value }) }),
  );
  const clearAll = () => update(Object.fromEntries(FILTERS.map((name) => [name, ""])));
  const clear = h("button", { class: "quiet small", onclick: clearAll }, "Clear");

  function show() {
    const search = currentSearch();
    box.placeholder = search.by === "meaning" ? PLACEHOLDERS.meaning : PLACEHOLDERS.words;
    for (const mode of modes) mode.ariaPressed = String(mode.value === search.by);
    for (const field of [...choices, ...days]) {
      // Setting a date field that is being typed in would send its cursor back to the start.
      if (field.value !== search[field.name]) field.value = search[field.name];
      field.classList.toggle("set", Boolean(search[field.name]));
    }
    clear.hidden = !isFiltered();
  }

  /** @param {string[]} names */
  function setSites(names) {
    const all = [...new Set([...names, parameter("site")])].filter(Boolean).sort();
    fill(
      site,
      h("option", { value: "" }, "Site"),
      all.map((name) => h("option", {}, name)),
    );
    show();
  }

  const element = h(
    "search",
    { class: "stack" },
    h(
      "div",
      { class: "search-box" },
      icon("checkable"),
      box,
      h("div", { role: "group", "aria-label": "Search by" }, modes),
    ),
    h("div", { class: "filters row" }, choices, h("label", {}, "From", days[0]), h("label", {}, "to", days[1]), clear),
  );
  return { element, setSites, update };
}
