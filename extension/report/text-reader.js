/** A document that has no pages to draw, shown as its sentences. */

import { fill, h, icon } from "../common/dom.js";
import { notice } from "../common/problems.js";
import { count, verdictOf } from "../common/words.js";
import { figure } from "./controls.js";

/** @import { Report, Sentence } from "../common/protocol.js" */

/** Blocks are grouped so that the browser can skip laying out the groups that are out of view. */
const BLOCKS_PER_GROUP = 100;

/**
 * Split sentences wherever the block changes or history left some out.
 *
 * @param {Sentence[]} sentences
 */
function paragraphs(sentences) {
  /** @type {{ skipped: number, sentences: Sentence[] }[]} */
  const found = [];
  for (const [at, sentence] of sentences.entries()) {
    const before = sentences[at - 1];
    const skipped = sentence.index - (before?.index ?? -1) - 1;
    if (!skipped && before?.block === sentence.block) found[found.length - 1].sentences.push(sentence);
    else found.push({ skipped, sentences: [sentence] });
  }
  return found;
}

export class TextReader {
  #article = h("article", { class: "prose" });
  element = h("div", { class: "reader", tabindex: 0, role: "region", "aria-label": "Text" }, this.#article);
  /** @type {HTMLElement[]} */
  controls = [];
  /** @type {Map<number, HTMLElement>} */
  #spans = new Map();
  /** @type {Map<number, Sentence>} */
  #claims = new Map();
  #contentHash = "";

  /** @param {(sentence: Sentence) => unknown} onPick */
  constructor(onPick) {
    this.element.addEventListener("click", ({ target }) => {
      const index = /** @type {Element} */ (target).closest(".mark")?.getAttribute("data-index");
      const claim = index && this.#claims.get(Number(index));
      if (claim && getSelection()?.isCollapsed) onPick(claim);
    });
  }

  /** @param {Report} report */
  setReport({ sentences, sentence_count: total, content_hash: contentHash }) {
    if (contentHash === this.#contentHash) return;
    this.#contentHash = contentHash;
    this.#spans.clear();
    const blocks = paragraphs(sentences).map(({ skipped, sentences }) => [
      skipped > 0 && h("p", { class: "gap" }, `${count(skipped, "sentence")} not kept`),
      this.#paragraph(sentences),
    ]);
    const groups = Map.groupBy(blocks, (_, at) => Math.floor(at / BLOCKS_PER_GROUP));
    fill(
      this.#article,
      sentences.length < total &&
        notice(
          `History keeps the claims and the sentences behind the scores: ${figure(sentences.length)} of ${figure(total)}.`,
        ),
      total === 0 && h("p", { class: "muted" }, "There is no text to show."),
      [...groups.values()].map((group) => h("div", { class: "blocks" }, group)),
    );
  }

  /** @param {Sentence[]} sentences */
  #paragraph(sentences) {
    const [{ kind = "text", language }] = sentences;
    const spans = sentences.map(({ index, text, unread }) => {
      const span = h("span", { "data-index": index, class: unread ? "unread" : null }, text);
      if (unread) span.title = "Not read: the language is not covered";
      this.#spans.set(index, span);
      return [span, " "];
    });
    return h(kind === "heading" ? "h3" : "p", { class: kind, lang: language }, spans);
  }

  /** @param {Sentence[]} claims */
  setClaims(claims) {
    for (const { index, text } of this.#claims.values()) {
      this.#spans.get(index)?.removeAttribute("class");
      this.#spans.get(index)?.replaceChildren(text);
    }
    this.#claims = new Map(claims.map((claim) => [claim.index, claim]));
    for (const claim of claims) {
      this.#spans.get(claim.index)?.setAttribute("class", `mark ${verdictOf(claim)}`);
      this.#spans.get(claim.index)?.replaceChildren(icon(verdictOf(claim)), claim.text);
    }
  }

  /** @param {Sentence[]} sentences */
  show(sentences) {
    for (const span of this.#article.querySelectorAll("[aria-current]")) span.removeAttribute("aria-current");
    for (const { index } of sentences) this.#spans.get(index)?.setAttribute("aria-current", "true");
    const [first] = sentences;
    if (first && this.sideOf(first)) this.#spans.get(first.index)?.scrollIntoView({ block: "center" });
  }

  /**
   * Where a sentence stands: above the view (-1), in it (0) or below it (1).
   *
   * @param {Sentence} sentence
   */
  sideOf({ index }) {
    const view = this.element.getBoundingClientRect();
    const { top, bottom } = this.#spans.get(index)?.getBoundingClientRect() ?? view;
    return top < view.top ? -1 : Number(bottom > view.bottom);
  }
}
