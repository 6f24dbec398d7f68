/** Checking a tab and showing our screens, for the background and the panel alike. */

import { tellPage } from "./messages.js";
import { openPage, pageUrl } from "./page.js";

/** @import { TabState, ToPage } from "./messages.js" */
/** @import { PageName } from "./page.js" */

/** @param {number} tabId */
export const refusedKey = (tabId) => `refused:${tabId}`;

/**
 * Put our script in the page, if it is not there yet, and give it an order.
 *
 * @param {chrome.tabs.Tab} tab
 * @param {ToPage} message
 * @returns {Promise<TabState | null>} Null where the browser refuses, which the panel then says.
 */
export async function order({ id: tabId = -1, url = "" }, message) {
  try {
    await chrome.scripting.executeScript({ target: { tabId }, files: ["/content/loader.js"], injectImmediately: true });
    return await tellPage(tabId, message);
  } catch {
    await chrome.storage.session.set({ [refusedKey(tabId)]: { url } });
    return null;
  }
}

/**
 * Show one of our screens. For a private tab it goes in the panel: Chrome would open it in a normal window, and its
 * address would stay in the browser's history.
 *
 * @param {Pick<chrome.tabs.Tab, "incognito"> | undefined} tab
 * @param {PageName} name
 * @param {Record<string, string>} [query]
 */
export async function show(tab, name, query = {}) {
  if (tab?.incognito) await chrome.storage.session.set({ embedded: pageUrl(name, { ...query, private: "1" }) });
  else await openPage(name, query);
}
