/** One GET as the daemon asks for it: no cookies, no cache, and no redirect followed. */

/** @import { Answer, PageRequest } from "./api.js" */

/** The browser's notice of a redirect travels apart from the response, and may come after it. */
const NOTICE_MS = 3000;

/**
 * `fetch` either follows a redirect wherever it leads or hides its target. webRequest shows the target, so the daemon
 * can hold it against the site and its robots.txt before any request is made. The permission must be in the manifest:
 * granted at run time, it brings no events in Chromium 156.
 *
 * @param {URL} url
 */
export function watchRedirect(url) {
  const { onHeadersReceived, onBeforeRedirect } = chrome.webRequest;
  /** @type {PromiseWithResolvers<string | undefined>} */
  const { promise, resolve } = Promise.withResolvers();
  /** @param {{ url: string, redirectUrl?: string, responseHeaders?: chrome.webRequest.HttpHeader[] }} details */
  const listener = (details) => {
    const header = details.responseHeaders?.find(({ name }) => name.toLowerCase() === "location");
    const target = details.redirectUrl ?? header?.value;
    if (target && details.url === url.href) resolve(target);
    return undefined;
  };
  /** @type {chrome.webRequest.RequestFilter} */
  const filter = { urls: [`${url.protocol}//${url.hostname}/*`], types: ["xmlhttprequest"] };
  onHeadersReceived.addListener(listener, filter, ["responseHeaders"]);
  // The browser's own move from http to https has no headers.
  onBeforeRedirect.addListener(listener, filter);
  return {
    target() {
      setTimeout(resolve, NOTICE_MS);
      return promise;
    },
    stop() {
      onHeadersReceived.removeListener(listener);
      onBeforeRedirect.removeListener(listener);
    },
  };
}

/**
 * @param {Response} response
 * @param {number} limit
 * @returns {Promise<Answer>}
 */
async function readAnswer(response, limit) {
  const { status } = response;
  if (status !== 200) return { status };
  let size = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > limit) stream.terminate();
      else stream.enqueue(chunk);
    },
  });
  // Not `blob()`, which may spill a private page to disk.
  const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  if (size > limit) return { failure: "too-large" };
  return { status, content_type: response.headers.get("Content-Type") ?? "", body: bytes };
}

/**
 * @param {PageRequest} request
 * @param {AbortSignal} stopped
 * @returns {Promise<Answer>}
 */
export async function fetchPage({ url, limit, seconds }, stopped) {
  const redirect = watchRedirect(new URL(url));
  const timeout = AbortSignal.timeout(seconds * 1000);
  const finished = new AbortController();
  try {
    const response = await fetch(url, {
      credentials: "omit",
      cache: "no-store",
      redirect: "manual",
      referrerPolicy: "no-referrer",
      signal: AbortSignal.any([stopped, timeout, finished.signal]),
    });
    if (response.type !== "opaqueredirect") return await readAnswer(response, limit);
    const location = await redirect.target();
    return location ? { status: 302, location } : { failure: "hidden-redirect" };
  } catch {
    stopped.throwIfAborted();
    return { failure: timeout.aborted ? "timeout" : "unreachable" };
  } finally {
    finished.abort();
    redirect.stop();
  }
}
