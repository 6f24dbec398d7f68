/** The daemon's history routes, and what they answer. */

import { call, reportPath } from "../common/client.js";

/** @import { DocumentKind, Pledge, Verdict } from "../common/protocol.js" */

/**
 * @typedef {{ index: number, text: string, page: number | null, verdict: Verdict | null }} Placed
 * @typedef {Placed & { marks: [start: number, end: number][], score: number | null }} Hit
 * @typedef {Placed & { document: string }} Quote
 * @typedef {{ before: Quote, after: Quote }} Rewording
 * @typedef {{ id: string, read_at: string, url: string | null, content_hash: string }} Check
 * @typedef {{ first: string, last: string }} Seen
 * @typedef {{ id?: string, site?: string, since?: string, until?: string, everything?: boolean }} Scope
 * @typedef {{ documents: number, checks: number }} Erased
 * @typedef {{ site: string, pages: number, last_read_at: string }} SiteSummary
 * @typedef {{ at: string, greenwashing_risk: number | null, pages: number, claims: number }} SitePoint
 * @typedef {{ id: string, title: string, url: string | null, read_at: string, year: number | null }} Side
 * @typedef {{ name: string, before: number | null, after: number | null }} Figure
 * @typedef {{ pledge: Pledge, text: string, page: number | null }} PledgeQuote
 * @typedef {"weakened" | "postponed" | "dropped" | "unseen" | "new" | "kept"} PledgeStatus
 * @typedef {{ status: PledgeStatus, before: PledgeQuote | null, after: PledgeQuote | null, reason: string }} PledgeMatch
 * @typedef {{ before: Side, after: Side, figures: Figure[], pledges: PledgeMatch[], notes: string[] }} Comparison
 */

/**
 * @typedef {object} Entry One version of a document.
 * @property {string} id
 * @property {string} title
 * @property {string | null} url
 * @property {string | null} site
 * @property {DocumentKind} kind
 * @property {string} read_at
 * @property {string} last_read_at
 * @property {number | null} greenwashing_risk
 * @property {number} claims
 * @property {number} flagged
 * @property {string} model
 * @property {string} rules
 * @property {number} version
 * @property {number} versions
 * @property {number} checks
 * @property {number} keepsakes
 * @property {Hit[]} hits
 */

/**
 * @typedef {object} Keepsake A page kept as evidence.
 * @property {string} id
 * @property {string} kept_at
 * @property {string | null} url
 * @property {string} content_hash
 * @property {string} text
 * @property {string | null} screenshot Its SHA-256.
 * @property {string | null} media_type
 */

/**
 * @typedef {object} Changes
 * @property {string | null} since
 * @property {string | null} previous
 * @property {Quote[]} added
 * @property {Quote[]} dropped
 * @property {Rewording[]} reworded
 * @property {Rewording[]} rejudged
 * @property {Quote[]} unseen
 * @property {boolean} other_model
 */

/**
 * @typedef {object} Usage
 * @property {number} documents
 * @property {number} pdfs
 * @property {number} keepsakes
 * @property {number} reviews
 * @property {number} bytes
 * @property {boolean} paused
 * @property {Entry[]} outdated PDFs that another model or other rules scored.
 */

/** @param {...string} parts */
export const historyPath = (...parts) => ["/v1/history", ...parts.map(encodeURIComponent)].join("/");

/**
 * @param {Record<string, string | number>} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ entries: Entry[], total: number, unindexed: number }>}
 */
export const lookUp = (query, signal) => call("GET", historyPath(), { query, signal });

/** @returns {Promise<{ unindexed: number }>} */
export const indexMore = () => call("POST", historyPath("index"));

/** @returns {Promise<Usage>} */
export const getUsage = () => call("GET", historyPath("usage"));

/** @param {boolean} paused */
export const setPaused = (paused) => call("PUT", historyPath("paused"), { json: { paused } });

/** @returns {Promise<SiteSummary[]>} */
export const getSites = async () => (await call("GET", historyPath("sites"))).sites;

/**
 * @param {string} site
 * @returns {Promise<{ site: string, pages: Entry[], timeline: SitePoint[] }>}
 */
export const getSite = (site) => call("GET", historyPath("sites", site));

/**
 * @param {string} id
 * @returns {Promise<{ entry: Entry, versions: Entry[], checks: Check[], keepsakes: Keepsake[] }>}
 */
export const getRecord = (id) => call("GET", historyPath("documents", id));

/**
 * @param {string} id
 * @returns {Promise<Changes>}
 */
export const getChanges = (id) => call("GET", reportPath(id, "/changes"));

/**
 * @param {string} before
 * @param {string} after
 * @returns {Promise<Comparison>}
 */
export const getComparison = (before, after) => call("GET", historyPath("compare"), { query: { before, after } });

/**
 * @param {Scope} scope
 * @returns {Promise<Erased>}
 */
export const deletable = (scope) => call("GET", historyPath("deletable"), { query: scope });

/**
 * @param {Scope} scope
 * @returns {Promise<Erased>}
 */
export const deleteHistory = (scope) => call("DELETE", historyPath(), { query: scope });
