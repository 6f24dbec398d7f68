/** The result of a check: the checklist first, with the claims and pages behind it. */

import { fill, h } from "../common/dom.js";
import { notice, reporting, stateView } from "../common/problems.js";
import { riskHeading } from "../common/risk.js";
import { count, dateWords } from "../common/words.js";
import { checklistView, scoreCard } from "./checklist.js";
import { claimsView, missedView, pagesView } from "./lists.js";

/** @import { Child } from "../common/dom.js" */
/** @import { SiteReport } from "./api.js" */

/** @param {SiteReport} site */
function tabbed(site) {
  /** @type {[name: string, size: number | null, view: () => Child][]} */
  const tabs = [
    ["Checklist", null, () => checklistView(site.brand)],
    ["Claims", site.claims.length, () => claimsView(site)],
    ["Pages", site.pages.length, () => pagesView(site)],
    ["Not read", site.missed.length, () => missedView(site)],
  ];
  const panel = h("div", { class: "tab-panel" });
  const buttons = tabs.map(([name, size], place) =>
    h("button", { onclick: () => show(place) }, name, size !== null && h("span", { class: "tag" }, size)),
  );
  /** @param {number} chosen */
  const show = (chosen) => {
    for (const [place, button] of buttons.entries()) button.ariaPressed = String(place === chosen);
    fill(panel, tabs[chosen][2]());
  };
  show(0);
  return h("div", {}, h("div", { class: "tabs" }, buttons), panel);
}

/** @param {SiteReport} site */
function extent({ pages, missed, pages_left, read_at }) {
  const parts = [
    `${count(pages.length, "page")} read on ${dateWords(read_at)}`,
    missed.length && `${missed.length} not read`,
    pages_left && `${pages_left.toLocaleString("en")} more found`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {SiteReport} site
 * @param {{ onTrade: (trade: string) => unknown, onAgain: () => unknown }} actions
 */
export function resultView(site, { onTrade, onAgain }) {
  const again = h("button", { onclick: () => onAgain() }, "Check again");
  if (!site.pages.length) {
    const cause = site.missed[0]?.message ?? "The check was stopped before its first page.";
    return stateView("info", `No page of ${site.site} was read`, cause, again);
  }
  const heading = h(
    "div",
    {},
    h("h1", {}, `What ${site.site} says of itself`),
    h("p", { class: "muted" }, extent(site)),
  );
  const score = scoreCard(site.brand, (trade) => reporting(() => onTrade(trade))());
  return h(
    "div",
    { class: "result stack" },
    h("header", { class: "row spread" }, heading, again),
    !site.complete && notice(h("strong", {}, "Stopped early. "), "The result covers the pages read until then."),
    site.not_saved && notice(h("strong", {}, "Not saved to history. "), site.not_saved),
    h("div", { class: "columns" }, tabbed(site), h("aside", { class: "stack" }, score, riskHeading(site))),
  );
}
