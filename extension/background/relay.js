/** Carries a page's blocks to the daemon, and keeps the badge. No message can name an address to fetch. */

import { asProblem, endVisit, startVisit, updateVisit } from "../common/client.js";
import { isMarked, verdictOf } from "../common/words.js";

/** @import { Answer, FromPage, Mark } from "../common/messages.js" */
/** @import { Problem } from "../common/protocol.js" */

/** @param {number} tabId */
const visitKey = (tabId) => `visit:${tabId}`;

/**
 * @param {number} tabId
 * @param {string} text
 */
function badge(tabId, text) {
  const color = text === "!" ? "#9a4a00" : "#37474f";
  const calls = [chrome.action.setBadgeText({ tabId, text }), chrome.action.setBadgeBackgroundColor({ tabId, color })];
  return Promise.allSettled(calls); // the tab may have closed
}

/**
 * @param {Extract<FromPage, { kind: "update" }>} message
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<{ answer: Answer } | { problem: Problem }>}
 */
async function relay({ id, start, update }, { id: tabId = -1, incognito }) {
  try {
    const visit = await (id ? updateVisit(id, update) : startVisit({ ...start, ...update, private: incognito }));
    if (!id) forgetTab(tabId).then(() => chrome.storage.session.set({ [visitKey(tabId)]: visit.id }));
    /** @type {Mark[]} */
    const marks = visit.report.sentences
      .filter(isMarked)
      .map((claim) => [claim.index, claim.block, claim.start, claim.end, verdictOf(claim)]);
    return { answer: { id: visit.id, marks, unread: visit.report.unread.length > 0, visit: JSON.stringify(visit) } };
  } catch (error) {
    return { problem: asProblem(error) };
  }
}

/**
 * The daemon holds a visit's text in memory until it is told to let go.
 *
 * @param {number} tabId
 */
export async function forgetTab(tabId) {
  const { [visitKey(tabId)]: id } = await chrome.storage.session.get(visitKey(tabId));
  await chrome.storage.session.remove(visitKey(tabId));
  if (typeof id === "string") await endVisit(id);
}

/**
 * @param {FromPage} message
 * @param {chrome.runtime.MessageSender} sender
 * @param {(response?: unknown) => void} respond
 */
export function onMessage(message, { tab }, respond) {
  if (tab?.id === undefined) return false;
  if (message.kind === "update") {
    relay(message, tab).then(respond);
    return true;
  }
  if (message.kind === "changed") badge(tab.id, message.badge);
  if (message.kind === "end") endVisit(message.id);
  respond();
  return false;
}
