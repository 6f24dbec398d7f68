/** The one way to the daemon, for the background and our own pages. Never for content scripts. */

import { PROTOCOL } from "./protocol.js";
import { getRegion } from "./settings.js";

/** @import { Problem, Review, Visit, VisitStart, VisitUpdate } from "./protocol.js" */
/** @typedef {{ port: number, token: string }} Pairing */

/**
 * @typedef {object} CallOptions
 * @property {Record<string, string | number | boolean | null | undefined>} [query] Empty values are left out.
 * @property {unknown} [json]
 * @property {BodyInit} [body]
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {boolean} [keepalive] Lets the call outlive its page.
 */

/** Its code is one of the daemon's, or "daemon-down", "not-paired" or "version-mismatch". */
export class DaemonError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {unknown} error Anything thrown, or a problem already.
 * @returns {Problem} Plain data, which survives a message.
 */
export function asProblem(error) {
  const { code, message } = Object(error);
  return { code: typeof code === "string" ? code : "unexpected", message: message ?? String(error) };
}

/** @type {Promise<Pairing> | null} */
let connection = null;

chrome.storage.local.onChanged.addListener((changes) => {
  if (changes.pairing) connection = null;
});

/** @returns {Promise<Pairing>} What the user pasted, or else what `greenlens serve` wrote into this copy. */
async function findPairing() {
  const { pairing } = await chrome.storage.local.get("pairing");
  if (pairing) return /** @type {Pairing} */ (pairing);
  try {
    return await (await fetch(chrome.runtime.getURL("pairing.json"), { cache: "no-store" })).json();
  } catch {
    throw new DaemonError("not-paired", "This copy of the extension has not been paired with the daemon.");
  }
}

/**
 * @param {number} port
 * @param {string} path
 * @param {RequestInit} [init]
 */
async function reach(port, path, init) {
  try {
    const url = `http://127.0.0.1:${port}${path}`;
    return await fetch(url, { ...init, cache: "no-store", credentials: "omit", redirect: "error" });
  } catch (error) {
    if (init?.signal?.aborted) throw error;
    throw new DaemonError("daemon-down", `Nothing answers on port ${port}.`);
  }
}

/**
 * Ask who listens first, so that neither the token nor any text goes to another program that took the port.
 *
 * @param {Pairing} pairing
 */
async function greet(pairing) {
  const health = await (await reach(pairing.port, "/v1/health")).json().catch(() => null);
  if (health?.name !== "greenlens") throw new DaemonError("daemon-down", `Another program has port ${pairing.port}.`);
  if (health.protocol !== PROTOCOL) {
    const ours = chrome.runtime.getManifest().version;
    throw new DaemonError("version-mismatch", `The daemon is version ${health.version} and the extension is ${ours}.`);
  }
  return pairing;
}

/** @param {Response} response */
async function failure(response) {
  if (response.status === 401) return new DaemonError("not-paired", "The daemon does not know this extension's token.");
  const error = (await response.json().catch(() => null))?.error;
  return new DaemonError(error?.code ?? "unexpected", error?.message ?? `The daemon answered ${response.status}.`);
}

/**
 * Half an emoji is not valid JSON text. Its stand-in is as long, so offsets hold.
 *
 * @param {string} _key
 * @param {unknown} value
 */
const wellFormed = (_key, value) => (typeof value === "string" ? value.toWellFormed() : value);

/**
 * @param {Pairing} pairing
 * @param {string} method
 * @param {string} path
 * @param {CallOptions} [options]
 */
async function send({ port, token }, method, path, { query = {}, json, body, headers, signal, keepalive } = {}) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) search.set(name, value === true ? "1" : String(value));
  }
  const type = json === undefined ? undefined : { "Content-Type": "application/json" };
  const response = await reach(port, search.size ? `${path}?${search}` : path, {
    method,
    headers: { ...type, ...headers, Authorization: `Bearer ${token}` },
    body: type ? JSON.stringify(json, wellFormed) : body,
    signal,
    keepalive,
  });
  if (!response.ok) throw await failure(response);
  return response;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {CallOptions} [options]
 */
async function request(method, path, options) {
  connection ??= findPairing().then(greet);
  try {
    return await send(await connection, method, path, options);
  } catch (error) {
    // The daemon may come back as another version, or on another port.
    connection = null;
    throw error;
  }
}

/**
 * Call a route and parse its answer. Throws DaemonError.
 *
 * @param {string} method
 * @param {string} path Such as "/v1/history".
 * @param {CallOptions} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, options) {
  const text = await (await request(method, path, options)).text();
  return text ? JSON.parse(text) : null;
}

/**
 * @param {string} path
 * @param {CallOptions & { method?: string }} [options]
 */
export async function fetchBlob(path, options) {
  return (await request(options?.method ?? "GET", path, options)).blob();
}

/**
 * Save a route's answer as a file.
 *
 * @param {string} path
 * @param {string} filename
 * @param {CallOptions & { method?: string }} [options]
 */
export async function download(path, filename, options) {
  const href = URL.createObjectURL(await fetchBlob(path, options));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  // Nothing tells when the browser has finished with the address.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Pair with what `greenlens pair` printed. It is kept only if the daemon accepts it.
 *
 * @param {string} code
 */
export async function pair(code) {
  const [, port, token] = /^(\d{1,5}):([!-~]+)$/.exec(code.trim()) ?? [];
  if (!token) throw new DaemonError("bad-request", "A pairing code is a port number, a colon and a token.");
  const pairing = await greet({ port: Number(port), token });
  await send(pairing, "GET", "/v1/status");
  await chrome.storage.local.set({ pairing });
  connection = null;
}

/**
 * @param {string} id Of a visit, a job or a document in history.
 * @param {string} [rest] Such as "/pages".
 */
export const reportPath = (id, rest = "") => `/v1/reports/${encodeURIComponent(id)}${rest}`;

/**
 * @param {VisitStart & VisitUpdate} first
 * @returns {Promise<Visit>}
 */
export const startVisit = async (first) =>
  call("POST", "/v1/visits", { json: { ...first, region: await getRegion() } });

/**
 * @param {string} id
 * @param {VisitUpdate} update
 * @returns {Promise<Visit>}
 */
export const updateVisit = (id, update) => call("POST", `/v1/visits/${encodeURIComponent(id)}`, { json: update });

/**
 * A daemon that cannot be reached holds no visit, so a failure leaves nothing to do.
 *
 * @param {string} id
 */
export const endVisit = (id) =>
  call("DELETE", `/v1/visits/${encodeURIComponent(id)}`, { keepalive: true }).catch(() => null);

/**
 * @param {string} reportId
 * @param {string} key The claim's.
 * @param {Review | null} review Null removes it.
 */
export function setReview(reportId, key, review) {
  const path = reportPath(reportId, `/reviews/${encodeURIComponent(key)}`);
  return review ? call("PUT", path, { json: review }) : call("DELETE", path);
}
