/** The small card that a mark shows under the pointer. A click keeps it open, with its details. */

import { claimCard } from "../common/claim-card.js";
import { fill, h } from "../common/dom.js";

/** @import { Sentence } from "../common/protocol.js" */
/** @import { Marks, Painted } from "./marks.js" */

const HOVER_DELAY = 220; // milliseconds, so that crossing a mark, or moving onto the card, changes nothing
const WIDTH = 340;
const GAP = 8;
const SHEET = `.claim { box-sizing: border-box; max-height: 46vh; overflow: auto; color: var(--text); font: var(--font);
  box-shadow: var(--shadow); background: var(--surface) !important; direction: ltr; }`;

export class Card {
  #host = document.createElement("greenlens-card");
  #slot = h("div", { role: "dialog", "aria-label": "greenlens" });
  #stopped = new AbortController();
  /** @type {WeakSet<Node>} */
  #listening = new WeakSet();
  /** @type {number | null} */
  #shown = null;
  #pinned = false;
  #timer = 0;
  #marks;
  #source;

  /**
   * @param {Marks} marks
   * @param {{ claim: (index: number) => Sentence | undefined, picked: (index: number) => void }} source
   */
  constructor(marks, source) {
    this.#marks = marks;
    this.#source = source;
    const theme = h("link", { rel: "stylesheet", href: chrome.runtime.getURL("common/theme.css") });
    this.#slot.hidden = true;
    theme.addEventListener("load", () => this.#slot.removeAttribute("hidden"));
    // Closed, so that the page cannot read the user's notes.
    this.#host.attachShadow({ mode: "closed" }).append(theme, h("style", {}, SHEET), this.#slot);
    this.#host.popover = "manual"; // the top layer, above whatever the page stacks
  }

  /** @param {(Document | ShadowRoot)[]} roots */
  cover(roots) {
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    for (const root of roots.filter((each) => !each.ownerDocument && !this.#listening.has(each))) {
      const owner = /** @type {Document} */ (root);
      this.#listening.add(owner);
      owner.addEventListener("mousemove", (event) => this.#hover(event), options);
      owner.addEventListener("click", (event) => this.#click(event), options);
      owner.addEventListener("keydown", ({ key }) => key === "Escape" && this.hide(), options);
      owner.addEventListener("scroll", () => this.hide(), options);
    }
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    clearTimeout(this.#timer);
    if (this.#pinned || event.buttons || event.target === this.#host) return;
    this.#timer = window.setTimeout(() => {
      const hit = this.#hit(event);
      if (!hit) this.hide();
      else if (hit.mark.index !== this.#shown) this.#show(hit);
    }, HOVER_DELAY);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    if (!event.isTrusted || event.target === this.#host) return;
    this.hide();
    const hit = event.view?.getSelection()?.isCollapsed === false ? null : this.#hit(event);
    if (!hit) return;
    this.#pinned = true;
    this.#show(hit);
    this.#source.picked(hit.mark.index);
  }

  /**
   * @param {MouseEvent} event
   * @returns {{ mark: Painted, x: number, top: number, bottom: number } | null} In the top window's coordinates.
   */
  #hit({ clientX: x, clientY: y, view }) {
    for (const mark of this.#marks.painted.filter(({ block }) => block.owner.ownerDocument === view?.document)) {
      const line = Array.from(mark.range.getClientRects()).find(
        ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom,
      );
      if (!line) continue;
      const hit = { mark, x, top: line.top, bottom: line.bottom };
      for (let frame = view?.frameElement; frame; frame = frame.ownerDocument.defaultView?.frameElement) {
        const { left, top } = frame.getBoundingClientRect();
        Object.assign(hit, { x: hit.x + left, top: hit.top + top, bottom: hit.bottom + top });
      }
      return hit;
    }
    return null;
  }

  /** @param {{ mark: Painted, x: number, top: number, bottom: number }} hit */
  #show({ mark, x, top, bottom }) {
    const claim = this.#source.claim(mark.index);
    if (!claim) return;
    this.#shown = mark.index;
    fill(this.#slot, claimCard(claim, { open: this.#pinned }));
    const left = Math.max(GAP, Math.min(x - WIDTH / 4, innerWidth - WIDTH - 3 * GAP));
    const edge = bottom < innerHeight / 2 ? `top: ${bottom + GAP}px` : `bottom: ${innerHeight - top + GAP}px`;
    const rules = ["all: initial", "position: fixed", `width: ${WIDTH}px`, `left: ${left}px`, edge];
    this.#host.style.cssText = `${rules.map((rule) => `${rule} !important`).join(";")}; color-scheme: light dark !important`;
    if (!this.#host.isConnected) {
      document.documentElement.append(this.#host);
      this.#host.showPopover();
    }
  }

  hide() {
    clearTimeout(this.#timer);
    this.#host.remove();
    this.#shown = null;
    this.#pinned = false;
  }

  stop() {
    this.#stopped.abort();
    this.hide();
  }
}
