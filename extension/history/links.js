/** Addresses of the pages that are reached from history. */

/**
 * @param {"document" | "compare" | "over-time"} page
 * @param {Record<string, string>} query
 */
export const recordUrl = (page, query) => new URL(`${page}.html?${new URLSearchParams(query)}`, import.meta.url).href;
