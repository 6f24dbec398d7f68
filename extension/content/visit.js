/** Keeps the daemon's copy of the page up to date. */

import { tellExtension } from "../common/messages.js";

/** @import { Answer } from "../common/messages.js" */
/** @import { Problem, VisitStart, VisitUpdate } from "../common/protocol.js" */
/** @import { Block, Blocks } from "./blocks.js" */

const TRIES = 3;

const pageAddress = () => location.href.replace(/#(?![/!]).*/s, ""); // "#/cart" is a route, and "#top" is not

export class Visit {
  /** @type {string | null} */
  #id = null;
  /** @type {Partial<VisitStart>} */
  #lineage = {};
  #address = pageAddress();
  #start;
  #blocks;

  /**
   * @param {VisitStart} start
   * @param {Blocks} blocks
   */
  constructor(start, blocks) {
    this.#start = start;
    this.#blocks = blocks;
  }

  /** A new route is another page in history. The daemon carries over the blocks that both have. */
  followRoute() {
    if (this.#address === pageAddress()) return;
    this.#address = pageAddress();
    if (!this.#id) return;
    for (const id of this.#blocks.removed()) this.#blocks.sent.delete(id);
    this.#lineage = { follows: this.#id, carried: [...this.#blocks.sent] };
    this.#id = null;
  }

  get isStarted() {
    return this.#id !== null;
  }

  /**
   * @param {Block[]} batch
   * @param {VisitUpdate} fields
   * @returns {Promise<Answer | null>} Null if the daemon has forgotten the page, so that all must be sent again.
   */
  async send(batch, fields) {
    const removed = this.#blocks.removed();
    const blocks = batch.map(({ id, position, raw }) => ({ id, position, ...raw }));
    const start = { ...this.#start, ...this.#lineage, url: location.href, language: document.documentElement.lang };
    const { answer, problem } = await this.#ask(start, { ...fields, title: document.title, blocks, removed });
    if (problem?.code === "not-found" && (this.#id || this.#lineage.follows)) {
      this.#lineage = { continues: this.#id ?? undefined };
      this.#id = null;
      this.#blocks.sent.clear();
      return null;
    }
    if (!answer) throw problem;
    this.#id = answer.id;
    for (const id of removed) this.#blocks.sent.delete(id);
    for (const { id } of batch) this.#blocks.sent.add(id);
    return answer;
  }

  /**
   * Chrome may stop the service worker with our message in hand. An update can safely be sent twice.
   *
   * @param {VisitStart} start
   * @param {VisitUpdate} update
   * @returns {Promise<{ answer?: Answer, problem?: Problem }>}
   */
  async #ask(start, update) {
    for (let tried = 0; tried < TRIES; tried++) {
      const response = await tellExtension({ kind: "update", id: this.#id, start, update }).catch(() => null);
      if (response) return response;
    }
    return { problem: { code: "unexpected", message: "The extension was interrupted. Check the page again." } };
  }

  end() {
    if (this.#id) tellExtension({ kind: "end", id: this.#id }).catch(() => {});
  }
}
