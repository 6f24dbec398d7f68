/** Listeners, all at the top level so that they wake a stopped service worker. */

import { getSettings } from "../common/settings.js";
import { order, refusedKey } from "../common/tabs.js";
import { createMenus, onMenu } from "./menus.js";
import { openPanel } from "./panel.js";
import { forgetTab, onMessage } from "./relay.js";

chrome.runtime.onInstalled.addListener(createMenus);
chrome.runtime.onStartup.addListener(createMenus);
chrome.runtime.onMessage.addListener(onMessage);
chrome.contextMenus.onClicked.addListener(onMenu);

chrome.action.onClicked.addListener((tab) => {
  openPanel(tab);
  order(tab, { kind: "toggle" });
});

chrome.tabs.onRemoved.addListener((tabId) => {
  chrome.storage.session.remove(refusedKey(tabId));
  forgetTab(tabId);
});

chrome.tabs.onUpdated.addListener(async (tabId, { status }, tab) => {
  if (status === "loading") await chrome.storage.session.remove(refusedKey(tabId));
  // The address is given only for hosts that the user has opened to us.
  if (status !== "complete" || !tab.url?.startsWith("http")) return;
  const { sites, allSites } = await getSettings();
  if (allSites || sites.includes(new URL(tab.url).hostname)) await order(tab, { kind: "check", trigger: "automatic" });
});
