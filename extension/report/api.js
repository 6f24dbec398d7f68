/** The daemon's routes for files, their pages and their scorecards. */

import { asProblem, call, download, fetchBlob, reportPath } from "../common/client.js";
import { getRegion } from "../common/settings.js";
import { checkSize, FileError } from "./download.js";

/** @import { Report } from "../common/protocol.js" */
/** @import { BatchRow, Hits, Job, Line, SdgIndex, Upload } from "./types.js" */

/** @param {string} id */
const jobPath = (id) => `/v1/jobs/${encodeURIComponent(id)}`;

/** @param {string} id */
const storedPath = (id) => `/v1/history/documents/${encodeURIComponent(id)}`;

/** @param {unknown} error */
export function nullIfNotFound(error) {
  if (asProblem(error).code !== "not-found") throw error;
  return null;
}

/**
 * @param {string} [password]
 * @returns {Record<string, string>}
 */
function passwordHeader(password) {
  return password ? { "X-Greenlens-Password": encodeURIComponent(password) } : {};
}

/** What opens the PDF on screen. History stores no password, so it goes with each request for the file's content. */
let headers = passwordHeader();

/** @param {string} [password] */
export function holdPassword(password) {
  headers = passwordHeader(password);
}

/**
 * @param {Upload} upload
 * @param {{ private?: boolean, batch?: boolean }} [options]
 * @returns {Promise<Job>}
 */
export async function startJob({ data, name, url, password, again }, options) {
  checkSize(data.size);
  // Sending a folder, or a file that has moved, fails in the same way as a daemon that is down.
  await data
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new FileError("unreadable", "It is a folder, or it has been moved or changed.")));
  return call("POST", "/v1/jobs", {
    query: { name, url, again, region: await getRegion(), ...options },
    headers: passwordHeader(password),
    body: data,
  });
}

/** @param {string} id */
export const isInHistory = (id) => call("GET", storedPath(id)).then(Boolean, () => false);

/** @param {string} id */
export const getStoredPdf = (id) => fetchBlob(`${storedPath(id)}/pdf`);

/** @type {(id: string, after?: number) => Promise<Job>} */
export const getJob = (id, after) => call("GET", jobPath(id), { query: { after } });

/** @type {() => Promise<Job[]>} */
export const getJobs = async () => (await call("GET", "/v1/jobs")).jobs;

/** @type {(id: string) => Promise<unknown>} */
export const cancelJob = (id) => call("DELETE", jobPath(id), { keepalive: true });

/** @param {Job} job */
export const isWorking = ({ state }) => state === "queued" || state === "running";

/** @type {() => Promise<{ model: string, rules: string }>} */
export const getStatus = () => call("GET", "/v1/status");

/** @type {(id: string) => Promise<Report>} */
export const getReport = (id) => call("GET", reportPath(id));

/** @type {(id: string) => Promise<string>} */
export const saveReport = async (id) => (await call("POST", reportPath(id, "/save"))).saved_as;

/** @type {(id: string) => Promise<[width: number, height: number][]>} */
export const getPageSizes = async (id) => (await call("GET", reportPath(id, "/pages"), { headers })).pages;

/** @type {(id: string, page: number, width: number) => Promise<Blob>} */
export const getPageImage = (id, page, width) =>
  fetchBlob(reportPath(id, `/pages/${page}/image`), { query: { width }, headers });

/** @type {(id: string, page: number) => Promise<Line[]>} */
export const getPageLines = async (id, page) =>
  (await call("GET", reportPath(id, `/pages/${page}/text`), { headers })).lines;

/** @type {(id: string, query: { type: string, sentiment: string, limit: number }) => Promise<Hits>} */
export const getRanking = (id, query) => call("GET", reportPath(id, "/ranking"), { query });

/** @type {(id: string, q: string) => Promise<Hits>} */
export const search = (id, q) => call("GET", reportPath(id, "/search"), { query: { q } });

/** @type {(id: string) => Promise<SdgIndex>} */
export const getSdgIndex = (id) => call("GET", reportPath(id, "/sdg-index"));

/** @type {(id: string, filename: string, query: { format: string, sdg?: boolean }) => Promise<void>} */
export const exportReport = (id, filename, query) => download(reportPath(id, "/export"), filename, { query, headers });

/** @type {(id: string, json: Pick<BatchRow, "company" | "year">) => Promise<BatchRow>} */
export const setIdentity = (id, json) => call("PUT", reportPath(id, "/identity"), { json });

/** @type {(ids: string[]) => Promise<{ rows: BatchRow[], missing: string[] }>} */
export const getBatch = (ids) => call("POST", "/v1/batch", { json: { ids } });

/** @type {(ids: string[]) => Promise<void>} */
export const exportBatch = (ids) => download("/v1/batch/csv", "reports.csv", { method: "POST", json: { ids } });
