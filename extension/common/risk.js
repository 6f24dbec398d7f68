/** The greenwashing risk, with its caveat and the counts that it is worked out from. */

import { h, icon } from "./dom.js";
import { CAVEAT, count, VERDICT_ORDER, VERDICTS } from "./words.js";

/** @import { RiskCounts, Scores, Verdict } from "./protocol.js" */

/** @param {RiskCounts} counts */
function shares(counts) {
  const parts = VERDICT_ORDER.filter((verdict) => counts[verdict]).map((verdict) => {
    const part = h("span", { class: verdict });
    part.style.flexGrow = String(counts[verdict]);
    return part;
  });
  return h("div", { class: "shares", "aria-hidden": true }, parts);
}

/**
 * @param {RiskCounts} counts
 * @param {(verdict: Verdict) => unknown} [onVerdict]
 */
function legend(counts, onVerdict) {
  const items = VERDICT_ORDER.map((verdict) => {
    const { name, meaning } = VERDICTS[verdict];
    const text = `${counts[verdict]} ${name.toLowerCase()}`;
    const words = onVerdict ? h("button", { class: "bare", onclick: () => onVerdict(verdict) }, text) : text;
    return h("li", { class: verdict, title: meaning }, icon(verdict), words);
  });
  return h("ul", { class: "counts" }, items);
}

/**
 * @param {Pick<Scores, "greenwashing_risk" | "counts">} scores
 * @param {{ provisional?: boolean, onVerdict?: (verdict: Verdict) => unknown }} [options] Provisional while more text
 *   is to come. `onVerdict` makes each count a button.
 */
export function riskHeading({ greenwashing_risk: risk, counts }, { provisional = false, onVerdict } = {}) {
  const notes = [
    risk === null ? "There are no claims to score." : "A repeated claim counts once.",
    risk !== null && counts.few && "There are few claims, so the score says little.",
    counts.partly_checked && `${count(counts.partly_checked, "claim")} only partly checked.`,
    counts.quoted && `${count(counts.quoted, "quoted claim")} not scored.`,
  ];
  return h(
    "section",
    { class: "risk card", "aria-label": "Greenwashing risk" },
    h(
      "div",
      { class: "risk-top" },
      h("p", { class: "risk-score" }, h("strong", {}, risk ?? "–"), risk !== null && h("span", {}, "/100")),
      h("div", {}, h("h2", {}, `Greenwashing risk${provisional ? " so far" : ""}`), h("p", { class: "muted" }, CAVEAT)),
    ),
    risk !== null && [shares(counts), legend(counts, onVerdict)],
    h("p", { class: "small muted" }, notes.filter(Boolean).join(" ")),
  );
}
