/** Small controls that the report screens share. */

import { h, svg } from "../common/dom.js";

/** @import { Child } from "../common/dom.js" */

const GLYPHS = {
  up: "M3.5 10.25L8 5.75l4.5 4.5",
  down: "M3.5 5.75L8 10.25l4.5-4.5",
  left: "M10.25 3.5L5.75 8l4.5 4.5",
  right: "M5.75 3.5L10.25 8l-4.5 4.5",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2.5v8M4.75 7.5L8 10.75l3.25-3.25M3 13.5h10",
};

/** @param {keyof typeof GLYPHS} name */
export const glyph = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: GLYPHS[name] }));

/**
 * @param {keyof typeof GLYPHS} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const glyphButton = (name, label, onclick) =>
  h("button", { class: "quiet square", title: label, "aria-label": label, onclick }, glyph(name));

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en", { maximumFractionDigits: 0 });

/** @param {number} fraction */
export const percent = (fraction) => `${(100 * fraction).toFixed(3)}%`;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * A titled card.
 *
 * @param {string} title
 * @param {string} explanation
 * @param {...Child} content
 */
export const section = (title, explanation, ...content) =>
  h(
    "section",
    { class: "card stack", "aria-label": title },
    h("header", {}, h("h2", {}, title), explanation && h("p", { class: "small muted" }, explanation)),
    ...content,
  );

/**
 * Make a row of buttons one stop for the Tab key, with the arrow keys moving inside it.
 *
 * @param {HTMLElement} group
 */
export function arrowKeys(group) {
  const buttons = () => [...group.querySelectorAll("button")].filter((button) => !button.disabled);
  /** @param {EventTarget | null} stop */
  const setStop = (stop) => {
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1;
  };
  group.addEventListener("focusin", ({ target }) => setStop(target));
  group.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    all.at(to % all.length)?.focus();
  });
  setStop(buttons()[0]);
  return group;
}
