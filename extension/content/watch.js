/** Notices that the page has changed, and spaces out our answers to one that never stops. */

const SOONEST = 100; // milliseconds
const LATEST = 2000;
const OBSERVED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["hidden", "class", "style", "open", "alt", "aria-expanded", "contenteditable"],
};

export class Watch {
  #observer = new MutationObserver((records) => this.#noticed(records));
  /** @type {WeakSet<Node>} */
  #watched = new WeakSet();
  #stopped = new AbortController();
  #delay = SOONEST;
  #lastRead = 0;
  #timers = { read: 0, verify: 0 };
  #handlers;

  /** @param {{ verify: () => void, read: () => void }} handlers `verify` is cheap and comes at once; `read` later. */
  constructor(handlers) {
    this.#handlers = handlers;
  }

  /** @param {(Document | ShadowRoot)[]} roots */
  cover(roots) {
    for (const root of roots.filter((each) => !this.#watched.has(each))) {
      this.#watched.add(root);
      this.#observer.observe(root, OBSERVED);
      // A frame that finishes loading changes no node of ours.
      root.addEventListener("load", () => this.#noticed([]), { capture: true, signal: this.#stopped.signal });
    }
  }

  /** @param {MutationRecord[]} records */
  #noticed(records) {
    if (records.length && records.every(isOurs)) return;
    if (!this.#timers.read) {
      const restless = performance.now() - this.#lastRead < LATEST / 2;
      this.#delay = restless ? Math.min(this.#delay * 2, LATEST) : SOONEST;
      this.#soon("read", this.#delay);
    }
    if (!this.#timers.verify) this.#soon("verify", SOONEST / 2);
  }

  /**
   * @param {"read" | "verify"} name
   * @param {number} delay
   */
  #soon(name, delay) {
    this.#timers[name] = window.setTimeout(() => {
      this.#timers[name] = 0;
      if (name === "read") this.#lastRead = performance.now();
      this.#handlers[name]();
    }, delay);
  }

  stop() {
    this.#observer.disconnect();
    this.#stopped.abort();
    for (const timer of Object.values(this.#timers)) clearTimeout(timer);
  }
}

/** @param {MutationRecord} record */
const isOurs = ({ target, addedNodes, removedNodes }) =>
  [target, addedNodes[0], removedNodes[0]].some((node) => node?.nodeName === "GREENLENS-CARD");
