/** The side panel. It shows the check of its window's active tab. */

import { fill, h, icon } from "../common/dom.js";
import { tellPage } from "../common/messages.js";
import { brand, NAVIGATION } from "../common/page.js";
import { problemView, workingView } from "../common/problems.js";
import { Result } from "../common/result.js";
import { refusedKey, show } from "../common/tabs.js";
import { renderChanges } from "../history/changes.js";
import { idleView, pdfView, refusedView } from "./states.js";
import { claimTools, pageTools } from "./tools.js";

/** @import { FromPage, TabState } from "../common/messages.js" */
/** @import { PageName } from "../common/page.js" */
/** @import { Visit } from "../common/protocol.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
// Opened as a page, "?tab=7" ties it to that tab.
const tiedTo = Number(new URLSearchParams(location.search).get("tab"));

/** @type {{ tabId: number, visit: Visit, result: Result, title: HTMLElement, changes: HTMLElement } | null} */
let shown = null;
let turn = 0;

const activeTab = async () =>
  tiedTo ? chrome.tabs.get(tiedTo) : (await chrome.tabs.query({ active: true, currentWindow: true }))[0];

async function refresh() {
  const mine = ++turn;
  const tab = await activeTab().catch(() => undefined);
  if (tab?.id === undefined) return;
  const state = await tellPage(tab.id, { kind: "state" }).catch(() => undefined);
  const { embedded, [refusedKey(tab.id)]: refused } = await chrome.storage.session.get([
    "embedded",
    refusedKey(tab.id),
  ]);
  const idle = await idleView();
  if (mine !== turn) return;
  if (tab.incognito && typeof embedded === "string") return embed(embedded);
  if (main.querySelector("iframe")) return;
  if (state?.visit && !state.problem) return showVisit(tab, JSON.parse(state.visit));
  shown = null;
  fill(main, (state ? stateOf(tab, state) : refused !== undefined && refusedView(tab, Object(refused).url)) || idle);
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {TabState} state
 */
function stateOf(tab, { problem, status, url }) {
  if (problem) return problemView(problem, { retry: () => tellPage(tab.id ?? -1, { kind: "refresh" }) });
  if (status === "pdf") return pdfView(tab, url);
  return status === "working" && workingView();
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Visit} visit
 */
function showVisit(tab, visit) {
  const { id: tabId = -1 } = tab;
  if (shown?.visit.id !== visit.id) {
    const result = new Result({
      onSelect: ({ index }) => tellPage(tabId, { kind: "reveal", index }),
      onReviewed: tab.incognito ? null : () => tellPage(tabId, { kind: "refresh" }),
      actions: (claim) => claimTools(() => shown?.visit.report, claim),
    });
    shown = { tabId, visit, result, title: h("h1", { class: "subject" }), changes: h("div", { hidden: true }) };
    fill(result.extra, shown.changes, pageTools(tab, visit.report));
    fill(main, shown.title, result.element);
  }
  const { report } = visit;
  shown.visit = visit;
  shown.title.textContent = report.kind === "selection" ? "Your selection" : report.title;
  shown.result.show(visit);
  if (visit.saved_as && report.complete) showChanges(shown.changes, visit.id);
}

/**
 * @param {HTMLElement} holder
 * @param {string} id
 */
async function showChanges(holder, id) {
  const changes = await renderChanges(id).catch(() => null);
  if ((changes?.textContent ?? "") !== holder.textContent) fill(holder, changes).hidden = !changes;
}

/**
 * A private window's report, site check or draft. Its address is kept nowhere but in the frame.
 *
 * @param {string} src
 */
function embed(src) {
  chrome.storage.session.remove("embedded");
  shown = null;
  const onclick = () => {
    fill(main);
    refresh();
  };
  fill(main, h("button", { class: "small", onclick }, "Back to this page"), h("iframe", { src, title: "greenlens" }));
}

/** @param {PageName} name Reading stays private in a private window. History and settings are not about it. */
async function go(name) {
  await show(name === "report" || name === "draft" ? await activeTab() : undefined, name);
}

const links = NAVIGATION.map(([name, text, symbol]) =>
  h("button", { class: "quiet", title: text, "aria-label": text, onclick: () => go(name) }, icon(symbol)),
);
document.body.prepend(h("header", { class: "bar" }, brand(), h("nav", { "aria-label": "greenlens" }, links)));

chrome.runtime.onMessage.addListener((/** @type {FromPage} */ message, { tab }) => {
  if (message.kind === "changed" && (tiedTo ? tab?.id === tiedTo : tab?.active)) refresh();
  if (message.kind === "picked" && tab?.id === shown?.tabId) shown?.result.point(message.index);
});
chrome.tabs.onActivated.addListener(refresh);
chrome.tabs.onUpdated.addListener(
  (tabId, { status }, { active }) => status && (active || tabId === tiedTo) && refresh(),
);
chrome.storage.session.onChanged.addListener(refresh);
refresh();
