/** Charts in which every number is a button that opens the sentences behind it. */

import { h } from "../common/dom.js";
import { count, VERDICT_ORDER, VERDICTS } from "../common/words.js";
import { arrowKeys, figure, percent } from "./controls.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Ratio, Sentiment, Stretch, Topic } from "./types.js" */
/** @typedef {(title: string, indexes: number[]) => unknown} Drill */
/** @typedef {{ name: string, indexes: number[], colour?: string, title?: string }} Bar */

/** @type {Record<Sentiment, string>} */
export const TONES = { positive: "Positive", neutral: "Neutral", negative: "Negative" };
const TONE_ORDER = /** @type {Sentiment[]} */ (Object.keys(TONES));

/** @param {number[]} indexes */
const inReadingOrder = (indexes) => indexes.toSorted((a, b) => a - b);

/**
 * @param {number} fraction
 * @param {string} [colour] The name of a colour variable.
 */
export function track(fraction, colour = "accent") {
  const bar = h("span", { hidden: !fraction });
  bar.style.width = percent(fraction || 0);
  bar.style.background = `var(--${colour})`;
  return h("span", { class: "track", "aria-hidden": true }, bar);
}

/**
 * @param {Drill} drill
 * @param {string} className
 * @param {string} title
 * @param {number[]} indexes
 * @param {...Child} content
 */
function lead(drill, className, title, indexes, ...content) {
  const attributes = {
    class: `lead ${className}`,
    "aria-label": `${title}: ${count(indexes.length, "sentence")}`,
    disabled: indexes.length === 0,
    onclick: () => drill(title, inReadingOrder(indexes)),
  };
  return h("button", attributes, ...content);
}

/**
 * @param {Bar[]} bars
 * @param {Drill} drill
 */
export function barChart(bars, drill) {
  const most = Math.max(...bars.map(({ indexes }) => indexes.length));
  const rows = bars.map(({ name, indexes, colour, title = name }) => {
    const value = h("span", { class: "value" }, figure(indexes.length));
    return lead(drill, "bar", title, indexes, h("span", {}, name), track(indexes.length / most, colour), value);
  });
  return h("div", { class: "bars" }, rows);
}

/**
 * Topics down, sentiments across, and all bars on one scale.
 *
 * @param {Topic[]} topics
 * @param {Drill} drill
 */
export function toneTable(topics, drill) {
  const most = Math.max(...topics.flatMap((topic) => TONE_ORDER.map((tone) => topic[tone].length)));
  const rows = topics.map((topic) => {
    const all = TONE_ORDER.flatMap((tone) => topic[tone]);
    const name = lead(drill, "name", topic.name, all, topic.name, h("span", { class: "muted" }, figure(all.length)));
    const cells = TONE_ORDER.map((tone) => {
      const { length } = topic[tone];
      const content = [figure(length), track(length / most, tone)];
      return h("td", {}, lead(drill, "cell", `${topic.name}, ${tone}`, topic[tone], content));
    });
    return h("tr", {}, h("th", { scope: "row" }, name), cells);
  });
  const heads = TONE_ORDER.map((tone) => h("th", { scope: "col" }, TONES[tone]));
  return h("table", { class: "tones" }, h("thead", {}, h("tr", {}, h("td"), heads)), h("tbody", {}, rows));
}

/**
 * @param {Ratio} ratio
 * @param {string} [noun]
 */
export const tooFew = ({ out_of: has, needed }, noun = "sentences") =>
  has < needed ? `Too few ${noun}: ${figure(has)} of the ${figure(needed)} needed` : "Not given for this document";

/**
 * A headline figure, or why there is none.
 *
 * @param {Ratio} ratio
 * @param {{ unit: string, caption: string, title: string, noun?: string }} words
 * @param {Drill} drill
 */
export function tile(ratio, { unit, caption, title, noun }, drill) {
  const value =
    ratio.value === null
      ? h("span", { class: "none" }, tooFew(ratio, noun))
      : h("strong", {}, figure(ratio.value), unit);
  const button = lead(drill, "tile card", title, ratio.hits, h("span", { class: "small muted" }, caption), value);
  button.removeAttribute("aria-label");
  return button;
}

const STANDINGS = /** @type {const} */ (["flagged", "unsupported", "checkable", "unscored"]);

/** @param {Stretch} stretch */
const claimsIn = (stretch) => STANDINGS.flatMap((standing) => stretch[standing]);

/**
 * @param {Pick<Stretch, "first" | "last">} stretch
 * @param {"page" | "sentence"} unit
 */
function stretchName({ first, last }, unit) {
  // Pages count from 1, and sentence indexes from 0.
  const [from, to] = [first, last].map((at) => figure(at + Number(unit === "sentence")));
  return first === last ? `${unit} ${from}` : `${unit}s ${from} to ${to}`;
}

/**
 * @param {Stretch} stretch
 * @param {"page" | "sentence"} unit
 * @param {number} most
 * @param {Drill} drill
 */
function column(stretch, unit, most, drill) {
  const present = STANDINGS.filter((standing) => stretch[standing].length);
  const parts = present.map((standing) => {
    const part = h("span", { class: `fill ${standing}` });
    part.style.height = percent(stretch[standing].length / most);
    return part;
  });
  const title = `Claims, ${stretchName(stretch, unit)}`;
  const counts = present.map((standing) => `${stretch[standing].length} ${standing}`).join(", ");
  const button = lead(drill, stretch.unread ? "unread" : "", title, claimsIn(stretch), parts);
  button.title = button.ariaLabel = `${title}: ${counts || "none found"}${stretch.unread ? ", not all read" : ""}`;
  return button;
}

/**
 * Claims along the document, stacked by verdict.
 *
 * @param {Stretch[]} stretches
 * @param {"page" | "sentence"} unit
 * @param {Drill} drill
 */
export function whereChart(stretches, unit, drill) {
  const most = Math.max(1, ...stretches.map((stretch) => claimsIn(stretch).length));
  const columns = stretches.map((stretch) => column(stretch, unit, most, drill));
  const ends = [stretches[0].first, stretches[stretches.length - 1].last];
  const axis = ends.map((at) => h("span", {}, stretchName({ first: at, last: at }, unit)));
  /** @type {(className: string, ...words: Child[]) => HTMLElement} */
  const key = (className, ...words) => h("li", {}, h("span", { class: `swatch ${className}` }), ...words);
  return h(
    "figure",
    { class: "where" },
    h("p", { class: "axis peak" }, count(most, "claim")),
    arrowKeys(h("div", { class: "columns", role: "toolbar", "aria-label": "Claims along the document" }, columns)),
    h("p", { class: "axis" }, axis),
    h(
      "ul",
      { class: "counts" },
      VERDICT_ORDER.map((verdict) => key(`fill ${verdict}`, VERDICTS[verdict].name)),
      stretches.some(({ unscored }) => unscored.length) && key("fill unscored", "Not scored"),
      stretches.some(({ unread }) => unread) && key("unread", "Not read"),
    ),
  );
}
