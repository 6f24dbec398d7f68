/** The criteria that the site's own words meet, and the score that they add up to. */

import { externalLink, h, icon, select } from "../common/dom.js";
import { count } from "../common/words.js";

/** @import { Brand, Proof, Tick } from "./api.js" */

/** @param {Proof} proof */
const quote = ({ text, language, url, title }) =>
  h("figure", {}, h("blockquote", { lang: language }, text), h("figcaption", {}, externalLink(url, title)));

/** @param {Tick} tick */
function row(tick) {
  const isMet = tick.standing === "met";
  const [first, ...others] = tick.standing === "other-trade" ? [] : tick.proofs;
  return h(
    "li",
    { class: `tick ${tick.standing}`, "data-slug": tick.slug },
    h("span", { class: "box" }, isMet && icon("yes")),
    h(
      "div",
      {},
      h("h3", {}, tick.name),
      h("p", { class: "small muted" }, tick.note || tick.description),
      first && quote(first),
      others.length > 0 && h("details", {}, h("summary", {}, count(others.length, "more sentence")), others.map(quote)),
    ),
    h("span", { class: "points" }, isMet ? `+${tick.points}` : count(tick.weight, "point")),
  );
}

/** @param {Tick[]} ticks */
const rows = (ticks) => h("ul", { class: "ticks card" }, ticks.map(row));

/**
 * @param {string} title
 * @param {Tick[]} ticks
 */
const group = (title, ticks) => ticks.length > 0 && h("section", { class: "group" }, h("h2", {}, title), rows(ticks));

/**
 * @param {Brand} brand
 * @param {...Tick["standing"]} standings
 */
const having = (brand, ...standings) => brand.criteria.filter(({ standing }) => standings.includes(standing));

/** @param {Brand} brand */
export function checklistView(brand) {
  const met = having(brand, "met");
  const others = having(brand, "other-trade");
  return [
    group("Met, in the site's own words", met) ||
      h("p", { class: "card muted" }, "The pages read meet none of the criteria for this trade."),
    group("Spoken of, but not counted", having(brand, "covered", "mentioned")),
    group("Not found on the pages read", having(brand, "not-found")),
    h(
      "details",
      { class: "group" },
      h("summary", {}, `${count(others.length, "criterion", "criteria")} for other trades`),
      rows(others),
    ),
  ];
}

/**
 * @param {Brand} brand
 * @param {(trade: string) => unknown} onTrade
 */
export function scoreCard(brand, onTrade) {
  const met = having(brand, "met");
  const applying = brand.criteria.length - having(brand, "other-trade").length;
  const sum = met.length > 1 && `${met.map(({ points }) => points).join(" + ")} = ${brand.points}`;
  return h(
    "section",
    { class: "brand-score risk card", "aria-label": "Brand score" },
    h(
      "div",
      { class: "risk-top" },
      h("p", { class: "risk-score" }, h("strong", {}, brand.score), h("span", {}, "/100")),
      h(
        "div",
        {},
        h("h2", {}, "Brand score"),
        h("p", { class: "muted" }, "Adds up what the brand says of itself. None of it is verified."),
      ),
    ),
    h(
      "p",
      { class: "small muted" },
      `${met.length} of ${applying} criteria met`,
      sum && `: ${sum}`,
      brand.points !== brand.score && ", capped at 100",
      ".",
    ),
    h(
      "label",
      { class: "trade" },
      brand.trade_guessed ? "Trade, as we guess it" : "Trade",
      select("Trade", Object.entries(brand.trades), brand.trade, onTrade),
    ),
    h("p", { class: "small muted" }, "Only the criteria of this trade count. Criteria and weights: Lien (2023)."),
  );
}
