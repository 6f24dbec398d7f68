/** Two documents side by side. */

import { fill, h } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { notice } from "../common/problems.js";
import { CAVEAT } from "../common/words.js";
import { getComparison } from "./api.js";
import { recordUrl } from "./links.js";
import { meter, pageHeading, parameter, section, showPage, table, timeWords, titleOf } from "./parts.js";

/** @import { Comparison, Figure, PledgeMatch, PledgeQuote, PledgeStatus, Side } from "./api.js" */

/** @type {Record<PledgeStatus, string>} */
const STATUSES = {
  weakened: "Weakened",
  postponed: "Postponed",
  dropped: "Dropped",
  unseen: "Not seen",
  new: "New",
  kept: "Kept",
};

/** @param {number} value */
const numberWords = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

/**
 * @param {string} role
 * @param {Side} side
 */
const sideView = (role, side) =>
  h(
    "div",
    { class: "card side" },
    h("p", { class: "eyebrow" }, role, side.year && ` · ${side.year}`),
    h("h2", {}, h("a", { href: pageUrl("report", { id: side.id }) }, titleOf(side))),
    h("p", { class: "small muted" }, `Read ${timeWords(side.read_at)}`),
  );

/** @param {Figure} figure */
function figureRow({ name, before, after }) {
  const full = /risk|%/.test(name) ? 100 : Math.max(before ?? 0, after ?? 0, 1);
  const cells = [before, after].map((value) =>
    value === null
      ? h("span", { class: "muted" }, "Too little to tell")
      : h("span", { class: "figure" }, h("span", {}, numberWords(value)), meter(value / full)),
  );
  const step = before === null || after === null ? 0 : after - before;
  const change = step ? `${step > 0 ? "+" : "−"}${numberWords(Math.abs(step))}` : h("span", { class: "muted" }, "–");
  return [name, ...cells, change];
}

/**
 * @param {Side} side
 * @param {PledgeQuote | null} quote
 */
function pledgeView(side, quote) {
  if (!quote) return h("p", { class: "absent small muted" }, "No matching pledge");
  const { amount, year, base_year, index } = quote.pledge;
  const terms = [amount, year && `by ${year}`, base_year && `against ${base_year}`].filter(Boolean).join(" ");
  return h(
    "a",
    { class: "quote", href: pageUrl("report", { id: side.id, claim: String(index) }) },
    terms && h("strong", {}, terms),
    h("span", {}, quote.text, quote.page && h("span", { class: "small muted" }, ` p. ${quote.page}`)),
  );
}

/**
 * @param {Comparison} comparison
 * @param {PledgeMatch} match
 */
const matchView = (comparison, { status, reason, before, after }) =>
  h(
    "li",
    { class: "match", "data-status": status },
    h(
      "p",
      { class: "row" },
      h("span", { class: "badge" }, STATUSES[status]),
      h("span", { class: "small muted" }, reason),
    ),
    pledgeView(comparison.before, before),
    pledgeView(comparison.after, after),
  );

/** @param {Comparison} comparison */
function pledges(comparison) {
  if (!comparison.pledges.length) return h("p", { class: "card muted" }, "No pledge was found in either document.");
  const groups = [
    ["All", comparison.pledges],
    ...Map.groupBy(comparison.pledges, ({ status }) => STATUSES[status]),
  ].map(([name, matches]) => /** @type {[string, PledgeMatch[]]} */ ([name, matches]));
  const list = h("ul", { class: "entries card flush" });
  const tabs = groups.map(([name, { length }], place) =>
    h("button", { onclick: () => choose(place) }, name, h("span", { class: "tag" }, length)),
  );
  /** @param {number} chosen */
  function choose(chosen) {
    for (const [place, tab] of tabs.entries()) tab.ariaPressed = String(place === chosen);
    fill(
      list,
      groups[chosen][1].map((match) => matchView(comparison, match)),
    );
  }
  choose(0);
  const caveat =
    "Pledges are found and matched automatically, and some will be wrong. Read both documents before you quote a change.";
  return [h("p", { class: "muted" }, caveat), h("div", { class: "tabs" }, tabs), list];
}

/** @param {Comparison} comparison */
function isBackwards({ before, after }) {
  const byYear = before.year && after.year && before.url !== after.url ? before.year - after.year : 0;
  return (byYear || before.read_at.localeCompare(after.read_at)) > 0;
}

showPage(async () => {
  const ids = [parameter("before"), parameter("after")];
  let comparison = await getComparison(ids[0], ids[1]);
  if (parameter("order") === "auto" && isBackwards(comparison)) comparison = await getComparison(ids[1], ids[0]);
  const { before, after, figures, notes } = comparison;
  const swap = h(
    "a",
    { class: "button", href: recordUrl("compare", { before: after.id, after: before.id }) },
    "Swap sides",
  );
  const scores = table(["Figure", "Before", "After", "Change"], figures.map(figureRow));
  scores.classList.add("figures");
  return [
    pageHeading("Compare", CAVEAT, swap),
    h(
      "div",
      { class: "stack sections" },
      h(
        "div",
        { class: "stack" },
        h("div", { class: "pair" }, sideView("Before", before), sideView("After", after)),
        notes.map((note) => notice(note)),
      ),
      section("Scores", scores),
      section("Pledges", pledges(comparison)),
    ),
  ];
});
