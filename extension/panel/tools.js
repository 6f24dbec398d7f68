/** What the panel offers to do with a checked page. */

import { call, reportPath } from "../common/client.js";
import { h, toast } from "../common/dom.js";
import { reporting } from "../common/problems.js";
import { getSettings, setAlwaysCheck } from "../common/settings.js";
import { show } from "../common/tabs.js";
import { citation, seenDates, seenWords } from "../history/cite.js";

/** @import { Report, Sentence } from "../common/protocol.js" */

/**
 * @param {string} text
 * @param {() => unknown} action
 */
const tool = (text, action) => h("button", { class: "small", onclick: reporting(action) }, text);

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Report} report
 */
export function pageTools(tab, { id, url, kind }) {
  const site = url?.startsWith("http") ? url : null;
  return h(
    "div",
    { class: "row tools" },
    tool("Scorecard", () => show(tab, "report", { id })),
    !tab.incognito && tool("Keep as evidence", () => keep(tab, id)),
    site && kind === "page" && tool("Whole site", () => show(tab, "site", { url: site })),
    site && !tab.incognito && alwaysCheck(new URL(site).hostname),
  );
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {string} id
 */
async function keep(tab, id) {
  // The browser allows a picture only after the toolbar button, the shortcut or the menu was used on this tab.
  const screenshot = await Promise.resolve()
    .then(() => chrome.tabs.captureVisibleTab(tab.windowId, { format: "png" }))
    .catch(() => null);
  await call("POST", reportPath(id, "/keep"), { json: { screenshot } });
  toast(
    screenshot ? "Kept in history, with a screenshot" : "Text kept. For a screenshot, press the toolbar button first.",
  );
}

/** @param {string} host */
function alwaysCheck(host) {
  const box = h("input", { type: "checkbox" });
  const read = async () => {
    const { sites, allSites } = await getSettings();
    Object.assign(box, { checked: allSites || sites.includes(host), disabled: allSites });
  };
  box.addEventListener(
    "change",
    reporting(() => setAlwaysCheck(host, box.checked).finally(read)),
  );
  read();
  return h("label", { class: "small muted" }, box, `Always check ${host}`);
}

/**
 * @param {() => Report | undefined} current
 * @param {Sentence} claim
 */
export function claimTools(current, claim) {
  const seen = h("span", { class: "small muted" });
  const copy = tool("Copy citation", async () => {
    const report = current();
    if (report) await navigator.clipboard.writeText(citation(report, claim));
    toast("Citation copied");
  });
  // The dates are asked for when the details open.
  /** @type {IntersectionObserverCallback} */
  const onShown = async ([{ isIntersecting }], observer) => {
    const report = current();
    if (!isIntersecting || !report) return;
    observer.disconnect();
    const index = report.sentences.find(({ text }) => text === claim.text)?.index ?? -1;
    const dates = (await seenDates(report.id).catch(() => null))?.[index];
    if (dates) seen.textContent = seenWords(dates);
  };
  new IntersectionObserver(onShown, { rootMargin: "100%" }).observe(copy);
  return [copy, seen];
}
