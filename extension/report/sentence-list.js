/** Sentences as cards, a screenful at a time, so that a list of thousands costs no more than a short one. */

import { claimCard, labelList } from "../common/claim-card.js";
import { fill, h, toast } from "../common/dom.js";
import { reporting } from "../common/problems.js";
import { citation, seenWords } from "../history/cite.js";
import { figure, glyphButton } from "./controls.js";

/** @import { Review, Sentence } from "../common/protocol.js" */
/** @import { Workspace } from "./workspace.js" */

const CARDS_AT_ONCE = 25;

export class SentenceList {
  #cards = h("div", { class: "stack cards" });
  #range = h("span", { class: "small muted", role: "status" });
  #back = glyphButton("left", "Earlier sentences", () => this.#turnTo(this.#start - CARDS_AT_ONCE));
  #on = glyphButton("right", "Later sentences", () => this.#turnTo(this.#start + CARDS_AT_ONCE));
  #pager = h("nav", { class: "pager", "aria-label": "More sentences" }, this.#back, this.#range, this.#on);
  element = h("div", { class: "stack sentences" }, this.#cards, this.#pager);
  /** @type {number[]} */
  #indexes = [];
  #start = 0;
  /** @type {Map<number, { look: string, card: HTMLElement }>} */
  #drawn = new Map();

  /**
   * @param {Workspace} workspace
   * @param {(index: number) => string} [noteOn] A few words to put on a sentence's card.
   */
  constructor(workspace, noteOn) {
    this.workspace = workspace;
    this.noteOn = noteOn;
  }

  /** @param {number[]} indexes */
  set(indexes, { fromStart = false } = {}) {
    this.#indexes = indexes.filter((index) => this.workspace.sentences.has(index));
    if (fromStart || this.#start >= this.#indexes.length) this.#start = 0;
    this.draw();
    return this;
  }

  /**
   * Bring a sentence's card into view, if the list holds it.
   *
   * @param {number} index
   */
  reveal(index) {
    const at = this.#indexes.indexOf(index);
    if (at < 0) return false;
    this.#start = at - (at % CARDS_AT_ONCE);
    this.draw();
    this.#drawn.get(index)?.card.scrollIntoView({ block: "nearest" });
    return true;
  }

  /** A card whose sentence is unchanged stays as it is, with its focus and whatever is typed in it. */
  draw() {
    const shown = this.#indexes.slice(this.#start, this.#start + CARDS_AT_ONCE);
    this.#drawn = new Map(shown.map((index) => [index, this.#cardFor(index)]));
    const cards = [...this.#drawn.values()].map(({ card }) => card);
    for (const old of [...this.#cards.children]) {
      if (!cards.includes(/** @type {HTMLElement} */ (old))) old.remove();
    }
    for (const [at, card] of cards.entries()) {
      if (this.#cards.children[at] !== card) this.#cards.insertBefore(card, this.#cards.children[at] ?? null);
      card.ariaCurrent = String(shown[at] === this.workspace.chosen?.index);
    }
    const end = this.#start + shown.length;
    fill(this.#range, `${figure(this.#start + 1)} to ${figure(end)} of ${figure(this.#indexes.length)}`);
    this.#pager.hidden = this.#indexes.length <= CARDS_AT_ONCE;
    this.#back.disabled = this.#start === 0;
    this.#on.disabled = end === this.#indexes.length;
  }

  /** @param {number} start */
  #turnTo(start) {
    this.#start = start;
    this.draw();
    this.element.closest(".panel")?.scrollTo(0, 0);
    this.#cards.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {number} index */
  #cardFor(index) {
    const sentence = /** @type {Sentence} */ (this.workspace.sentences.get(index));
    const note = this.noteOn?.(index);
    const look = JSON.stringify([sentence, note, Boolean(this.workspace.report), this.workspace.seen[index]]);
    const before = this.#drawn.get(index);
    if (before?.look === look) return before;
    const open = before?.card.querySelector("details")?.open;
    const card = sentence.verdict ? this.#claimCard(sentence, open) : this.#plainCard(sentence);
    if (note) card.querySelector("header")?.append(h("span", { class: "tag" }, note));
    return { look, card };
  }

  /**
   * @param {Sentence} claim
   * @param {boolean} [open]
   */
  #claimCard(claim, open) {
    const { workspace } = this;
    const { report } = workspace;
    const copy = reporting(async () => {
      if (report) await navigator.clipboard.writeText(citation(report, claim));
      toast("Citation copied");
    });
    const seen = workspace.seen[claim.index];
    const actions = () => [
      h("button", { class: "small", onclick: copy }, "Copy citation"),
      seen && h("span", { class: "small muted" }, seenWords(seen)),
    ];
    return claimCard(claim, {
      open,
      onSelect: () => workspace.show([claim.index]),
      onEvidence: ({ index }) => workspace.show([index]),
      onReview: report ? (_, review) => this.#review(claim, review) : undefined,
      actions: report ? actions : undefined,
    });
  }

  /**
   * @param {Sentence} claim
   * @param {Review | null} review
   */
  async #review(claim, review) {
    await this.workspace.review(claim, review);
    if (document.activeElement !== document.body) return;
    // The card that held the focus has been replaced.
    const status = (review ?? claim.review)?.status;
    const button = this.#drawn.get(claim.index)?.card.querySelector(`[name="${status}"]`);
    /** @type {HTMLElement | undefined} */ (button)?.focus();
  }

  /** @param {Sentence} sentence */
  #plainCard(sentence) {
    const onclick = () => this.workspace.show([sentence.index]);
    const quote = h("button", { class: "bare", title: "Show it in the text", onclick }, sentence.text);
    return h(
      "article",
      { class: "claim card plain" },
      h("header", {}, sentence.page && h("span", { class: "tag" }, `Page ${sentence.page}`)),
      h("blockquote", { lang: sentence.language }, quote),
      h("details", {}, h("summary", {}, "Details"), labelList(sentence)),
    );
  }
}
