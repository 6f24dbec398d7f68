/** Fetching a report as the user would, and naming the cause when something else comes back. */

import { watchRedirect } from "../site/fetcher.js";

/** The daemon's own limit, checked here too so that a file past it is refused before it travels. */
export const FILE_BYTES = 200_000_000;
/** Readers accept a PDF whose header stands anywhere in its first kilobyte. */
const HEADER_BYTES = 1024;
/** A sign-in form stands near the top of its page. */
const SIGN_IN_BYTES = 500_000;
const SIGN_IN_WORDS = /\b(?:log[ _-]?[io]n|sign[ _-]?[io]n|sso|saml|oauth2?|anmeld\w*|connexion|logg[ _-]?inn)\b/i;
const MOST_REDIRECTS = 10;
const REDIRECT_ADVICE =
  "The browser does not say where. Open the link, and once the PDF is in view, right-click it and choose " +
  "“Score this report”.";

/** @import { Upload } from "./types.js" */

/** What can go wrong before a file reaches the daemon, and the heading for each. */
export const FILE_PROBLEMS = {
  "needs-access": "Allow the download",
  redirected: "The link leads to another site",
  "sign-in": "A login page came in place of the PDF",
  "web-page": "The link gives a web page, not a PDF",
  "not-pdf": "That is not a PDF",
  unreachable: "The file could not be downloaded",
  local: "This file is on your computer",
  unreadable: "The file cannot be opened",
  "too-large": "The file is too large",
};

export class FileError extends Error {
  /**
   * @param {keyof typeof FILE_PROBLEMS} code
   * @param {string} message
   * @param {{ page?: Upload, address?: string }} [details] What came in place of the PDF, or where access is lacking.
   */
  constructor(code, message, details = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

/** @param {number} bytes */
export function checkSize(bytes) {
  if (bytes <= FILE_BYTES) return;
  throw new FileError("too-large", `The file is larger than ${megabytes(FILE_BYTES)}. Split it and score the parts.`);
}

/** @param {URL} url */
const isOnTheWeb = ({ protocol }) => protocol === "http:" || protocol === "https:";

/**
 * The permission for one host. It has no port, since Firefox ignores a pattern that holds one.
 *
 * @param {string} address
 */
export function hostAccess(address) {
  const { protocol, hostname } = new URL(address);
  return { origins: [`${protocol}//${hostname}/*`] };
}

/**
 * @param {string} address
 * @param {{ isPrivate: boolean, signal: AbortSignal, onProgress: (done: number, total: number) => void }} options
 * @returns {Promise<Upload>}
 */
export async function downloadPdf(address, { isPrivate, signal, onProgress }) {
  const url = URL.parse(address);
  if (!url || !isOnTheWeb(url)) {
    throw new FileError("local", "The browser does not let extensions open this address. Choose the file below.");
  }
  // Our pages run in the normal profile even for a private tab, so its cookies and cache must stay out.
  /** @type {RequestInit} */
  const request = isPrivate ? { credentials: "omit", cache: "no-store", signal } : { credentials: "include", signal };
  const response = await fetch(url, request).catch(async () => {
    signal.throwIfAborted();
    throw await whyUnreachable(url, request);
  });
  if ([401, 403, 407].includes(response.status)) throw signInError(url, request);
  if (!response.ok) throw new FileError("unreachable", `${url.hostname} answered with error ${response.status}.`);

  const upload = { data: await readBody(response, onProgress), name: fileName(response), url: address };
  if ((await upload.data.slice(0, HEADER_BYTES).text()).includes("%PDF-")) return upload;
  if (!response.headers.get("Content-Type")?.includes("html")) {
    throw new FileError("not-pdf", `What ${url.hostname} sent is not a PDF.`);
  }
  if (await isSignInPage(response, upload.data)) throw signInError(url, request);
  // The daemon goes by the name where the markup leaves doubt, and refuses a web page that is named as a PDF.
  const page = { ...upload, name: `${upload.name}.html` };
  throw new FileError("web-page", "If the report is linked from that page, open it and right-click the link.", {
    page,
  });
}

/**
 * Where an address redirects to, if it does. Throws if it cannot be fetched.
 *
 * @param {URL} url
 * @param {RequestInit} request
 */
async function nextHop(url, request) {
  const redirect = watchRedirect(url);
  try {
    const response = await fetch(url, { ...request, redirect: "manual" });
    await response.body?.cancel();
    return response.type === "opaqueredirect" ? { location: await redirect.target() } : null;
  } finally {
    redirect.stop();
  }
}

/**
 * A failed fetch gives no reason, so the link is walked again, a redirect at a time, to the host that fails. Access is
 * not tested beforehand, because the access that a right-click lends does not show in `permissions.contains`.
 *
 * @param {URL} link
 * @param {RequestInit} request
 */
async function whyUnreachable(link, request) {
  let url = link;
  for (let hops = 0; hops < MOST_REDIRECTS; hops++) {
    const hop = await nextHop(url, request).catch(() => null);
    if (!hop) break;
    const next = hop.location && URL.parse(hop.location, url.href);
    if (!next || !isOnTheWeb(next)) return new FileError("redirected", REDIRECT_ADVICE);
    if (SIGN_IN_WORDS.test(next.hostname + next.pathname)) return signInError(link, request);
    url = next;
  }
  if (await chrome.permissions.contains(hostAccess(url.href))) {
    return new FileError("unreachable", `${url.hostname} did not answer. Check the link and your connection.`);
  }
  const message = `The file is on ${url.hostname}, which greenlens may not read yet.`;
  return new FileError("needs-access", message, { address: url.href });
}

/**
 * @param {URL} url
 * @param {RequestInit} request
 */
function signInError(url, { credentials }) {
  const advice =
    credentials === "omit"
      ? "Downloads for a private window carry no cookies, so save the file and choose it below."
      : "Open the link, sign in, and try again.";
  return new FileError("sign-in", `${url.hostname} wants a login before it hands over the file. ${advice}`);
}

/**
 * @param {Response} response
 * @param {Blob} html
 */
async function isSignInPage(response, html) {
  const page = new DOMParser().parseFromString(await html.slice(0, SIGN_IN_BYTES).text(), "text/html");
  const clues = `${page.title} ${response.redirected ? response.url : ""}`;
  return page.querySelector("input[type=password]") !== null || SIGN_IN_WORDS.test(clues);
}

const brokeOff = () => new FileError("unreachable", "The download broke off before its end.");

/**
 * @param {Response} response
 * @param {(done: number, total: number) => void} onProgress
 */
async function readBody(response, onProgress) {
  const total = Number(response.headers.get("Content-Length"));
  const reader = response.body?.getReader();
  const chunks = [];
  let done = 0;
  try {
    checkSize(total);
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      chunks.push(next.value);
      done += next.value.length;
      checkSize(done);
      onProgress(done, total);
    }
  } catch (error) {
    if (error instanceof TypeError) throw brokeOff();
    reader?.cancel().catch(() => {});
    throw error;
  }
  // Firefox can pass a connection that closed early as a whole answer.
  if (done < total && !response.headers.has("Content-Encoding")) throw brokeOff();
  return new Blob(chunks);
}

/** @param {Response} response */
function fileName(response) {
  const { pathname, hostname } = new URL(response.url);
  const given = response.headers.get("Content-Disposition")?.match(/filename\*?=(?:UTF-8'')?"?([^";]+)/i)?.[1];
  const name = given ?? pathname.split("/").findLast(Boolean) ?? hostname;
  try {
    return decodeURIComponent(name);
  } catch {
    return name; // A bare % is no escape.
  }
}
