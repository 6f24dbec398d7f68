/** The routes of a site check, and their types. They mirror the daemon's records/site.py. */

import { call } from "../common/client.js";
import { getRegion } from "../common/settings.js";

/** @import { RiskCounts, Sentence } from "../common/protocol.js" */

/**
 * @typedef {{ url: string, limit: number, seconds: number }} PageRequest
 * @typedef {"unreachable" | "timeout" | "too-large" | "no-access" | "hidden-redirect"} Failure
 * @typedef {{ status?: number, content_type?: string, location?: string, failure?: Failure, body?: ArrayBuffer }} Answer
 * @typedef {{ url: string, reason: string, message: string }} Missed
 * @typedef {{ text: string, language: string, url: string, title: string }} Proof
 * @typedef {{ claim: Sentence, pages: number[] }} SiteClaim
 */

/**
 * @typedef {object} Progress
 * @property {string} id
 * @property {PageRequest[]} requests None when the check is over.
 * @property {number} wait Seconds.
 * @property {number} pages_read
 * @property {number} pages_wanted
 * @property {number} missed
 */

/**
 * @typedef {object} Tick
 * @property {string} slug
 * @property {string} name
 * @property {string} description
 * @property {number} weight
 * @property {"met" | "covered" | "mentioned" | "not-found" | "other-trade"} standing
 * @property {number} points
 * @property {string} note
 * @property {Proof[]} proofs
 */

/**
 * @typedef {object} Brand
 * @property {number | null} score
 * @property {number} points
 * @property {string} trade
 * @property {boolean} trade_guessed
 * @property {Record<string, string>} trades
 * @property {Tick[]} criteria
 */

/**
 * @typedef {object} SitePage
 * @property {string} url
 * @property {string} title
 * @property {string | null} saved_as
 * @property {number} claims
 * @property {number} flagged
 * @property {number | null} greenwashing_risk
 * @property {string[]} unread
 */

/**
 * @typedef {object} SiteReport
 * @property {string} site
 * @property {string} url
 * @property {string} read_at
 * @property {boolean} complete
 * @property {number} pages_left
 * @property {Brand} brand
 * @property {number | null} greenwashing_risk
 * @property {RiskCounts} counts
 * @property {{ name: string, title: string, claims: number }[]} findings
 * @property {SiteClaim[]} claims
 * @property {SitePage[]} pages
 * @property {Missed[]} missed
 * @property {string | null} not_saved
 */

/** @param {string} id */
const checkPath = (id) => `/v1/site-checks/${encodeURIComponent(id)}`;

/**
 * @param {{ url: string, pages: number, private: boolean }} start
 * @returns {Promise<Progress>}
 */
export const startCheck = async (start) =>
  call("POST", "/v1/site-checks", { json: { ...start, region: await getRegion() } });

/**
 * @param {string} id
 * @param {string} url
 * @param {Answer} answer
 * @returns {Promise<Progress>}
 */
export const sendAnswer = (id, url, { body, ...outcome }) =>
  call("POST", `${checkPath(id)}/answers`, { query: { url, ...outcome }, body });

/**
 * @param {string} id
 * @param {string} [trade] In place of the daemon's guess.
 * @returns {Promise<SiteReport>}
 */
export const getResult = (id, trade) => call("GET", checkPath(id), { query: { trade } });

/** @param {string} id */
export const forgetCheck = (id) => call("DELETE", checkPath(id)).catch(() => null);
