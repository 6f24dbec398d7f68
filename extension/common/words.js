/** Labels in plain words. They describe what a text says, so that none reads as our endorsement. */

/** @import { Labels, Review, Sentence, Tucked, Verdict } from "./protocol.js" */

/** @type {Record<Verdict, { name: string, meaning: string }>} */
export const VERDICTS = {
  flagged: { name: "Flagged", meaning: "The wording lacks something. That does not make it false or unlawful." },
  unsupported: { name: "Unsupported", meaning: "It gives no figure, date, scheme or source that you could check." },
  checkable: {
    name: "Checkable",
    meaning: "It gives something you could verify. We have not checked that it is true.",
  },
};

export const VERDICT_ORDER = /** @type {Verdict[]} */ (Object.keys(VERDICTS));

export const CAVEAT = "Rates the wording, not the truth of a claim or the product.";

/** @type {Record<string, string>} */
export const FINDINGS = {
  generic: "Broad claim",
  "offset-neutrality": "Neutral by offsets, or unexplained",
  "unplanned-pledge": "Pledge without a plan",
  "no-baseline": "Nothing to compare with",
  overreach: "Whole credited for a part",
  "own-label": "Label without a named scheme",
  "legal-minimum": "Legal minimum as a feature",
  "unqualified-disposal": "Disposal without conditions",
  "unquantified-content": "Content without a share",
};

/** @type {Record<string, string>} */
export const ESG_TYPES = {
  environmental: "Environment",
  social_capital: "Customers and society",
  human_capital: "Workforce",
  governance: "Governance",
};

/** @type {Record<string, string>} */
export const SENTIMENTS = {
  positive: "Worded as good for the firm",
  neutral: "Neutral for the firm",
  negative: "Worded as bad for the firm",
};

/** @type {Record<string, string>} */
export const IMPACTS = { opportunity: "An opportunity", neutral: "Neither risk nor opportunity", risk: "A risk" };

/** @type {Record<string, { name: string, meaning: string }>} */
export const SHADES = {
  dark_green: { name: "Dark green", meaning: "describes an activity that fits a low-carbon future" },
  medium_green: { name: "Medium green", meaning: "describes a large step towards a low-carbon future" },
  light_green: { name: "Light green", meaning: "describes a near-term gain" },
  yellow: { name: "Yellow", meaning: "describes an activity with no particular climate benefit" },
  red: { name: "Red", meaning: "describes an activity with no place in a low-carbon future" },
  none: { name: "No shade", meaning: "describes no activity" },
};

/** @type {Record<number, string>} */
export const SDGS = {
  1: "No poverty",
  2: "Zero hunger",
  3: "Good health and well-being",
  4: "Quality education",
  5: "Gender equality",
  6: "Clean water and sanitation",
  7: "Affordable and clean energy",
  8: "Decent work and economic growth",
  9: "Industry, innovation and infrastructure",
  10: "Reduced inequalities",
  11: "Sustainable cities and communities",
  12: "Responsible consumption and production",
  13: "Climate action",
  14: "Life below water",
  15: "Life on land",
  16: "Peace, justice and strong institutions",
  17: "Partnerships for the goals",
};

/** @type {Record<Review["status"], string>} */
export const REVIEWS = { done: "Done", ignored: "Ignored", "not-a-claim": "Not a claim" };

/** @type {Record<Tucked, string>} */
export const TUCKED = { collapsed: "In a closed section", alt: "In an image's alt text" };

/** @param {number} goal */
export const sdgName = (goal) => `SDG ${goal}: ${SDGS[goal]}`;

/** @param {string} slug Such as "waste-management". */
export const slugWords = (slug) => slug.charAt(0).toUpperCase() + slug.slice(1).replaceAll(/[-_]/g, " ");

/**
 * @param {number} number
 * @param {string} noun
 * @param {string} [plural]
 */
export const count = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

/** @param {string} iso */
export const dateWords = (iso) => new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium" });

/**
 * @param {Sentence} claim
 * @returns {Verdict}
 */
export const verdictOf = (claim) => claim.verdict ?? "unsupported";

/**
 * Whether a claim still gets a mark: the user has not ignored it or said that it is none.
 *
 * @param {Sentence} claim
 */
export const isMarked = ({ review }) => !review || review.status === "done";

/**
 * @param {Labels} labels
 * @returns {[name: string, words: string][]}
 */
export function labelRows(labels) {
  const shade = SHADES[labels.shade];
  /** @type {[string, string][]} */
  const rows = [
    ["Topic", labels.esg_type.map((type) => ESG_TYPES[type]).join(", ")],
    ["Tone", SENTIMENTS[labels.sentiment]],
    ["Framed as", labels.impact === "neutral" ? "" : IMPACTS[labels.impact]],
    ["Shade", `${shade.name}: ${shade.meaning}`],
    ["UN goals", labels.sdg.map(sdgName).join("; ")],
    ["Risk topics", labels.claim ? "" : labels.risks.map(slugWords).join(", ")],
  ];
  return rows.filter(([, words]) => words);
}
