/** A visit's result, for the panel and the draft page: the risk, then its claims to filter, or its pledges. */

import { claimCard } from "./claim-card.js";
import { setReview } from "./client.js";
import { fill, h, select } from "./dom.js";
import { pledgeTimeline } from "./pledges.js";
import { notice, stateView, unreadNotices, workingView } from "./problems.js";
import { riskHeading } from "./risk.js";
import { count, ESG_TYPES, FINDINGS, SENTIMENTS, SHADES, sdgName, VERDICTS, verdictOf } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Report, Sentence, Visit } from "./protocol.js" */

/**
 * @typedef {object} ResultOptions
 * @property {(claim: Sentence) => unknown} onSelect
 * @property {(() => unknown) | null} onReviewed Null where nothing may be kept, which hides the review form.
 * @property {(claim: Sentence) => Child} [actions]
 */

const PAGE = 60; // cards drawn at a time

/**
 * What a claim can be filtered by, in the words that the filter shows.
 *
 * @param {Sentence} claim
 */
function facets(claim) {
  const { labels, findings = [] } = claim;
  return [
    VERDICTS[verdictOf(claim)].name,
    ...findings.map(({ name }) => `Finding: ${FINDINGS[name]}`),
    ...labels.esg_type.map((type) => `Topic: ${ESG_TYPES[type]}`),
    `Tone: ${SENTIMENTS[labels.sentiment]}`,
    `Shade: ${SHADES[labels.shade].name}`,
    ...labels.sdg.map(sdgName),
  ];
}

export class Result {
  #head = h("div", { class: "stack" });
  /** For what the screen adds under the risk. */
  extra = h("div", { class: "stack extra" });
  #tabs = h("div", { class: "tabs" });
  #filter = h("div", { class: "filter" });
  #list = h("div", { class: "stack claims" });
  element = h("div", { class: "stack result" }, this.#head, this.extra, this.#tabs, this.#filter, this.#list);
  /** @type {Visit | null} */
  #visit = null;
  /** @type {Map<string, HTMLElement>} A card whose claim is unchanged is kept, with its focus and open details. */
  #cards = new Map();
  /** @type {Map<Element, Sentence>} */
  #claimOf = new Map();
  #view = { tab: "claims", facet: "", shown: PAGE };
  #offered = "";
  #options;

  /** @param {ResultOptions} options */
  constructor(options) {
    this.#options = options;
  }

  /** @param {Visit} visit */
  show(visit) {
    if (visit.id !== this.#visit?.id) this.#view = { tab: "claims", facet: "", shown: PAGE };
    this.#visit = visit;
    const { report, save_error } = visit;
    const hasClaims = report.sentences.length > 0;
    fill(
      this.#head,
      hasClaims && riskHeading(report.scores, { provisional: !report.complete }),
      unreadNotices(report.unread),
      save_error && notice(h("strong", {}, "Not saved to history. "), save_error.message),
    );
    this.#tabs.hidden = !hasClaims;
    this.#draw();
  }

  /** @param {number} index */
  point(index) {
    const place = this.#visit?.report.sentences.findIndex((claim) => claim.index === index) ?? 0;
    this.#change({ tab: "claims", facet: "", shown: Math.max(this.#view.shown, place + 1) });
    for (const [card, claim] of this.#claimOf) {
      card.setAttribute("aria-current", String(claim.index === index));
      if (claim.index === index) card.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Partial<{ tab: string, facet: string, shown: number }>} changes */
  #change(changes) {
    Object.assign(this.#view, changes);
    this.#draw();
  }

  #draw() {
    if (!this.#visit) return;
    const { report } = this.#visit;
    this.#drawTabs(report);
    this.#drawFilter(report.sentences);
    if (!report.sentences.length) fill(this.#list, emptyView(report));
    else if (this.#view.tab === "claims") this.#drawClaims(report);
    else fill(this.#list, pledgeTimeline(report.pledges, { onSelect: ({ index }) => this.#select(index) }));
  }

  /** @param {number} index */
  #select(index) {
    const claim = this.#visit?.report.sentences.find((each) => each.index === index);
    if (claim) this.#options.onSelect(claim);
  }

  /** @param {Report} report */
  #drawTabs({ sentences, pledges }) {
    const tabs = { claims: count(sentences.length, "claim"), pledges: count(pledges.length, "pledge") };
    for (const [n, [tab, text]] of Object.entries(tabs).entries()) {
      const button =
        this.#tabs.children[n] ?? this.#tabs.appendChild(h("button", { onclick: () => this.#change({ tab }) }));
      button.textContent = text;
      button.setAttribute("aria-pressed", String(tab === this.#view.tab));
    }
  }

  /** @param {Sentence[]} claims */
  #drawFilter(claims) {
    const tally = Map.groupBy(claims.flatMap(facets), String);
    if (!tally.has(this.#view.facet)) this.#view.facet = "";
    const isVerdict = (/** @type {string} */ name) => Number(!name.includes(":"));
    const names = [...tally.keys()].sort(
      (a, b) => isVerdict(b) - isVerdict(a) || a.localeCompare(b, "en", { numeric: true }),
    );
    /** @type {[string, string][]} */
    const choices = names.map((name) => [name, `${name} (${tally.get(name)?.length})`]);
    if (this.#offered !== String(choices)) {
      this.#offered = String(choices);
      const onChange = (/** @type {string} */ facet) => this.#change({ facet, shown: PAGE });
      fill(this.#filter, select("Show", [["", "All claims"], ...choices], "", onChange));
    }
    for (const list of this.#filter.querySelectorAll("select")) list.value = this.#view.facet;
    this.#filter.hidden = claims.length < 2 || this.#view.tab !== "claims";
  }

  /** @param {Report} report */
  #drawClaims(report) {
    const { facet, shown } = this.#view;
    const claims = report.sentences.filter((claim) => !facet || facets(claim).includes(facet));
    const earlier = this.#cards;
    [this.#cards, this.#claimOf] = [new Map(), new Map()];
    for (const claim of claims.slice(0, shown)) {
      const { block, start, text, findings, verdict, review, footnotes, evidence = [] } = claim;
      const look = JSON.stringify([
        report.id,
        block,
        start,
        text,
        findings,
        verdict,
        review,
        footnotes,
        evidence.map((e) => e.text),
      ]);
      const card = earlier.get(look) ?? this.#card(claim, report);
      this.#cards.set(look, card);
      this.#claimOf.set(card, claim);
    }
    const more = h("button", { onclick: () => this.#change({ shown: shown + PAGE }) }, "Show more");
    const wanted = [...this.#cards.values(), ...(claims.length > shown ? [more] : [])];
    for (const old of Array.from(this.#list.children)) if (!this.#claimOf.has(old)) old.remove();
    for (const [n, card] of wanted.entries()) {
      if (this.#list.children[n] !== card) this.#list.insertBefore(card, this.#list.children[n] ?? null);
    }
  }

  /**
   * @param {Sentence} first The claim as it was when its card was made. Its index moves as text arrives.
   * @param {Report} report
   */
  #card(first, report) {
    const { onSelect, onReviewed, actions } = this.#options;
    const now = () => this.#claimOf.get(card) ?? first;
    /** @type {HTMLElement} */
    const card = claimCard(first, {
      onSelect: () => {
        this.#view.facet || this.point(now().index);
        onSelect(now());
      },
      onReview: onReviewed
        ? (_claim, review) => setReview(report.id, now().key ?? "", review).then(onReviewed)
        : undefined,
      actions,
    });
    return card;
  }
}

/** @param {Report} report */
function emptyView({ complete, unread, sentence_count }) {
  if (!complete) return workingView();
  if (unread.length)
    return stateView("info", "Not all of it could be read", "What could be read makes no green claim.");
  const read = `We read ${count(sentence_count, "sentence")}, and none claims an environmental benefit.`;
  return stateView("checkable", "No green claims found", read, "If more text appears, it is checked too.");
}
