/** What the history pages share. */

import { fill, h, icon } from "../common/dom.js";
import { mountHeader, pageUrl } from "../common/page.js";
import { problemView } from "../common/problems.js";
import { CAVEAT, count } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Entry } from "./api.js" */

const KINDS = { page: "Page", pdf: "PDF", text: "Text file", selection: "Selection", draft: "Draft" };

/** @param {string} iso */
export const timeWords = (iso) => new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {string} name */
export const parameter = (name) => new URLSearchParams(location.search).get(name) ?? "";

/**
 * The days of two date fields as instants, so that they mean the reader's days wherever the daemon's clock is set.
 *
 * @param {string} [since]
 * @param {string} [until]
 */
export const period = (since, until) => ({
  since: (since && new Date(`${since}T00:00`).toJSON()) ?? since ?? "",
  until: (until && new Date(`${until}T23:59:59.999`).toJSON()) ?? until ?? "",
});

/**
 * Fill the page with what `build` gives, or with the reason that it could not.
 *
 * @param {() => Promise<Child>} build
 */
export async function showPage(build) {
  if (!document.querySelector(".masthead")) mountHeader("history");
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  try {
    fill(main, await build());
  } catch (error) {
    fill(main, problemView(error, { retry: () => showPage(build) }));
  }
}

/**
 * @param {string} title
 * @param {Child} about
 * @param {...Child} actions
 */
export function pageHeading(title, about, ...actions) {
  document.title = `${title} · greenlens`;
  return h(
    "header",
    { class: "heading" },
    h("a", { class: "back small", href: pageUrl("history") }, "← History"),
    h("div", {}, h("h1", {}, title), h("p", { class: "muted" }, about)),
    h("div", { class: "row" }, ...actions),
  );
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export const section = (title, ...content) => h("section", { class: "stack" }, h("h2", {}, title), ...content);

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("div", { class: "card flush" }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/**
 * @param {number} share From 0 to 1.
 */
export function meter(share) {
  const bar = h("span");
  bar.style.width = `${100 * share}%`;
  return h("span", { class: "meter", "aria-hidden": true }, bar);
}

/** @param {number | null} risk */
export function riskMeter(risk) {
  if (risk === null) return h("span", { class: "risk-meter small muted" }, "No score");
  const label = h("span", {}, h("span", { class: "small muted" }, "Risk "), h("strong", {}, risk));
  return h("span", { class: "risk-meter", title: `Greenwashing risk, 0 to 100. ${CAVEAT}` }, label, meter(risk / 100));
}

/** @param {Entry} entry */
export const claimWords = ({ claims, flagged }) =>
  claims ? count(claims, "claim") + (flagged ? `, ${flagged.toLocaleString("en")} flagged` : "") : "No claims";

/** @param {Pick<Entry, "title" | "url">} entry */
export const titleOf = ({ title, url }) => title || url || "Untitled";

/** @param {Entry} entry */
export const kindWords = ({ kind }) => KINDS[kind];

/** @param {Entry} entry */
export const entryTags = ({ kind, version, versions, keepsakes }) => [
  kind !== "page" && h("span", { class: "tag" }, KINDS[kind]),
  versions > 1 && h("span", { class: "tag" }, `Version ${version} of ${versions}`),
  keepsakes > 0 && h("span", { class: "tag" }, icon("yes"), "Evidence kept"),
];
