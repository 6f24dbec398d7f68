/** One page of a PDF: its picture, the marks on it, and invisible text on top that can be selected. */

import { asProblem } from "../common/client.js";
import { fill, h, icon } from "../common/dom.js";
import { verdictOf } from "../common/words.js";
import { getPageImage, getPageLines } from "./api.js";
import { percent } from "./controls.js";

/** @import { Sentence, Unread } from "../common/protocol.js" */
/** @import { Line } from "./types.js" */

/** Widths are rounded up to this step, so that a small change of size needs no new picture. */
const WIDTH_STEP = 200;
const WIDEST_PICTURE = 3200;
const RULER_PIXELS = 100;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
ruler.font = `${RULER_PIXELS}px sans-serif`;

/**
 * Everything on a page is placed in fractions of it, so zooming moves nothing.
 *
 * @param {HTMLElement} element
 * @param {number[]} edges
 */
function place(element, [left, top, right, bottom]) {
  Object.assign(element.style, {
    left: percent(left),
    top: percent(top),
    width: percent(right - left),
    height: percent(bottom - top),
  });
  return element;
}

/**
 * A line in our own font, stretched to cover the printed one.
 *
 * @param {Line} line
 * @param {number} aspect The page's width over its height.
 */
function textLine([text, left, top, right, bottom], aspect) {
  const [width, height] = [(right - left) * aspect, bottom - top];
  const isVertical = text.length > 2 && height > 2 * width;
  const [length, size] = isVertical ? [height, width] : [width, height];
  const stretch = length / ((size * ruler.measureText(text).width) / RULER_PIXELS);
  const span = h("span", {}, text);
  Object.assign(span.style, {
    left: percent(isVertical ? right : left),
    top: percent(top),
    fontSize: `${100 * size}cqh`,
    transform: `rotate(${isVertical ? 90 : 0}deg) scaleX(${stretch})`,
  });
  return [span, h("br")];
}

export class Sheet {
  #picture = h("img", { alt: "", draggable: "false" });
  #marks = h("div", { class: "marks", "aria-hidden": true });
  #text = h("div", { class: "text-layer" });
  #note = h("div", { class: "sheet-note" });
  #drawnWidth = 0;
  #hasText = false;
  #failed = false;
  #closed = false;
  /** @type {Sentence[]} */
  #sentences = [];

  /**
   * @param {HTMLElement} frame The empty box that holds the page's place.
   * @param {number} number
   * @param {() => unknown} onRetry
   */
  constructor(frame, number, onRetry) {
    this.frame = frame;
    this.number = number;
    this.onRetry = onRetry;
    fill(frame, this.#picture, this.#marks, this.#text, this.#note);
  }

  get #wantedWidth() {
    return Math.min(Math.ceil((this.frame.clientWidth * devicePixelRatio) / WIDTH_STEP) * WIDTH_STEP, WIDEST_PICTURE);
  }

  get #needsPicture() {
    return this.#drawnWidth < this.#wantedWidth;
  }

  get needsLoading() {
    return !this.#failed && (this.#needsPicture || !this.#hasText);
  }

  /**
   * Fetch the next thing that the page lacks.
   *
   * @param {string} reportId
   */
  async load(reportId) {
    try {
      await (this.#needsPicture ? this.#loadPicture(reportId) : this.#loadText(reportId));
    } catch (error) {
      this.#failed = true;
      const retry = h("button", { class: "small", onclick: () => this.onRetry() }, "Try again");
      const words = `Page ${this.number} could not be loaded. ${asProblem(error).message}`;
      this.#note.append(h("p", { class: "failure" }, icon("info"), words, retry));
    }
  }

  forgetFailure() {
    this.#failed = false;
    this.#note.querySelector(".failure")?.remove();
  }

  /** @param {string} reportId */
  async #loadPicture(reportId) {
    const width = this.#wantedWidth;
    const picture = await getPageImage(reportId, this.number, width);
    if (this.#closed) return;
    URL.revokeObjectURL(this.#picture.src);
    this.#picture.src = URL.createObjectURL(picture);
    this.#drawnWidth = width;
  }

  /** @param {string} reportId */
  async #loadText(reportId) {
    const lines = await getPageLines(reportId, this.number);
    const { width, height } = this.frame.getBoundingClientRect();
    fill(
      this.#text,
      lines.map((line) => textLine(line, width / height)),
    );
    this.#hasText = true;
  }

  /**
   * @param {Sentence[]} claims Those with a box on this page.
   * @param {Sentence[]} chosen The sentences that the reader picked, claims or not.
   */
  mark(claims, chosen) {
    const picked = new Set(chosen.map(({ index }) => index));
    const marked = new Set(claims.map(({ index }) => index));
    this.#sentences = [...claims, ...chosen.filter(({ index }) => !marked.has(index))];
    const marks = this.#sentences.map((sentence) => {
      const verdict = marked.has(sentence.index) && verdictOf(sentence);
      const attributes = {
        class: `mark ${verdict || "plain"}`,
        "data-index": sentence.index,
        "aria-current": picked.has(sentence.index),
      };
      const lines = this.#edges(sentence).map((edges) => place(h("div", attributes), edges));
      if (verdict) lines[0]?.append(icon(verdict));
      return lines;
    });
    fill(this.#marks, marks);
  }

  /** @param {Unread | undefined} unread Why the page was not read, if it was not. */
  setUnread(unread) {
    this.#note.querySelector(".unread")?.remove();
    if (!unread) return;
    const words = unread.reason === "language" ? "Text in another language was not read" : "This page was not read";
    this.#note.prepend(h("p", { class: "unread", title: unread.message }, icon("info"), words));
  }

  /**
   * The marks lie under the text, so a click has to be matched to them by position.
   *
   * @param {MouseEvent} event
   */
  sentenceAt({ clientX, clientY }) {
    const page = this.frame.getBoundingClientRect();
    const [x, y] = [(clientX - page.left) / page.width, (clientY - page.top) / page.height];
    return this.#sentences.find((sentence) =>
      this.#edges(sentence).some(([left, top, right, bottom]) => x >= left && x <= right && y >= top && y <= bottom),
    );
  }

  /** @param {Sentence} sentence */
  #edges({ boxes = [] }) {
    return boxes.filter(([page]) => page === this.number).map(([, ...edges]) => edges);
  }

  close() {
    this.#closed = true;
    URL.revokeObjectURL(this.#picture.src);
    this.frame.replaceChildren();
  }
}
