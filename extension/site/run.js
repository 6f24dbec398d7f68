/** Runs a check: the daemon says what to fetch, a round at a time, and this brings the answers. */

import { hasAccess } from "./access.js";
import { sendAnswer } from "./api.js";
import { fetchPage } from "./fetcher.js";

/** @import { Answer, PageRequest, Progress } from "./api.js" */

/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal
 * @property {(progress: Progress) => void} onProgress
 * @property {(host: string) => Promise<unknown>} onOtherHost The site goes on under its name with or without "www.".
 */

/**
 * @param {number} seconds
 * @param {AbortSignal} signal
 */
function pause(seconds, signal) {
  const over = AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  return new Promise((resolve) => over.addEventListener("abort", resolve));
}

/**
 * @param {PageRequest} request
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
async function answer(request, signal) {
  return (await hasAccess(new URL(request.url).hostname)) ? fetchPage(request, signal) : { failure: "no-access" };
}

/**
 * Resolves when the check is over or has been stopped.
 *
 * @param {Progress} first
 * @param {Watcher} watcher
 */
export async function runCheck(first, { signal, onProgress, onOtherHost }) {
  const asked = new Set();
  let progress = first;
  try {
    while (progress.requests.length && !signal.aborted) {
      const { id, requests, wait } = progress;
      onProgress(progress);
      if (wait) await pause(wait, signal);
      for (const host of requests.map(({ url }) => new URL(url).hostname)) {
        if (!asked.has(host) && !(await hasAccess(host))) await onOtherHost(host);
        asked.add(host);
      }
      const answers = await Promise.all(requests.map((request) => answer(request, signal)));
      for (const [place, { url }] of requests.entries()) progress = await sendAnswer(id, url, answers[place]);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
