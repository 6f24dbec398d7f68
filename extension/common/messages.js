/** What the content script, the background and the panel say to each other. */

/** @import { Problem, VisitStart, VisitUpdate, Verdict } from "./protocol.js" */

/** @typedef {"page" | "automatic" | "selection"} Trigger */
/** @typedef {[index: number, block: number, start: number, end: number, verdict: Verdict]} Mark */

/**
 * @typedef {object} Answer The daemon's answer to an update, made light for the page's thread.
 * @property {string} id
 * @property {Mark[]} marks
 * @property {boolean} unread Some of the page was not read.
 * @property {string} visit The whole `Visit` as JSON, parsed only where it is shown.
 */

/**
 * @typedef {object} TabState The content script keeps it, since Chrome may stop the background at any time.
 * @property {"idle" | "working" | "done" | "pdf"} status
 * @property {string} url
 * @property {string} [visit]
 * @property {Problem} [problem]
 */

/**
 * @typedef {{ kind: "toggle" } | { kind: "check", trigger: Trigger } | { kind: "refresh" } | { kind: "state" }
 *   | { kind: "reveal", index: number }} ToPage
 */

/**
 * @typedef {{ kind: "update", id: string | null, start: VisitStart, update: VisitUpdate }
 *   | { kind: "end", id: string } | { kind: "changed", badge: string } | { kind: "picked", index: number }} FromPage
 */

/**
 * @param {number} tabId
 * @param {ToPage} message
 * @returns {Promise<TabState>} Rejects where our script is not in the page.
 */
export const tellPage = (tabId, message) => chrome.tabs.sendMessage(tabId, message, { frameId: 0 });

/**
 * @param {FromPage} message
 * @returns {Promise<any>}
 */
export const tellExtension = async (message) => chrome.runtime.sendMessage(message);
