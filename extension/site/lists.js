/** The site's claims, the pages that were read, and those that were not. */

import { claimCard } from "../common/claim-card.js";
import { externalLink, fill, h } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { count } from "../common/words.js";
import { pathOf } from "./steps.js";

/** @import { SiteClaim, SitePage, SiteReport } from "./api.js" */

const CLAIMS_AT_A_TIME = 50;

/**
 * @param {SiteClaim} found
 * @param {SitePage[]} pages
 */
function claimRow({ claim, pages: [first, ...others] }, pages) {
  const { url, title } = pages[first];
  const more = others.length > 0 && ` and ${count(others.length, "more page")}`;
  const card = claimCard(claim);
  card.querySelector("details")?.before(h("p", { class: "small muted" }, "On ", externalLink(url, title), more));
  return card;
}

/** @param {SiteReport} site */
export function claimsView({ claims, findings, pages }) {
  if (!claims.length) return h("p", { class: "card muted" }, "The pages read make no green claims.");
  const filters = h("div", { class: "row", role: "group", "aria-label": "Filter by finding" });
  const list = h("div", { class: "stack" });

  /** @param {SiteClaim[]} waiting */
  const extend = (waiting) => {
    list.append(...waiting.slice(0, CLAIMS_AT_A_TIME).map((found) => claimRow(found, pages)));
    const rest = waiting.slice(CLAIMS_AT_A_TIME);
    if (!rest.length) return;
    const more = h("button", {}, `Show more (${rest.length} left)`);
    more.addEventListener("click", () => {
      more.remove();
      extend(rest);
    });
    list.append(more);
  };

  /** @param {string} chosen A finding's name, or "" for every claim. */
  const show = (chosen) => {
    for (const button of filters.querySelectorAll("button")) button.ariaPressed = String(button.name === chosen);
    fill(list);
    extend(claims.filter(({ claim }) => !chosen || claim.findings?.some(({ name }) => name === chosen)));
  };

  const buttons = [{ name: "", title: "All", claims: claims.length }, ...findings].map(({ name, title, claims }) =>
    h("button", { class: "small", name, onclick: () => show(name) }, title, h("span", { class: "muted" }, claims)),
  );
  fill(filters, buttons);
  show("");
  return h("div", { class: "stack" }, findings.length > 0 && filters, list);
}

/** @param {SitePage} page */
function pageRow({ url, title, saved_as, claims, flagged, greenwashing_risk, unread }) {
  const name = saved_as ? h("a", { href: pageUrl("report", { id: saved_as }), target: "_blank" }, title) : title;
  return h(
    "tr",
    {},
    h(
      "td",
      {},
      h("p", { class: "title" }, name),
      h("p", { class: "path small" }, externalLink(url, pathOf(url))),
      unread.map((message) => h("p", { class: "small muted" }, message)),
    ),
    [claims, flagged, greenwashing_risk ?? "–"].map((figure) => h("td", { class: "number" }, figure)),
  );
}

/**
 * @param {HTMLElement[]} heads
 * @param {HTMLElement[]} rows
 */
const table = (heads, rows) =>
  h("div", { class: "listing card" }, h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows)));

/** @param {SiteReport} site */
export function pagesView({ pages }) {
  const figures = ["Claims", "Flagged", "Risk"].map((name) => h("th", { class: "number" }, name));
  return table([h("th", {}, "Page"), ...figures], pages.map(pageRow));
}

/** @param {SiteReport} site */
export function missedView({ missed }) {
  if (!missed.length) return h("p", { class: "card muted" }, "Every page that was tried could be read.");
  const rows = missed.map(({ url, message }) =>
    h("tr", {}, h("td", {}, externalLink(url, pathOf(url))), h("td", {}, message)),
  );
  return table([h("th", {}, "Address"), h("th", {}, "Why it was not read")], rows);
}
