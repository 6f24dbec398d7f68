/** The scorecard: what must be known first, the greenwashing risk, then the charts. */

import { fill, h } from "../common/dom.js";
import { notice, unreadNotices } from "../common/problems.js";
import { riskHeading } from "../common/risk.js";
import { count, FINDINGS, isMarked, SHADES } from "../common/words.js";
import { barChart, tile, toneTable, tooFew, whereChart } from "./charts.js";
import { figure, section } from "./controls.js";

/** @import { Report, Sentence, Verdict } from "../common/protocol.js" */
/** @import { Drill } from "./charts.js" */
/** @import { Scorecard } from "./types.js" */

const RISKS_AT_FIRST = 8;

/** @param {Report} report */
export const scorecardOf = (report) => /** @type {Scorecard} */ (report.scores.scorecard);

/**
 * @param {Scorecard} card
 * @param {Drill} drill
 */
function headlines(card, drill) {
  const claims = { unit: "", caption: "Claims per 1,000 sentences", title: "Claims" };
  const share = { unit: "%", caption: "Environmental or social text", title: "Environmental or social" };
  return h("div", { class: "tiles" }, tile(card.claim_rate, claims, drill), tile(card.esg_share, share, drill));
}

/**
 * @param {Sentence[]} claims
 * @param {Drill} drill
 */
function findings(claims, drill) {
  const bars = Object.entries(FINDINGS).map(([slug, name]) => {
    const raised = claims.filter((claim) => isMarked(claim) && claim.findings?.some(({ name }) => name === slug));
    return { name, indexes: raised.map(({ index }) => index), colour: "flagged-mark" };
  });
  const found = bars.filter(({ indexes }) => indexes.length).sort((a, b) => b.indexes.length - a.indexes.length);
  return found.length > 0 && section("What the flagged claims lack", "", barChart(found, drill));
}

/**
 * @param {string} value
 * @param {string} words
 */
const headline = (value, words) => h("p", { class: "headline" }, h("strong", {}, value), " ", words);

/** @param {string} words */
const none = (words) => h("p", { class: "none" }, `${words}.`);

/**
 * @param {Scorecard} card
 * @param {Drill} drill
 */
function cheapTalk({ cheap_talk: ratio, specific_commitments: specific }, drill) {
  const bars = [
    { name: "Not specific", title: "Climate commitments that are not specific", indexes: ratio.hits },
    { name: "Specific", title: "Specific climate commitments", indexes: specific, colour: "neutral" },
  ];
  return section(
    "Cheap talk",
    "",
    ratio.value === null
      ? none(tooFew(ratio, "climate commitments"))
      : headline(`${figure(ratio.value)}%`, "of the climate commitments are not specific"),
    ratio.out_of > 0 && barChart(bars, drill),
  );
}

/**
 * @param {Scorecard} card
 * @param {Drill} drill
 */
function impact({ impact: { opportunity, risk, opportunity_share: share } }, drill) {
  const bars = [
    { name: "Opportunity", title: "Framed as an opportunity", indexes: opportunity, colour: "positive" },
    { name: "Risk", title: "Framed as a risk", indexes: risk, colour: "negative" },
  ];
  return section(
    "Opportunity against risk",
    "",
    share.value === null ? none(tooFew(share)) : headline(`${figure(share.value)}%`, "are framed as an opportunity"),
    share.out_of > 0 && barChart(bars, drill),
  );
}

/**
 * @param {Scorecard} card
 * @param {Drill} drill
 */
function shades({ shades: { mix, overall, rule } }, drill) {
  const bars = mix.map(({ slug, name, indexes }) => ({ name, indexes, colour: slug }));
  return section(
    "Shades of green",
    "How well the activities described fit a low-carbon future.",
    overall ? headline(SHADES[overall].name, "overall, as an estimate") : none("No overall shade"),
    mix.some(({ indexes }) => indexes.length) && barChart(bars, drill),
    h("p", { class: "small muted" }, rule),
  );
}

/**
 * @param {Scorecard} card
 * @param {Drill} drill
 */
function risks({ risks }, drill) {
  if (!risks.length) return section("ESG risk topics", "", none("None comes up"));
  const table = h("div", {}, toneTable(risks.slice(0, RISKS_AT_FIRST), drill));
  const showAll = () => {
    fill(table, toneTable(risks, drill));
    more.remove();
    table.querySelectorAll("tbody tr")[RISKS_AT_FIRST].querySelector("button")?.focus();
  };
  const more = h("button", { class: "small", onclick: showAll }, `Show all ${count(risks.length, "topic")}`);
  return section("ESG risk topics", "Sentences on each, most first.", table, risks.length > RISKS_AT_FIRST && more);
}

/**
 * @param {Report} report
 * @param {Sentence[]} claims
 * @param {{ drill: Drill, onVerdict: (verdict: Verdict) => unknown }} actions
 */
export function scorecardView(report, claims, { drill, onVerdict }) {
  const card = scorecardOf(report);
  const tones = "Sentences on each topic, by how they are worded for the firm.";
  const esg = [
    section("Topics and sentiment", tones, toneTable(card.types, drill)),
    impact(card, drill),
    cheapTalk(card, drill),
    shades(card, drill),
    risks(card, drill),
  ];
  const folded = () =>
    h(
      "details",
      { class: "folded" },
      h("summary", {}, "Show the ESG charts anyway"),
      h("div", { class: "stack" }, esg),
    );
  const hasMap = card.stretches.length > 0 && claims.length > 0;
  const isUnscored = report.unread.length > 0 && claims.length === 0;
  return [
    unreadNotices(report.unread),
    card.notice && notice(card.notice),
    isUnscored
      ? section("No greenwashing risk can be given", "What was read holds no claims. What was not read may hold some.")
      : riskHeading(report.scores, { provisional: !report.complete, onVerdict }),
    card.sentences_read > 0 && headlines(card, drill),
    hasMap && section("Where the claims are", "", whereChart(card.stretches, card.unit, drill)),
    findings(claims, drill),
    card.sentences_read > 0 && (card.is_esg ? esg : folded()),
  ];
}
