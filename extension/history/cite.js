/** Citing a claim. */

import { call, reportPath } from "../common/client.js";
import { dateWords } from "../common/words.js";

/** @import { Report, Sentence } from "../common/protocol.js" */
/** @import { Seen } from "./api.js" */

/** @param {string} iso */
export const utcWords = (iso) =>
  `${new Date(iso).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short", timeZone: "UTC" })} UTC`;

/**
 * Quote, title, URL, page and date. A file is named without its folder, which is the reader's own business.
 *
 * @param {Pick<Report, "title" | "url" | "read_at">} report
 * @param {Pick<Sentence, "text" | "page">} claim
 */
export function citation({ title, url, read_at }, { text, page }) {
  const source = [title, page && `p. ${page}`, url?.startsWith("file:") ? url.split("/").at(-1) : url];
  return `“${text}” ${[...new Set(source)].filter(Boolean).join(", ")} (read ${utcWords(read_at)})`;
}

/**
 * @param {string} reportId
 * @returns {Promise<Record<number, Seen>>} By the claim's index. Empty for a page that history does not hold.
 */
export const seenDates = async (reportId) => (await call("GET", reportPath(reportId, "/seen"))).seen;

/** @param {Seen} seen */
export function seenWords(seen) {
  const [first, last] = [seen.first, seen.last].map(dateWords);
  return first === last ? `First and last seen ${first}` : `First seen ${first}, last seen ${last}`;
}
