/** A PDF's pages. Every page has an empty frame of the right size, and only those near the view are filled. */

import { asProblem } from "../common/client.js";
import { fill, h } from "../common/dom.js";
import { problemView } from "../common/problems.js";
import { getPageSizes, holdPassword } from "./api.js";
import { figure, glyphButton, percent } from "./controls.js";
import { passwordView, wantsPassword } from "./intake.js";
import { Sheet } from "./sheet.js";

/** @import { Problem, Report, Sentence, Unread } from "../common/protocol.js" */

const PIXELS_PER_POINT = 96 / 72;
/** At the largest, 3,000 A4 pages stay under the 17.9 million pixels that Firefox can scroll. */
const ZOOMS = [0.25, 0.35, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];
/** How many pages on each side of the view are drawn ahead. */
const NEARBY = 2;
/** The reader's eye is taken to rest this far down the view. */
const EYE_LEVEL = 0.35;

export class PdfReader {
  #column = h("div", { class: "sheets" });
  element = h("div", { class: "reader pdf", tabindex: 0, role: "region", "aria-label": "Pages" }, this.#column);
  /** @type {HTMLInputElement} */
  #pageInput = h("input", {
    class: "page-number",
    inputmode: "numeric",
    "aria-label": "Page",
    onchange: () => this.#goToPage(Number(this.#pageInput.value)),
  });
  #pageTotal = h("span", { class: "muted" });
  #zoomLabel = h("button", { class: "quiet zoom", title: "Fit to the width (0)", onclick: () => this.zoom(0) }, "Fit");
  controls = [
    h("div", { class: "group" }, h("span", { class: "muted wide-only" }, "Page"), this.#pageInput, this.#pageTotal),
    h(
      "div",
      { class: "group" },
      glyphButton("minus", "Zoom out (-)", () => this.zoom(-1)),
      this.#zoomLabel,
      glyphButton("plus", "Zoom in (+)", () => this.zoom(1)),
    ),
  ];

  /** @type {HTMLElement[]} */
  #frames = [];
  /** @type {Map<number, Sheet>} */
  #sheets = new Map();
  /** @type {Map<number, Sentence[]>} */
  #claims = new Map();
  /** @type {Sentence[]} */
  #chosen = [];
  /** @type {Unread[]} */
  #unread = [];
  /** The point at eye level, which stays there when the pages change size. */
  #spot = { page: 1, down: 0, across: 0.5 };
  #inView = { first: 1, last: 1 };
  #laidOut = { width: 0, isAtTop: true };
  #usualWidth = 1;
  #loading = false;

  /**
   * @param {string} id
   * @param {(sentence: Sentence) => unknown} onPick
   */
  constructor(id, onPick) {
    this.id = id;
    this.element.addEventListener("scroll", () => this.#update());
    this.element.addEventListener("mousemove", (event) => {
      this.element.classList.toggle("over-mark", Boolean(this.#sentenceAt(event)));
    });
    this.element.addEventListener("click", (event) => {
      const sentence = this.#sentenceAt(event);
      if (sentence && getSelection()?.isCollapsed) onPick(sentence);
    });
    new ResizeObserver(() => this.#update()).observe(this.element);
    this.#layOut();
  }

  async #layOut() {
    try {
      const sizes = await getPageSizes(this.id);
      this.#usualWidth = sizes.map(([width]) => width).sort((a, b) => a - b)[sizes.length >> 1];
      this.#frames = sizes.map(([width, height], index) => {
        const frame = h("div", { class: "sheet", "data-page": index + 1 });
        frame.style.width = percent(Math.min(width / this.#usualWidth, 1));
        frame.style.aspectRatio = `${width} / ${height}`;
        return frame;
      });
    } catch (error) {
      fill(this.#column, this.#whyNoPages(asProblem(error)));
      return;
    }
    fill(this.#column, this.#frames);
    this.#pageTotal.textContent = `of ${figure(this.#frames.length)}`;
    this.show(this.#chosen);
    this.#update();
  }

  /** @param {Problem} problem */
  #whyNoPages(problem) {
    if (!wantsPassword(problem)) return problemView(problem, { retry: () => this.#layOut() });
    return passwordView("The saved file", problem, (password) => {
      holdPassword(password);
      this.#layOut();
    });
  }

  /** @param {Report} report */
  setReport({ id, unread }) {
    this.#unread = unread;
    for (const sheet of this.#sheets.values()) this.#dress(sheet);
    this.reconnect(id);
  }

  /**
   * Load what failed before, from a report that may have a new id by now.
   *
   * @param {string} id
   */
  reconnect(id) {
    this.id = id;
    if (this.#column.querySelector(".state")) this.#layOut();
    for (const sheet of this.#sheets.values()) sheet.forgetFailure();
    this.#load();
  }

  /** @param {Sentence[]} claims */
  setClaims(claims) {
    this.#claims = new Map();
    for (const claim of claims) {
      for (const page of new Set(claim.boxes?.map(([page]) => page))) {
        if (!this.#claims.get(page)?.push(claim)) this.#claims.set(page, [claim]);
      }
    }
    for (const sheet of this.#sheets.values()) this.#dress(sheet);
  }

  /**
   * Outline some sentences, and scroll to the first unless it is in view.
   *
   * @param {Sentence[]} sentences
   */
  show(sentences) {
    this.#chosen = sentences;
    for (const sheet of this.#sheets.values()) this.#dress(sheet);
    const box = sentences[0]?.boxes?.[0];
    if (!box || !this.#frames.length || this.isInView(sentences[0])) return;
    const [page, left, top, right] = box;
    this.#scrollTo({ page, down: top, across: (left + right) / 2 });
    this.#update();
  }

  /** @param {Sentence} sentence */
  isInView({ boxes = [] }) {
    const view = this.element.getBoundingClientRect();
    return boxes.slice(0, 3).every(([page, left, top, right, bottom]) => {
      const frame = this.#frames[page - 1]?.getBoundingClientRect();
      if (!frame) return false;
      const isAcross = frame.x + left * frame.width >= view.left && frame.x + right * frame.width <= view.right;
      return isAcross && frame.y + top * frame.height >= view.top && frame.y + bottom * frame.height <= view.bottom;
    });
  }

  /**
   * Where a sentence stands: before the pages in view (-1), on them (0) or after them (1).
   *
   * @param {Sentence} sentence
   */
  sideOf({ page }) {
    return Number(Number(page) > this.#inView.last) - Number(Number(page) < this.#inView.first);
  }

  /** @param {number} step 1 to zoom in, -1 to zoom out, 0 to fit the width. */
  zoom(step) {
    const fullSize = this.#usualWidth * PIXELS_PER_POINT;
    const now = this.#column.clientWidth / fullSize;
    const next = step > 0 ? ZOOMS.find((zoom) => zoom > now * 1.05) : ZOOMS.findLast((zoom) => zoom < now / 1.05);
    if (step && !next) return;
    const zoom = step && next;
    this.#column.style.width = zoom ? `${zoom * fullSize}px` : "";
    this.#zoomLabel.textContent = zoom ? `${Math.round(100 * zoom)}%` : "Fit";
    this.#update();
  }

  /** @param {number} page */
  #goToPage(page) {
    const frame = this.#frames[Math.min(Math.max(Math.round(page), 1), this.#frames.length) - 1];
    if (frame) this.element.scrollTop = frame.offsetTop - 8;
    this.#update();
    this.#pageInput.value = frame?.dataset.page ?? String(this.#spot.page);
  }

  /** @param {{ page: number, down: number, across: number }} spot */
  #scrollTo({ page, down, across }) {
    const { offsetTop, offsetLeft, offsetHeight, offsetWidth } = this.#frames[page - 1];
    this.element.scrollTo(
      offsetLeft + across * offsetWidth - this.element.clientWidth / 2,
      offsetTop + down * offsetHeight - EYE_LEVEL * this.element.clientHeight,
    );
  }

  /** @param {number} y From the top of the first page's margin. */
  #pageAt(y) {
    let [low, high] = [1, this.#frames.length];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#frames[middle - 1].offsetTop <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Pages that have changed size have also moved, and the browser may have cut the scroll position short. */
  #keepSpot() {
    const width = this.#column.clientWidth;
    if (this.#laidOut.width && this.#laidOut.width !== width) {
      this.#scrollTo(this.#spot);
      if (this.#laidOut.isAtTop) this.element.scrollTop = 0;
    }
    this.#laidOut = { width, isAtTop: this.element.scrollTop === 0 };
  }

  #update() {
    if (!this.#frames.length || !this.element.clientHeight) return;
    this.#keepSpot();
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.element;
    const eye = scrollTop + EYE_LEVEL * clientHeight;
    const page = this.#pageAt(eye);
    const { offsetTop, offsetLeft, offsetHeight, offsetWidth } = this.#frames[page - 1];
    const across = (scrollLeft + clientWidth / 2 - offsetLeft) / offsetWidth;
    this.#spot = { page, down: (eye - offsetTop) / offsetHeight, across };
    this.#inView = { first: this.#pageAt(scrollTop + 24), last: this.#pageAt(scrollTop + clientHeight) };
    if (document.activeElement !== this.#pageInput) this.#pageInput.value = String(page);
    this.#fillPages(
      Math.max(this.#inView.first - NEARBY, 1),
      Math.min(this.#inView.last + NEARBY, this.#frames.length),
    );
    this.#load();
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  #fillPages(first, last) {
    for (const [page, sheet] of this.#sheets) {
      if (page >= first && page <= last) continue;
      sheet.close();
      this.#sheets.delete(page);
    }
    for (let page = first; page <= last; page++) {
      if (this.#sheets.has(page)) continue;
      const sheet = new Sheet(this.#frames[page - 1], page, () => this.reconnect(this.id));
      this.#sheets.set(page, sheet);
      this.#dress(sheet);
    }
  }

  /** @param {Sheet} sheet */
  #dress(sheet) {
    sheet.mark(this.#claims.get(sheet.number) ?? [], this.#chosen);
    sheet.setUnread(this.#unread.find(({ pages }) => pages.includes(sheet.number)));
  }

  /** One request at a time, nearest page first, so that a fast scroll leaves no queue of pages already passed. */
  async #load() {
    if (this.#loading) return;
    this.#loading = true;
    for (let sheet = this.#mostWanted(); sheet; sheet = this.#mostWanted()) await sheet.load(this.id);
    this.#loading = false;
  }

  #mostWanted() {
    const eye = this.#spot.page + this.#spot.down;
    const distance = (/** @type {Sheet} */ sheet) => Math.abs(sheet.number + 0.5 - eye);
    const wanting = [...this.#sheets.values()].filter((sheet) => sheet.needsLoading);
    return wanting.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** @param {MouseEvent} event */
  #sentenceAt(event) {
    const frame = /** @type {Element} */ (event.target).closest(".sheet");
    return this.#sheets.get(Number(frame?.getAttribute("data-page")))?.sentenceAt(event);
  }
}
