/** The daemon's JSON, as docs/http.md describes it. Offsets from the daemon count code points. */

export const PROTOCOL = 1;

/**
 * @typedef {"EU" | "US" | "UK"} Region
 * @typedef {"flagged" | "unsupported" | "checkable"} Verdict
 * @typedef {"page" | "pdf" | "text" | "selection" | "draft"} DocumentKind
 * @typedef {"collapsed" | "alt"} Tucked
 * @typedef {{ code: string, message: string }} Problem
 * @typedef {{ status: "done" | "ignored" | "not-a-claim", note: string }} Review
 * @typedef {{ index: number, text: string, page: number | null }} Evidence
 * @typedef {{ reason: string, message: string, pages: number[] }} Unread
 * @typedef {[page: number, left: number, top: number, right: number, bottom: number]} Box
 * @typedef {{ text: string, sup?: boolean, link?: string }} Run
 */

/**
 * @typedef {object} RawBlock
 * @property {number} id
 * @property {number} position
 * @property {Run[]} runs
 * @property {string} [tag]
 * @property {string[]} [within]
 * @property {string} [anchor]
 * @property {number} [number]
 * @property {Tucked} [tucked]
 */

/**
 * @typedef {object} Labels
 * @property {boolean} claim
 * @property {string[]} esg_type
 * @property {string} sentiment
 * @property {string} impact
 * @property {string} shade
 * @property {number[]} sdg
 * @property {boolean} specificity
 * @property {boolean} commitment
 * @property {string[]} risks
 * @property {string[]} criteria
 */

/**
 * @typedef {object} Finding
 * @property {string} name
 * @property {number} start In the sentence's `text`.
 * @property {number} end
 * @property {string} title
 * @property {string} why
 * @property {string} cure
 * @property {string} reference
 * @property {string} url
 */

/**
 * @typedef {object} Sentence A field that holds its default is left out.
 * @property {number} index
 * @property {string} text
 * @property {number | null} page
 * @property {number} block
 * @property {number} start In the block's raw text.
 * @property {number} end
 * @property {string} language
 * @property {Labels} labels
 * @property {Record<string, number>} [confidence]
 * @property {string} [kind]
 * @property {Box[]} [boxes]
 * @property {string[]} [links]
 * @property {string[]} [footnotes]
 * @property {boolean} [quoted]
 * @property {Tucked} [tucked]
 * @property {boolean} [unread]
 * @property {Verdict} [verdict]
 * @property {Finding[]} [findings]
 * @property {boolean} [partly_checked]
 * @property {Evidence[]} [evidence]
 * @property {string} [key]
 * @property {Review} [review]
 */

/**
 * @typedef {object} Pledge
 * @property {number} index
 * @property {string} what
 * @property {string | null} amount
 * @property {number | null} percent
 * @property {number | null} year
 * @property {number | null} base_year
 * @property {number[]} scopes
 * @property {boolean} interim
 * @property {boolean} plan
 * @property {boolean} checked
 * @property {boolean} passed
 */

/**
 * @typedef {Record<Verdict | "partly_checked" | "quoted", number> & { few: boolean }} RiskCounts
 * @typedef {{ greenwashing_risk: number | null, counts: RiskCounts, scorecard: unknown }} Scores
 */

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string} title
 * @property {string | null} url
 * @property {DocumentKind} kind
 * @property {string} language
 * @property {Region} region
 * @property {string} read_at
 * @property {string} content_hash
 * @property {string} model
 * @property {string} rules
 * @property {number | null} page_count
 * @property {number} sentence_count
 * @property {boolean} complete
 * @property {Unread[]} unread
 * @property {Scores} scores
 * @property {Pledge[]} pledges
 * @property {Sentence[]} sentences
 */

/**
 * @typedef {object} VisitUpdate
 * @property {string} [title]
 * @property {RawBlock[]} [blocks]
 * @property {number[]} [removed]
 * @property {number} [unread_frames]
 * @property {boolean} [more]
 * @property {boolean} [complete]
 */

/**
 * @typedef {object} VisitStart
 * @property {"page" | "selection" | "draft"} kind
 * @property {string} [url]
 * @property {string} [language]
 * @property {boolean} [automatic]
 * @property {boolean} [private]
 * @property {string} [continues]
 * @property {string} [follows]
 * @property {number[]} [carried]
 */

/** @typedef {{ id: string, saved_as: string | null, save_error: Problem | null, report: Report }} Visit */
