/** The daemon counts code points and JavaScript counts UTF-16 units. This is the one place that converts. */

/**
 * @param {string} text
 * @returns {(codePoints: number) => number} From the daemon's offset to an index into `text`.
 */
export function unitsIn(text) {
  if (!/[\uD800-\uDBFF]/.test(text)) return (codePoints) => codePoints;
  const starts = [0];
  for (const character of text) starts.push(starts[starts.length - 1] + character.length);
  return (codePoints) => starts[codePoints] ?? text.length;
}
