/** What history has to do with the report on screen: saving it, its versions, and scoring it anew. */

import { fill, h } from "../common/dom.js";
import { notice, reporting } from "../common/problems.js";
import { getStatus, saveReport } from "./api.js";

/** @import { Report } from "../common/protocol.js" */

/** @param {string} id */
export const versionsLink = (id) =>
  h(
    "a",
    { class: "button quiet", href: `../history/document.html?${new URLSearchParams({ id })}` },
    "Versions and checks",
  );

/**
 * @param {string} id
 * @param {(savedAs: string) => unknown} onSaved
 */
export function saveOffer(id, onSaved) {
  const onclick = reporting(async () => {
    const savedAs = await saveReport(id);
    fill(offer, h("span", { class: "tag" }, "Saved"), versionsLink(savedAs))
      .querySelector("a")
      ?.focus();
    onSaved(savedAs);
  });
  const offer = h("div", { class: "row" }, h("span", { class: "tag" }, "Not saved"));
  offer.append(h("button", { onclick }, "Save to history"));
  return offer;
}

/**
 * @param {Report} report
 * @param {() => unknown} onclick
 */
export async function newScoreOffer(report, onclick) {
  const now = await getStatus().catch(() => report);
  if (now.model === report.model && now.rules === report.rules) return null;
  const cause = now.model === report.model ? "under other rules" : "by another model";
  const button = h("button", { class: "small", onclick }, "Score again");
  return notice(`This report was scored ${cause} than greenlens has now. `, button);
}
