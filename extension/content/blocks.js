/** Keeps a block's id from one walk to the next, so that only what is new goes to the daemon. It touches no DOM API. */

/** @import { Found } from "./walker.js" */
/** @typedef {Found & { id: number, position: number, signature: string }} Block */

export class Blocks {
  /** @type {Map<number, Block>} In page order. */
  byId = new Map();
  /** @type {Set<number>} The ids that the daemon holds. */
  sent = new Set();
  #nextId = 0;

  /**
   * Take in a new walk of the page.
   *
   * @param {Found[]} found
   * @returns {Generator<void, void>}
   */
  *absorb(found) {
    const earlier = yield* this.#match(found);
    /** @type {Map<number, Block>} */
    const blocks = new Map();
    let last = 0;
    /** @type {Block[]} */
    let unplaced = [];
    /** @param {number} next The position of the known block that follows the new ones. */
    const place = (next) => {
      for (const [n, block] of unplaced.entries())
        block.position = last + ((next - last) * (n + 1)) / (unplaced.length + 1);
      [last, unplaced] = [next, []];
    };
    for (const [n, each] of found.entries()) {
      const known = earlier[n];
      const stays = known && known.position > last; // one that has moved is sent again
      const block = {
        ...each,
        signature: sign(each),
        id: stays ? known.id : this.#nextId++,
        position: known?.position ?? 0,
      };
      if (stays) place(block.position);
      else unplaced.push(block);
      blocks.set(block.id, block);
      yield;
    }
    place(last + unplaced.length + 1);
    this.byId = blocks;
  }

  /**
   * For each block, the earlier one with the same text: in the same node if there is one, else in one that has gone.
   *
   * @param {Found[]} found
   */
  *#match(found) {
    const unmatched = new Set(this.byId.values());
    const byNode = new Map(Array.from(unmatched, (block) => [block.sources[0].node, block]));
    /** @type {(Block | undefined)[]} */
    const earlier = [];
    for (const each of found) {
      const known = byNode.get(each.sources[0].node);
      earlier.push(known?.signature === sign(each) && unmatched.delete(known) ? known : undefined);
      yield;
    }
    const bySignature = Map.groupBy([...unmatched].reverse(), (block) => block.signature);
    return earlier.map((known, n) => known ?? bySignature.get(sign(found[n]))?.pop());
  }

  unsent = () => [...this.byId.values()].filter(({ id }) => !this.sent.has(id));

  removed = () => [...this.sent].filter((id) => !this.byId.has(id));
}

/** @param {Found} block */
const sign = ({ raw, text }) => `${raw.tag} ${raw.tucked} ${text}`;
