/** Paints claims with the CSS Highlight API, which leaves the page's nodes alone. */

import { unitsIn } from "../common/offsets.js";

/** @import { Mark } from "../common/messages.js" */
/** @import { Block } from "./blocks.js" */
/** @typedef {{ index: number, verdict: string, range: Range, block: Block }} Painted */

// Tints and mid-tone lines show on light and dark pages alike. Each verdict has its own line, so colour is never alone.
const RULES = `
::highlight(greenlens-flagged) { background-color: rgb(240 150 30 / 0.3); text-decoration: underline wavy #d97f10 1.5px; }
::highlight(greenlens-unsupported) { background-color: rgb(150 130 215 / 0.26); text-decoration: underline dotted #9683cf 2px; }
::highlight(greenlens-checkable) { background-color: rgb(60 150 225 / 0.22); text-decoration: underline solid #3f92dc 1.5px; }
::highlight(greenlens-current) { background-color: #ffe066; color: #1c2420; }`;
const NAMES = ["flagged", "unsupported", "checkable", "current"];
const MOST_PAINTED = 400; // browsers lay out every range at each change, so beyond this only those nearby are painted
const NEARBY = 3; // screens

/**
 * @param {Element} element
 * @param {number} [margin] In screens.
 */
export function isInView(element, margin = 0) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && bottom > -margin * innerHeight && top < (1 + margin) * innerHeight;
}

/**
 * Whether the page still holds the text that was read. No mark is better than one on the wrong words.
 *
 * @param {Block} block
 */
function isIntact({ sources, raw }) {
  const flat = (/** @type {string} */ text) => text.replaceAll("\u2028", "\n");
  return sources.every(({ node, offset }, n) => {
    const { text } = raw.runs[n];
    return node.isConnected && (node.nodeValue === null || flat(node.nodeValue).startsWith(flat(text), offset));
  });
}

/**
 * @param {Block} block
 * @param {number} start In code points.
 * @param {number} end
 */
function rangeIn({ sources, raw, text, owner }, start, end) {
  const [from, to] = [start, end].map(unitsIn(text));
  const range = owner.ownerDocument.createRange();
  let before = 0;
  for (const [n, { node, offset }] of sources.entries()) {
    const after = before + raw.runs[n].text.length;
    if (before <= from && from < after) range.setStart(node, offset + from - before);
    if (before < to && to <= after) range.setEnd(node, offset + to - before);
    before = after;
  }
  return range;
}

/**
 * In Firefox, a content script reaches adopted sheets, and a frame's own highlight registry, only on the page's side.
 *
 * @template {object} T
 * @param {T} object
 */
const pageSide = (object) => /** @type {{ wrappedJSObject?: T }} */ (object).wrappedJSObject ?? object;

export class Marks {
  /** @type {Painted[]} */
  painted = [];
  /** @type {Mark[]} */
  all = [];
  /** @type {number | null} */
  current = null;
  /** @type {Map<Document, CSSStyleSheet>} */
  #sheets = new Map();

  get isPartial() {
    return this.all.length > MOST_PAINTED;
  }

  /** @param {Map<number, Block>} blocks */
  paint(blocks) {
    this.painted = [];
    for (const [id, marks] of Map.groupBy(this.all, (mark) => mark[1])) {
      const block = blocks.get(id);
      if (!block || block.raw.tucked === "alt") continue;
      if ((this.isPartial && !isInView(block.owner, NEARBY)) || !isIntact(block)) continue;
      for (const [index, , start, end, verdict] of marks) {
        this.painted.push({ index, verdict, block, range: rangeIn(block, start, end) });
      }
    }
    this.#draw();
  }

  dropStale() {
    const intact = this.painted.filter(({ block }) => isIntact(block));
    if (intact.length === this.painted.length) return;
    this.painted = intact;
    this.#draw();
  }

  clear() {
    this.all = this.painted = [];
    this.#draw();
  }

  /** Each frame has a registry of its own. */
  #draw() {
    for (const root of new Set(this.painted.map(({ range }) => range.startContainer.getRootNode()))) {
      this.#style(/** @type {Document | ShadowRoot} */ (root));
    }
    for (const owner of this.#sheets.keys()) {
      const view = owner.defaultView;
      if (!view) continue;
      const { highlights } = (view === window ? view : pageSide(view)).CSS;
      const here = this.painted.filter(({ block }) => block.owner.ownerDocument === owner);
      const byName = Map.groupBy(here, ({ index, verdict }) => (index === this.current ? "current" : verdict));
      for (const name of NAMES) {
        const ranges = byName.get(name)?.map(({ range }) => range);
        if (ranges) highlights.set(`greenlens-${name}`, new view.Highlight(...ranges));
        else highlights.delete(`greenlens-${name}`);
      }
    }
  }

  /**
   * An adopted sheet adds no node and passes any content security policy. Firefox wants it in every shadow root.
   *
   * @param {Document | ShadowRoot} root
   */
  #style(root) {
    const owner = root.ownerDocument ?? /** @type {Document} */ (root);
    if (!owner.defaultView) return;
    let sheet = this.#sheets.get(owner);
    if (!sheet) {
      sheet = new owner.defaultView.CSSStyleSheet();
      sheet.replaceSync(RULES);
      this.#sheets.set(owner, sheet);
    }
    const { adoptedStyleSheets } = pageSide(root);
    if (!adoptedStyleSheets.includes(sheet)) adoptedStyleSheets.push(sheet);
  }
}
