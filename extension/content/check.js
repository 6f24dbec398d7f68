/** One check of the page, from the first marks until it is cleared: walk, send, paint, and again on each change. */

import { tellExtension } from "../common/messages.js";
import { Blocks } from "./blocks.js";
import { Card } from "./card.js";
import { isInView, Marks } from "./marks.js";
import { paced } from "./pace.js";
import { Visit } from "./visit.js";
import { walk } from "./walker.js";
import { Watch } from "./watch.js";

/** @import { Answer, TabState, Trigger } from "../common/messages.js" */
/** @import { Problem, Sentence } from "../common/protocol.js" */
/** @import { Block } from "./blocks.js" */

// Characters in an update. They grow, so that the first marks come at once; the largest takes a few seconds.
const BATCHES = [3_000, 40_000, 160_000, 320_000];

export class Check {
  #blocks = new Blocks();
  #marks = new Marks();
  #watch = new Watch({ verify: () => this.#marks.dropStale(), read: () => this.#run() });
  #card = new Card(this.#marks, {
    claim: (index) => this.#claim(index),
    picked: (index) => tellExtension({ kind: "picked", index }).catch(() => {}),
  });
  #stopped = new AbortController();
  /** @type {Answer | null} */
  #answer = null;
  /** @type {Sentence[] | null} */
  #claims = null;
  /** @type {Problem | undefined} */
  #problem;
  #frames = 0;
  #running = false;
  #again = false;
  #owesUpdate = true;
  #complete = false;
  #unasked;
  #visit;
  #clip;
  #announce;

  /**
   * @param {Trigger} trigger
   * @param {Range | null} clip The selection, if only that is checked.
   * @param {() => void} announce Called when the state has changed.
   */
  constructor(trigger, clip, announce) {
    this.#unasked = trigger === "automatic";
    this.#visit = new Visit({ kind: clip ? "selection" : "page", automatic: this.#unasked }, this.#blocks);
    this.#clip = clip;
    this.#announce = announce;
    const options = { capture: true, passive: true, signal: this.#stopped.signal };
    addEventListener("scrollend", () => this.#marks.isPartial && this.#paint(), options);
    this.#run();
  }

  /** @returns {Omit<TabState, "url">} */
  state() {
    return { status: this.#complete ? "done" : "working", visit: this.#answer?.visit, problem: this.#problem };
  }

  badge() {
    const found = this.#marks.all.length;
    if (this.#problem) return "!";
    if (found) return found > 999 ? "999+" : String(found);
    if (!this.#complete) return "…";
    return this.#answer?.unread ? "?" : "0";
  }

  /** Note that the user has turned to this check, and say whether that is news. */
  acknowledge() {
    const wasUnasked = this.#unasked;
    this.#unasked = false;
    return wasUnasked;
  }

  /** Ask the daemon again, as after a review or a failure. */
  refresh() {
    this.#owesUpdate = true;
    this.#run();
  }

  /** @param {number} index */
  reveal(index) {
    const block = this.#blocks.byId.get(this.#claim(index)?.block ?? -1);
    /** @type {Element | null | undefined} */
    let shown = block?.owner;
    while (shown && !shown.checkVisibility()) shown = shown.parentElement; // a closed section stays as the page has it
    shown?.scrollIntoView({ block: "center", behavior: "instant" });
    this.#marks.current = index;
    this.#paint();
    const place = this.#marks.painted.find((mark) => mark.index === index)?.range.getBoundingClientRect();
    if (place?.height && (place.top < 0 || place.bottom > innerHeight)) scrollBy(0, place.top - innerHeight / 2);
  }

  stop() {
    this.#stopped.abort();
    this.#watch.stop();
    this.#card.stop();
    this.#marks.clear();
    this.#visit.end();
  }

  /** @param {number} index */
  #claim(index) {
    this.#claims ??= this.#answer && JSON.parse(this.#answer.visit).report.sentences;
    return this.#claims?.find((claim) => claim.index === index);
  }

  #paint() {
    this.#marks.paint(this.#blocks.byId);
  }

  /** One read at a time. A change during one is met by another. */
  async #run() {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#again) {
        this.#again = false;
        await this.#read();
      }
    } catch (error) {
      // Reloading the extension cuts this script off, and nothing else could then clear its marks.
      if (this.#stopped.signal.aborted || !chrome.runtime?.id) return this.stop();
      const { code = "unexpected", message } = Object(error);
      this.#problem = { code, message };
      this.#announce();
    } finally {
      this.#running = false;
    }
  }

  async #read() {
    const { blocks, roots, unreadFrames } = await paced(walk(this.#clip));
    await paced(this.#blocks.absorb(blocks));
    this.#stopped.signal.throwIfAborted();
    this.#watch.cover(roots);
    this.#card.cover(roots);
    this.#visit.followRoute();
    this.#paint();
    this.#owesUpdate ||= this.#frames !== unreadFrames || !this.#visit.isStarted || this.#blocks.removed().length > 0;
    this.#frames = unreadFrames;
    for (let round = 0, unsent = this.#blocks.unsent(); unsent.length || this.#owesUpdate; round++) {
      const inView = round === 0 ? await paced(visible(unsent)) : [];
      const batch = take(inView.length ? inView : unsent, BATCHES[Math.min(round, BATCHES.length - 1)]);
      await this.#send(batch, batch.length === unsent.length);
      unsent = this.#blocks.unsent();
    }
  }

  /**
   * @param {Block[]} batch
   * @param {boolean} complete
   */
  async #send(batch, complete) {
    this.#owesUpdate = false;
    const answer = await this.#visit.send(batch, { complete, more: !complete, unread_frames: this.#frames });
    this.#stopped.signal.throwIfAborted();
    this.#owesUpdate ||= !answer;
    if (!answer) return;
    if (answer.marks.length !== this.#marks.all.length) this.#marks.current = null;
    [this.#answer, this.#claims, this.#problem] = [answer, null, undefined];
    this.#complete = complete;
    this.#marks.all = answer.marks;
    this.#paint();
    this.#announce();
  }
}

/**
 * @param {Block[]} blocks
 * @returns {Generator<void, Block[]>}
 */
function* visible(blocks) {
  const found = [];
  for (const block of blocks) {
    if (isInView(block.owner)) found.push(block);
    yield;
  }
  return found;
}

/**
 * @param {Block[]} blocks
 * @param {number} characters
 */
function take(blocks, characters) {
  let taken = 0;
  const over = blocks.findIndex(({ text }) => {
    taken += text.length;
    return taken > characters;
  });
  return over < 0 ? blocks : blocks.slice(0, over + 1);
}
