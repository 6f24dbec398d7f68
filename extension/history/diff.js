/** Which words differ between two wordings of a claim. */

/** @typedef {{ text: string, changed: boolean }} Stretch */

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
// The table below is quadratic. Longer texts are shown unmarked.
const MOST_WORDS = 600;

/**
 * @param {string[]} words
 * @param {Set<number>} shared
 */
function stretches(words, shared) {
  /** @type {Stretch[]} */
  const parts = [];
  for (const [place, text] of words.entries()) {
    const bridges = !text.trim() && place > 0 && !shared.has(place - 1) && !shared.has(place + 1);
    const changed = bridges || !shared.has(place);
    const last = parts.at(-1);
    if (last?.changed === changed) last.text += text;
    else parts.push({ text, changed });
  }
  return parts;
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {[Stretch[], Stretch[]]} Each text, cut where it leaves their longest common subsequence.
 */
export function wordDiff(before, after) {
  const [a, b] = [before, after].map((text) => Array.from(segmenter.segment(text), (each) => each.segment));
  if (Math.max(a.length, b.length) > MOST_WORDS) {
    return [[{ text: before, changed: false }], [{ text: after, changed: false }]];
  }
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      // A shared space counts for less than a shared word.
      const shared = a[i] === b[j] ? longest[i + 1][j + 1] + (a[i].trim() ? 10 : 1) : 0;
      longest[i][j] = Math.max(shared, longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const [inA, inB] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (longest[i][j] === longest[i + 1][j]) i++;
    else if (longest[i][j] === longest[i][j + 1]) j++;
    else {
      inA.add(i++);
      inB.add(j++);
    }
  }
  return [stretches(a, inA), stretches(b, inB)];
}
