/** One report on screen: the document on the left, the results on the right, and the sentence that joins them. */

import { setReview } from "../common/client.js";
import { fill, h } from "../common/dom.js";
import { notice } from "../common/problems.js";
import { count, isMarked, VERDICTS, verdictOf } from "../common/words.js";
import { seenDates } from "../history/cite.js";
import { getReport } from "./api.js";
import { figure, glyphButton } from "./controls.js";
import { PdfReader } from "./pdf-reader.js";
import { Side } from "./side.js";
import { TextReader } from "./text-reader.js";
import { TitleBar } from "./title-bar.js";

/** @import { DocumentKind, Report, Review, Sentence } from "../common/protocol.js" */
/** @import { Job } from "./types.js" */

export class Workspace {
  /** @type {Report | null} Null while the document is being read. */
  report = null;
  /** @type {Map<number, Sentence>} */
  sentences = new Map();
  /** @type {Sentence[]} */
  claims = [];
  /** @type {Sentence | undefined} */
  chosen;
  /** @type {Awaited<ReturnType<typeof seenDates>>} */
  seen = {};
  hasSdgIndex = false;
  banner = h("div", { class: "banner", role: "status" });
  #position = h("span", { class: "position" });
  #spoken = h("p", { class: "visually-hidden", role: "status" });
  #steps = [
    glyphButton("up", "Previous claim (P)", () => this.step(-1)),
    glyphButton("down", "Next claim (N)", () => this.step(1)),
  ];

  /**
   * @param {string} id
   * @param {DocumentKind} kind
   * @param {() => unknown} onCancel
   */
  constructor(id, kind, onCancel) {
    this.id = id;
    this.kind = kind;
    const onPick = (/** @type {Sentence} */ sentence) => this.pick(sentence.index);
    this.reader = kind === "pdf" ? new PdfReader(id, onPick) : new TextReader(onPick);
    this.titleBar = new TitleBar(onCancel);
    this.side = new Side(this);
    const stepper = h("div", { class: "group" }, this.#steps, this.#position, this.#spoken);
    const toolbar = h("div", { class: "toolbar" }, stepper, this.reader.controls);
    this.element = h(
      "div",
      { class: "workspace" },
      this.titleBar.element,
      this.banner,
      h("div", { class: "panes" }, h("div", { class: "document" }, toolbar, this.reader.element), this.side.element),
    );
    this.#showClaims();
  }

  /** @param {Job} job With the next claims found, whose verdicts are provisional. */
  setJob(job) {
    this.titleBar.setJob(job);
    this.banner.replaceChildren();
    if (!job.claims?.length) return;
    for (const claim of job.claims) this.sentences.set(claim.index, claim);
    this.#showClaims();
  }

  /** @param {string} advice What to do about a daemon that has stopped. */
  setAway(advice) {
    this.titleBar.setStage("Waiting for the daemon");
    if (!this.banner.hasChildNodes()) fill(this.banner, notice(advice));
  }

  /**
   * Carry on with another job for the same file, after the daemon lost the first.
   *
   * @param {string} id
   */
  moveTo(id) {
    this.id = id;
    if (this.reader instanceof PdfReader) this.reader.reconnect(id);
  }

  /** @param {Report} report */
  setReport(report) {
    this.report = report;
    this.sentences = new Map(report.sentences.map((sentence) => [sentence.index, sentence]));
    this.chosen &&= this.sentences.get(this.chosen.index);
    this.reader.setReport(report);
    this.#showClaims();
    this.side.setReport(report);
  }

  /** Add when each claim was first and last seen. The cards are whole without it. */
  async showDates() {
    this.seen = await seenDates(this.id).catch(() => ({}));
    this.side.redraw();
  }

  #showClaims() {
    this.claims = [...this.sentences.values()].filter(({ verdict }) => verdict);
    this.reader.setClaims(this.claims.filter(isMarked));
    this.side.claims.update();
    this.showPosition();
  }

  showPosition() {
    const { shown } = this.side.claims;
    const at = shown.findIndex(({ index }) => index === this.chosen?.index);
    const words = at < 0 ? count(shown.length, "claim") : `Claim ${figure(at + 1)} of ${figure(shown.length)}`;
    const filtered = shown.length < this.claims.length && h("span", { class: "tag wide-only" }, "filtered");
    fill(this.#position, words, filtered);
    for (const button of this.#steps) button.disabled = shown.length === 0;
  }

  /**
   * Outline sentences in the document and scroll to them.
   *
   * @param {number[]} indexes
   */
  show(indexes) {
    const sentences = indexes.flatMap((index) => this.sentences.get(index) ?? []);
    this.chosen = sentences[0];
    this.reader.show(sentences);
    this.side.redraw();
    this.showPosition();
  }

  /**
   * Show a sentence both in the document and as a card.
   *
   * @param {number} index
   */
  pick(index) {
    this.show([index]);
    if (!this.chosen) return;
    this.side.reveal(this.chosen);
    const { verdict, text } = this.chosen;
    fill(this.#spoken, verdict && `${VERDICTS[verdictOf(this.chosen)].name}: `, text);
  }

  /**
   * Go on from the chosen sentence, or from the view if the reader has scrolled away from it.
   *
   * @param {1 | -1} direction
   */
  step(direction) {
    const { chosen, reader } = this;
    const claims = direction > 0 ? this.side.claims.shown : this.side.claims.shown.toReversed();
    const next =
      chosen && reader.sideOf(chosen) === 0
        ? claims.find(({ index }) => (index - chosen.index) * direction > 0)
        : claims.find((claim) => reader.sideOf(claim) * direction >= 0);
    if (claims.length) this.pick((next ?? claims[0]).index);
  }

  /**
   * @param {Sentence} claim
   * @param {Review | null} review
   */
  async review(claim, review) {
    await setReview(this.id, String(claim.key), review);
    // A review can change the scores, and it applies to every copy of the claim.
    this.setReport(await getReport(this.id));
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const isTyping = /** @type {Element} */ (event.target).matches("input, select, textarea");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const zoom = { "+": 1, "=": 1, "-": -1, 0: 0 }[key];
    if (key === "n" || key === "p") this.step(key === "n" ? 1 : -1);
    else if (zoom !== undefined && this.reader instanceof PdfReader) this.reader.zoom(zoom);
    else return;
    event.preventDefault();
  }
}
