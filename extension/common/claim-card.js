/** One claim: its verdict and the reason first, then the support, then the other labels. */

import { externalLink, h, icon } from "./dom.js";
import { unitsIn } from "./offsets.js";
import { count, labelRows, REVIEWS, TUCKED, VERDICTS, verdictOf } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Evidence, Finding, Review, Sentence, Verdict } from "./protocol.js" */

/**
 * @typedef {object} CardOptions
 * @property {boolean} [open] Show the details from the start.
 * @property {(claim: Sentence) => unknown} [onSelect] Makes the quote a button.
 * @property {(evidence: Evidence) => unknown} [onEvidence] Makes each passage a button.
 * @property {(claim: Sentence, review: Review | null) => Promise<unknown>} [onReview] Adds the review form.
 * @property {(claim: Sentence) => Child} [actions] More buttons, such as "Copy citation".
 */

/**
 * @param {Verdict} verdict
 * @param {string} [text]
 */
export const verdictBadge = (verdict, text = VERDICTS[verdict].name) =>
  h("span", { class: `badge ${verdict}` }, icon(verdict), text);

/**
 * The claim's text, with the words at fault marked.
 *
 * @param {Pick<Sentence, "text" | "findings">} claim
 */
export function faultedText({ text, findings = [] }) {
  const units = unitsIn(text);
  const parts = [];
  let done = 0;
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(units(finding.start), done);
    const end = units(finding.end);
    if (end <= start) continue;
    parts.push(text.slice(done, start), h("mark", { class: "fault" }, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** @param {Sentence} claim */
function cardHead(claim) {
  const notes = [
    claim.partly_checked && "Partly checked",
    claim.quoted && "Quoted, not scored",
    claim.tucked && TUCKED[claim.tucked],
    claim.page && `Page ${claim.page}`,
    claim.review && REVIEWS[claim.review.status],
  ];
  const tags = notes.map((note) => note && h("span", { class: "tag" }, note));
  return h("header", {}, verdictBadge(verdictOf(claim)), tags.filter(Boolean));
}

/** @param {Sentence} claim */
function reasons(claim) {
  /** @type {(string | HTMLElement | (string | HTMLElement)[])[]} */
  const lines = claim.findings?.length
    ? claim.findings.map(({ title, why }) => [h("strong", {}, `${title}. `), why])
    : [VERDICTS[verdictOf(claim)].meaning];
  if (claim.partly_checked) lines.push("Not every rule can run in this language, so something may have been missed.");
  return lines.map((line) => h("p", { class: "reason" }, line));
}

/**
 * @param {string} title
 * @param {...Child} content
 */
const part = (title, ...content) => h("div", { class: "part" }, h("p", { class: "eyebrow" }, title), ...content);

/**
 * @param {string} title
 * @param {Child[]} items
 */
function listPart(title, items) {
  const rows = items.map((item) => h("li", {}, item));
  return rows.length > 0 && part(title, h("ul", { class: "passages" }, rows));
}

/** @param {Finding} finding */
function cure(finding) {
  return [h("p", {}, finding.cure), h("p", { class: "small muted" }, externalLink(finding.url, finding.reference))];
}

/**
 * @param {Sentence} claim
 * @param {CardOptions} options
 */
function support({ evidence = [], footnotes = [], links = [] }, { onEvidence }) {
  const passages = evidence.map((passage) => {
    const words = [passage.text, passage.page && h("span", { class: "muted" }, ` (page ${passage.page})`)];
    return onEvidence ? h("button", { class: "bare", onclick: () => onEvidence(passage) }, words) : words;
  });
  const title = "Elsewhere in this text";
  return [
    listPart(title, passages) || part(title, h("p", { class: "muted" }, "Nothing else here bears on this claim.")),
    listPart("Footnotes", footnotes),
    listPart(
      "Links in the claim",
      links.map((url) => externalLink(url)),
    ),
  ];
}

/** @param {Sentence} sentence */
export function labelList(sentence) {
  const rows = labelRows(sentence.labels).map(([name, words]) => [h("dt", {}, name), h("dd", {}, words)]);
  return part("As the model reads it", h("dl", { class: "labels" }, rows));
}

/**
 * @param {Sentence} claim
 * @param {NonNullable<CardOptions["onReview"]>} onReview
 */
function reviewForm(claim, onReview) {
  const current = claim.review?.status;
  const note = h("input", { type: "text", placeholder: "Note (optional)", "aria-label": "Note", name: "note" });
  note.value = claim.review?.note ?? "";
  const failure = h("p", { class: "small error", role: "alert" });
  /** @param {Review["status"] | null} status */
  const save = async (status) => {
    failure.textContent = "";
    await onReview(claim, status && { status, note: note.value }).catch((error) => {
      failure.textContent = `Not saved. ${error.message}`;
    });
  };
  note.addEventListener("change", () => current && save(current));
  const buttons = /** @type {Review["status"][]} */ (Object.keys(REVIEWS)).map((status) => {
    const onclick = () => save(status === current ? null : status);
    return h("button", { class: "small", name: status, "aria-pressed": status === current, onclick }, REVIEWS[status]);
  });
  return part("Your review", note, h("div", { class: "row" }, buttons), failure);
}

/** @param {Sentence} claim */
function detailsSummary({ findings = [], evidence = [], footnotes = [] }) {
  const parts = [
    findings.length ? "How to fix it" : "Details",
    evidence.length && count(evidence.length, "related passage"),
    footnotes.length && count(footnotes.length, "footnote"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * @param {Sentence} claim
 * @param {CardOptions} options
 */
function details(claim, options) {
  const { findings = [] } = claim;
  const cures = findings.flatMap(cure);
  return h(
    "details",
    { open: options.open },
    h("summary", {}, detailsSummary(claim)),
    cures.length > 0 && part("What would fix it", cures, h("p", { class: "small muted" }, VERDICTS.flagged.meaning)),
    support(claim, options),
    labelList(claim),
    options.onReview && claim.key && reviewForm(claim, options.onReview),
    options.actions && h("div", { class: "part row" }, options.actions(claim)),
  );
}

/**
 * @param {Sentence} claim
 * @param {CardOptions} [options]
 */
export function claimCard(claim, options = {}) {
  const { onSelect } = options;
  const words = faultedText(claim);
  const quote = onSelect
    ? h("button", { class: "bare", title: "Show it in the text", onclick: () => onSelect(claim) }, words)
    : words;
  return h(
    "article",
    { class: `claim card ${verdictOf(claim)}`, "data-review": claim.review?.status },
    cardHead(claim),
    h("blockquote", { lang: claim.language }, quote),
    reasons(claim),
    claim.review?.note && h("p", { class: "reason" }, h("strong", {}, "Your note. "), claim.review.note),
    details(claim, options),
  );
}
