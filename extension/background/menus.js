/** The right-click menus. */

import { order, show } from "../common/tabs.js";
import { openPanel } from "./panel.js";

const WEB = ["http://*/*", "https://*/*"];

/** @type {chrome.contextMenus.CreateProperties[]} */
const ITEMS = [
  { id: "page", title: "Check this page", contexts: ["page"] },
  { id: "selection", title: "Check this selection", contexts: ["selection"] },
  { id: "lookup", title: "Look up in my history", contexts: ["selection"] },
  // Many reports have no ".pdf" in their address, so this is offered on every link and page.
  { id: "report", title: "Score this report", contexts: ["link", "page", "frame"] },
  { id: "site", title: "Check this whole site", contexts: ["page"], documentUrlPatterns: WEB },
];

export async function createMenus() {
  await chrome.contextMenus.removeAll();
  for (const item of ITEMS) chrome.contextMenus.create(item);
}

/**
 * The address that was clicked. In Chrome's PDF viewer the page is the viewer's own, and the file is its source.
 *
 * @param {chrome.contextMenus.OnClickData} info
 */
function target({ linkUrl, srcUrl, frameUrl, pageUrl }) {
  return linkUrl ?? [srcUrl, frameUrl, pageUrl].find((url) => url && /^(https?|file):/.test(url)) ?? "";
}

/**
 * @param {chrome.contextMenus.OnClickData} info
 * @param {chrome.tabs.Tab} [tab]
 */
export async function onMenu(info, tab) {
  const item = info.menuItemId;
  if (item === "page" || item === "selection" || tab?.incognito) openPanel(tab);
  if (item === "page" && tab) await order(tab, { kind: "check", trigger: "page" });
  else if (item === "selection") await checkSelection(info, tab);
  else if (item === "lookup") await show(tab, "history", { q: info.selectionText ?? "" });
  else if (item === "report") await show(tab, "report", { url: target(info) });
  else if (item === "site") await show(tab, "site", { url: info.pageUrl ?? "" });
}

/**
 * A selection that cannot be marked where it stands, as in a PDF viewer or a form field, opens as a draft.
 *
 * @param {chrome.contextMenus.OnClickData} info
 * @param {chrome.tabs.Tab} [tab]
 */
async function checkSelection({ selectionText, editable, frameId }, tab) {
  const state = tab && !editable && !frameId && (await order(tab, { kind: "check", trigger: "selection" }));
  if (state && state.status !== "pdf" && state.status !== "idle") return;
  await chrome.storage.session.set({ draft: selectionText });
  await show(tab, "draft");
}
