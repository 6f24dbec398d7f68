/** Screens for when there is no result to show: each says what is the matter and what to do next. */

import { asProblem } from "./client.js";
import { h, icon, toast } from "./dom.js";

/** @import { Child, IconName } from "./dom.js" */
/** @import { Unread } from "./protocol.js" */

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {...Child} content A string becomes a paragraph.
 */
export function stateView(symbol, title, ...content) {
  const parts = content.flat(2).map((part) => (typeof part === "string" ? h("p", {}, part) : part));
  return h("section", { class: "state", role: "status" }, icon(symbol), h("h2", {}, title), parts);
}

export const workingView = () => stateView("checkable", "Reading…", h("progress", { "aria-label": "Reading" }));

/** @param {string} text */
export function command(text) {
  const onclick = () => navigator.clipboard.writeText(text).then(() => toast("Copied"));
  return h("div", { class: "command" }, h("code", {}, text), h("button", { class: "small", onclick }, "Copy"));
}

const CONNECTION_HELP =
  "If it is running, check that greenlens may reach 127.0.0.1 in the browser's extension settings, and that " +
  "Local Network Access or a proxy does not block it.";

/** @type {Record<string, (message: string) => [title: string, ...Child[]]>} */
const ADVICE = {
  "daemon-down": (message) => [
    "The daemon is not running",
    "greenlens reads with a small program on your own computer. Start it in a terminal:",
    command("greenlens serve"),
    h("p", { class: "small" }, `${message} ${CONNECTION_HELP}`),
  ],
  "not-paired": (message) => [
    "Not paired yet",
    `${message} Run this in a terminal and paste what it prints into the settings:`,
    command("greenlens pair"),
    h("button", { class: "primary", onclick: () => chrome.runtime.openOptionsPage() }, "Open settings"),
  ],
  "version-mismatch": (message) => [
    "The versions do not match",
    `${message} Update the older one, start the daemon again and reload the extension.`,
    h("button", { class: "primary", onclick: () => chrome.runtime.reload() }, "Reload the extension"),
  ],
};

/**
 * @param {unknown} error A DaemonError, the daemon's `{code, message}` or anything thrown.
 * @param {{ retry?: () => unknown }} [options]
 */
export function problemView(error, { retry } = {}) {
  const { code, message } = asProblem(error);
  const [title, ...advice] = ADVICE[code]?.(message) ?? ["That did not work", message];
  const view = stateView("info", title, ...advice, retry && h("button", { onclick: () => retry() }, "Try again"));
  view.dataset.code = code;
  return view;
}

/** @param {...Child} content */
export const notice = (...content) => h("div", { class: "notice" }, icon("info"), h("div", {}, ...content));

/** @param {Unread[]} unread */
export const unreadNotices = (unread) => unread.map(({ message }) => notice(h("strong", {}, "Not read. "), message));

/**
 * Wrap a button's handler so that its failure is shown, not lost.
 *
 * @param {() => unknown} action
 */
export const reporting = (action) => async () => {
  try {
    await action();
  } catch (error) {
    toast(asProblem(error).message);
  }
};
