/** The daemon's JSON for jobs and scorecards, as docs/http.md and docs/scorecard.md describe it. */

/** @import { DocumentKind, Problem, Sentence, Verdict } from "../common/protocol.js" */

/**
 * @typedef {object} Job
 * @property {string} id
 * @property {string} name
 * @property {string | null} url
 * @property {"queued" | "running" | "done" | "failed" | "cancelled"} state
 * @property {string | null} title
 * @property {DocumentKind | null} kind
 * @property {number} pages_done
 * @property {number | null} page_count
 * @property {string | null} saved_as
 * @property {Problem | null} error
 * @property {Problem | null} save_error
 * @property {Sentence[]} [claims]
 */

/**
 * @typedef {{ data: Blob, name: string, url?: string, password?: string, again?: boolean }} Upload
 * @typedef {[text: string, left: number, top: number, right: number, bottom: number]} Line
 * @typedef {{ value: number | null, hits: number[], out_of: number, needed: number }} Ratio
 * @typedef {Record<Verdict | "unscored", number[]> & { first: number, last: number, unread: boolean }} Stretch
 * @typedef {"positive" | "neutral" | "negative"} Sentiment
 * @typedef {Record<Sentiment, number[]> & { slug: string, name: string }} Topic
 * @typedef {{ slug: string, name: string, indexes: number[] }} Shade
 * @typedef {{ index: number, text: string, page: number | null, score: number }} Hit
 * @typedef {{ hits: Hit[], total: number }} Hits
 */

/**
 * @typedef {object} Scorecard
 * @property {{ company: string | null, year: number | null }} identity
 * @property {number} sentences_read
 * @property {Ratio} esg_share
 * @property {string | null} notice
 * @property {boolean} is_esg
 * @property {Ratio} claim_rate
 * @property {"page" | "sentence"} unit
 * @property {Stretch[]} stretches
 * @property {Topic[]} types
 * @property {{ opportunity: number[], risk: number[], opportunity_share: Ratio }} impact
 * @property {{ mix: Shade[], overall: string | null, needed: number, rule: string }} shades
 * @property {{ goal: number, name: string, indexes: number[] }[]} goals
 * @property {Topic[]} risks
 * @property {Ratio} cheap_talk
 * @property {number[]} specific_commitments
 */

/**
 * @typedef {object} GoalIndex
 * @property {number} goal
 * @property {string} name
 * @property {number | null} score
 * @property {string | null} band
 * @property {boolean} keywords_only
 * @property {number[]} indexes
 * @property {string[]} phrases
 * @property {{ indexes: number[], text: string, page: number | null, score: number }[]} passages
 */

/** @typedef {{ goals: GoalIndex[], passage_count: number, rule: string }} SdgIndex */

/**
 * @typedef {object} BatchRow
 * @property {string} id
 * @property {string} title
 * @property {string | null} company
 * @property {number | null} year
 * @property {number | null} greenwashing_risk
 * @property {boolean} few_claims
 * @property {number} claims
 * @property {number} flagged
 * @property {number} sentences_read
 * @property {number | null} claims_per_1000
 * @property {number | null} cheap_talk
 * @property {string | null} shade
 * @property {number | null} opportunity_share
 * @property {boolean} is_esg
 * @property {number | null} page_count
 * @property {number[]} unread_pages
 * @property {string[]} unread
 */

export {};
