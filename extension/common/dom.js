/** Builds elements. Strings become text nodes, so what a page or a file says never turns into markup. */

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Replace an element's children. Null, undefined and false are left out.
 *
 * @template {Element | DocumentFragment} T
 * @param {T} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(2)) {
    if (child || child === 0) parent.append(typeof child === "number" ? String(child) : child);
  }
  return parent;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value == null) continue;
    else if (typeof value !== "boolean" || name.startsWith("aria-")) element.setAttribute(name, String(value));
    else element.toggleAttribute(name, value);
  }
  return element;
}

/**
 * `h("button", { class: "primary", onclick: save }, "Save")`
 *
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const h = (tag, attributes = {}, ...children) =>
  fill(dress(document.createElement(tag), attributes), ...children);

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);

/**
 * A link to the web in a new tab. Any other kind of address stays plain text.
 *
 * @param {string} url
 * @param {string} [text]
 */
export function externalLink(url, text = url) {
  if (!/^https?:\/\//i.test(url)) return h("span", {}, text);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";
const ICONS = {
  flagged: "M3.5 14.5V2M3.5 2.75h9L10.25 6l2.25 3.25h-9",
  unsupported: `${RING}M5.5 8h5`,
  checkable: "M7 2.25a4.75 4.75 0 1 0 0 9.5a4.75 4.75 0 0 0 0-9.5M10.5 10.5L14 14",
  info: `${RING}M8 7.5V11M8 5v.01`,
  yes: "M3 8.5l3.25 3.25L13 5",
  no: "M4 4l8 8M12 4l-8 8",
  report: "M3.5 1.75h5.75L12.5 5v9.25h-9zM6 8.25h4M6 11h4",
  history: `${RING}M8 4.75V8l2.25 1.5`,
  draft: "M2.5 13.5l.6-3L11 2.6L13.4 5l-7.9 7.9zM9.5 4.1l2.4 2.4",
  settings: "M2 4.5h7M12.5 4.5H14M2 11.5h1.5M7 11.5h7M9 2.75h3.5v3.5H9zM3.5 9.75H7v3.5H3.5z",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

/**
 * A labelled drop-down list.
 *
 * @param {string} label Read out by screen readers.
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function select(label, options, chosen, onChange) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { "aria-label": label, onchange: (event) => onChange(event.target.value) }, items);
}

/**
 * Say briefly how an action went.
 *
 * @param {string} message
 */
export function toast(message) {
  document.querySelector(".toast")?.remove();
  const note = h("div", { class: "toast", role: "status", onanimationend: (event) => event.target.remove() });
  document.body.append(note);
  // A live region is announced when it changes, not when it arrives.
  requestAnimationFrame(() => note.append(message));
}
