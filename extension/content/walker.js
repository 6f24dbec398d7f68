/** The walker for live pages. Like the daemon's for saved ones, it only reports what is there. */

/** @import { RawBlock, Run, Tucked } from "../common/protocol.js" */

/**
 * @typedef {object} Found A block, with the nodes that it came from.
 * @property {Omit<RawBlock, "id" | "position">} raw
 * @property {string} text
 * @property {{ node: Node, offset: number }[]} sources One for each run.
 * @property {Element} owner
 */

/**
 * @typedef {object} Place What an element hands down to its children.
 * @property {Element} owner
 * @property {string[]} within
 * @property {string} [anchor]
 * @property {number} [number]
 * @property {Tucked} [tucked]
 * @property {boolean} [sup]
 * @property {string} [link]
 * @property {boolean} [keepsLines]
 */

/** @typedef {{ blocks: Found[], roots: (Document | ShadowRoot)[], unreadFrames: number }} Walked */

const LINE_BREAK = "\u2028";
const SKIPPED = new Set(
  "head title script style noscript template textarea select input datalist svg math canvas object video audio rt rp greenlens-card".split(
    " ",
  ),
);
const INLINE =
  /^(a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|label|mark|nobr|picture|q|ruby|s|samp|slot|small|span|strike|strong|su[bp]|time|tt|u|var|wbr|.*-.*)$/;
const OWN_LINE = new Set(["block", "flex", "grid", "list-item", "table"]);
const FOLDS = /accordi[oa]n|collaps|tab-?pan|tabs?[-_]{1,2}content/i;
const REVIEW = /(?<![a-z])(review|comment|testimonial)[-_]{0,2}(text|body|content|item)\b/i;
const DEEPEST_STYLED = 200; // in a hidden subtree, computing a style costs as much as the element is deep
const SMALLEST_FRAME = 20_000; // square pixels; smaller frames are trackers and buttons

/**
 * @param {Range | null} clip Only text inside it is read.
 * @returns {Generator<void, Walked>}
 */
export function* walk(clip) {
  const walker = new Walker(clip);
  if (document.body) yield* walker.walk(document.body);
  return walker;
}

class Walker {
  /** @type {Found[]} */
  blocks = [];
  /** @type {(Document | ShadowRoot)[]} */
  roots = [document];
  unreadFrames = 0;
  /** @type {Run[]} */
  #runs = [];
  /** @type {Found["sources"]} */
  #sources = [];
  /** @type {Map<Node, Set<string>>} */
  #controlled = new Map();
  #clip;

  /** @param {Range | null} clip */
  constructor(clip) {
    this.#clip = clip;
  }

  /**
   * A stack in place of recursion, since scripts can nest deeper than the call stack.
   *
   * @param {HTMLElement} body
   */
  *walk(body) {
    /** @type {{ children: ArrayLike<Node>, next: number, items: number, place: Place, isBlock: boolean }[]} */
    const stack = [{ children: [body], next: 0, items: 0, place: { owner: body, within: [] }, isBlock: true }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const node = top.children[top.next++];
      if (!node) {
        if (stack.pop()?.isBlock) this.#flush(top.place);
      } else if (this.#clip && node.getRootNode() === document && !this.#clip.intersectsNode(node)) {
      } else if (node.nodeType === Node.TEXT_NODE) {
        this.#addText(node, top.place);
      } else if (node.nodeType === Node.ELEMENT_NODE) {
        const element = /** @type {HTMLElement} */ (node);
        const isItem = element.localName === "li" && top.place.owner.localName === "ol";
        const entered = this.#enter(element, top.place, isItem ? ++top.items : undefined, stack.length);
        if (entered) stack.push({ ...entered, children: this.#children(element), next: 0, items: 0 });
        yield;
      }
    }
  }

  /**
   * @param {Node} node
   * @param {Place} place
   */
  #addText(node, { sup, link, keepsLines }) {
    const clip = this.#clip;
    const offset = clip?.startContainer === node ? clip.startOffset : 0;
    const text = (node.nodeValue ?? "").slice(offset, clip?.endContainer === node ? clip.endOffset : undefined);
    if (!this.#runs.length && !text.trim()) return;
    this.#runs.push({ text: keepsLines ? text.replaceAll("\n", LINE_BREAK) : text, sup, link });
    this.#sources.push({ node, offset });
  }

  /**
   * @param {HTMLElement} element
   * @param {Place} outer
   * @param {number | undefined} number
   * @param {number} depth
   * @returns {{ place: Place, isBlock: boolean } | null} Null if nothing inside it is read.
   */
  #enter(element, outer, number, depth) {
    const tag = element.localName;
    const role = element.getAttribute("role")?.split(" ")[0];
    if (SKIPPED.has(tag) || isEditable(element) || role === "textbox") return null;
    if (tag === "nav" || role === "navigation") {
      this.#flush(outer); // the daemon would drop it, and it is often most of the markup
      return null;
    }
    const style = depth > DEEPEST_STYLED ? element.style : getComputedStyle(element);
    let { tucked } = outer;
    // Visibility is inherited, so inside a closed section it says nothing new.
    if (style.display === "none" || element.hidden || (!tucked && style.visibility === "hidden")) {
      if (!this.#canBeOpened(element)) return null;
      tucked = "collapsed";
    }
    if (tag === "details" && !element.hasAttribute("open")) tucked = "collapsed";
    else if (tag === "summary") tucked = undefined;
    if (tag === "br") {
      this.#runs.push({ text: LINE_BREAK });
      this.#sources.push({ node: element, offset: 0 });
      return null;
    }
    const isReview = REVIEW.test(element.getAttribute("itemprop") ?? element.getAttribute("class") ?? "");
    const added = [tag, role ?? tag, isReview ? "review" : tag].filter((name) => !outer.within.includes(name));
    const within = added.length ? [...new Set([...outer.within, ...added])] : outer.within;
    if (tag === "img") {
      const runs = [{ text: element.getAttribute("alt") ?? "" }];
      this.#emit(runs, [{ node: element, offset: 0 }], { owner: element, within, tucked: "alt" });
      return null;
    }
    const isBlock = !INLINE.test(tag) || tucked !== outer.tucked || standsAlone(element, style);
    if (isBlock) this.#flush(outer);
    const place = {
      ...outer,
      ...(isBlock && { owner: element, within, anchor: element.getAttribute("id") || outer.anchor }),
      number: number ?? outer.number,
      tucked,
      sup: outer.sup || tag === "sup" || undefined,
      link: (tag === "a" && address(element)) || outer.link,
      keepsLines: style.whiteSpace.startsWith("pre"),
    };
    return { place, isBlock };
  }

  /**
   * The children as drawn, through shadow roots, slots and frames.
   *
   * @param {HTMLElement} element
   * @returns {ArrayLike<Node>}
   */
  #children(element) {
    if (element.localName === "iframe") {
      const inner = /** @type {HTMLIFrameElement} */ (element).contentDocument;
      if (inner) this.roots.push(inner);
      else if (element.clientWidth * element.clientHeight >= SMALLEST_FRAME) this.unreadFrames++;
      return inner?.body ? [inner.body] : [];
    }
    if (element.localName === "slot") {
      const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes();
      if (assigned.length) return assigned;
    }
    if (element.shadowRoot) this.roots.push(element.shadowRoot);
    return (element.shadowRoot ?? element).childNodes;
  }

  /** @param {HTMLElement} element */
  #canBeOpened(element) {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    if (!this.#controlled.has(root)) {
      const controls = Array.from(root.querySelectorAll("[aria-controls]"));
      this.#controlled.set(root, new Set(controls.flatMap((e) => e.getAttribute("aria-controls")?.split(" ") ?? [])));
    }
    return (
      element.getAttribute("role") === "tabpanel" ||
      element.getAttribute("hidden") === "until-found" ||
      this.#controlled.get(root)?.has(element.getAttribute("id") ?? " ") ||
      FOLDS.test(element.getAttribute("class") ?? "") ||
      element.previousElementSibling?.getAttribute("aria-expanded") === "false"
    );
  }

  /** @param {Place} place */
  #flush(place) {
    if (this.#runs.length) this.#emit(this.#runs.splice(0), this.#sources.splice(0), place);
  }

  /**
   * @param {Run[]} runs
   * @param {Found["sources"]} sources
   * @param {Place} place
   */
  #emit(runs, sources, { owner, within, anchor, number, tucked }) {
    const text = runs.map((run) => run.text).join("");
    const raw = { runs, tag: owner.localName, within, anchor, number, tucked };
    if (text.trim()) this.blocks.push({ raw, text, sources, owner });
  }
}

/**
 * Floats and flex items compute as blocks, but a drop cap, or a bold word beside loose text, is part of its sentence.
 *
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function standsAlone(element, style) {
  if (!OWN_LINE.has(style.display) || style.float !== "none") return false;
  const besideText = [element.previousSibling, element.nextSibling].some((node) => node?.nodeValue?.trim());
  return !(besideText && element.parentElement && getComputedStyle(element.parentElement).display.endsWith("flex"));
}

/** @param {HTMLElement} element */
const isEditable = (element) =>
  (element.getAttribute("contenteditable") ?? "false") !== "false" || element.ownerDocument.designMode === "on";

/** @param {HTMLElement} link */
function address(link) {
  const written = link.getAttribute("href");
  return written?.startsWith("#") ? written : /** @type {HTMLAnchorElement} */ (link).href;
}
