/** The panel with no result to show. */

import { h } from "../common/dom.js";
import { stateView } from "../common/problems.js";
import { show } from "../common/tabs.js";

/**
 * @param {chrome.tabs.Tab} tab
 * @param {string} url
 */
const scoreButton = (tab, url) =>
  h("button", { class: "primary", onclick: () => show(tab, "report", { url }) }, "Score this report");

export async function idleView() {
  const [{ shortcut = "" } = {}] = await chrome.commands.getAll();
  return stateView(
    "checkable",
    "Check this page",
    `Press the greenlens button in the toolbar${shortcut && `, or ${shortcut},`} to mark its green claims.`,
    h("p", { class: "small" }, "Nothing is read until you ask, and nothing leaves your computer."),
  );
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {string} url
 */
export const pdfView = (tab, url) =>
  stateView("report", "This is a PDF", "It opens in a view of its own, with its claims marked.", scoreButton(tab, url));

/**
 * Firefox refuses its PDF viewer just as it refuses any protected page, so a web address may still be a report.
 *
 * @param {chrome.tabs.Tab} tab
 * @param {string} url
 */
export function refusedView(tab, url) {
  const next = url.startsWith("http")
    ? ["If it is a PDF, greenlens can fetch it and score it.", scoreButton(tab, url)]
    : ["To check a file, choose it by hand.", h("button", { onclick: () => show(tab, "report") }, "Choose a file")];
  const why = "The browser keeps extensions out of its own pages, its PDF viewer and files on your computer.";
  return stateView("info", "Extensions may not read this page", why, next);
}
