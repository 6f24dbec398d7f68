/** Our full pages: their addresses, and the header that they share. */

import { h, icon } from "./dom.js";

const PAGES = {
  report: "report/report.html",
  batch: "report/batch.html",
  history: "history/history.html",
  site: "site/site.html",
  draft: "draft/draft.html",
  options: "options/options.html",
};

/** @typedef {keyof typeof PAGES} PageName */

/** @type {[PageName, string, import("./dom.js").IconName][]} */
export const NAVIGATION = [
  ["report", "Reports", "report"],
  ["draft", "Draft", "draft"],
  ["history", "History", "history"],
  ["options", "Settings", "settings"],
];

/**
 * @param {PageName} name
 * @param {Record<string, string>} [query]
 */
export function pageUrl(name, query = {}) {
  const search = String(new URLSearchParams(query));
  return chrome.runtime.getURL(PAGES[name]) + (search && `?${search}`);
}

/**
 * @param {PageName} name
 * @param {Record<string, string>} [query]
 */
export const openPage = (name, query) => chrome.tabs.create({ url: pageUrl(name, query) });

export const brand = () => h("span", { class: "brand" }, h("img", { src: "/icons/logo.svg", alt: "" }), "greenlens");

/**
 * Put the header at the top of the page.
 *
 * @param {PageName} current
 */
export function mountHeader(current) {
  const links = NAVIGATION.map(([name, text, symbol]) =>
    h("a", { href: pageUrl(name), "aria-current": name === current ? "page" : null }, icon(symbol), text),
  );
  document.body.prepend(h("header", { class: "masthead" }, brand(), h("nav", { "aria-label": "greenlens" }, links)));
}
