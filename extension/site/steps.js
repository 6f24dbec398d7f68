/** The screens before a result: the form that starts a check, and its progress. */

import { fill, h, icon } from "../common/dom.js";
import { notice } from "../common/problems.js";
import { count } from "../common/words.js";

/** @import { Progress } from "./api.js" */

const DEFAULT_PAGES = 30;
const MOST_PAGES = 500;

/**
 * @param {string} typed
 * @returns {URL | null}
 */
function webAddress(typed) {
  const url = URL.parse(typed.includes("://") ? typed : `https://${typed}`);
  return url && /^https?:$/.test(url.protocol) && /^[\w.-]+$|^\[/.test(url.hostname) ? url : null;
}

/**
 * @param {string} address
 * @param {boolean} isPrivate
 * @param {(url: URL, pages: number) => Promise<boolean>} onStart Called within the click. False if access is refused.
 */
export function startView(address, isPrivate, onStart) {
  const url = h("input", {
    name: "url",
    value: address,
    required: true,
    placeholder: "example.com",
    spellcheck: "false",
  });
  const pages = h("input", {
    name: "pages",
    type: "number",
    min: 1,
    max: MOST_PAGES,
    value: DEFAULT_PAGES,
    required: true,
  });
  const problem = h("p", { class: "error", role: "alert" });
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const target = webAddress(url.value.trim());
    problem.textContent = target ? "" : "Give the address of a web site, such as example.com.";
    if (target && !(await onStart(target, pages.valueAsNumber))) {
      problem.textContent = `Nothing was read, since the browser was not given access to ${target.hostname}.`;
    }
  };
  const promises = [
    "It starts with the sustainability and about pages, and follows robots.txt.",
    "It stays on this one site and sends no cookies.",
    isPrivate ? "Nothing is kept, as this is a private window." : "Only pages with green claims go into your history.",
  ];
  return h(
    "form",
    { class: "step card stack", onsubmit },
    h("h1", {}, "Check a whole site"),
    h("p", { class: "muted" }, "See which green criteria a brand says it meets, and how it words its claims."),
    h("div", { class: "fields" }, h("label", {}, "Address", url), h("label", {}, "Pages", pages)),
    h(
      "ul",
      { class: "promises" },
      promises.map((text) => h("li", {}, icon("yes"), text)),
    ),
    problem,
    h("div", { class: "row" }, h("button", { class: "primary" }, "Check this site")),
  );
}

/**
 * @param {string} site
 * @param {() => void} onStop
 */
export function progressView(site, onStop) {
  const bar = h("progress", { "aria-label": "Pages read" });
  const tally = h("p", { role: "status" }, "Starting");
  const current = h("p", { class: "current small muted" });
  const question = h("div", { hidden: true });
  const stop = h("button", { onclick: onStop }, "Stop");
  const element = h(
    "section",
    { class: "step card stack" },
    h("h1", {}, `Reading ${site}`),
    bar,
    h("div", { class: "standing" }, h("div", {}, tally, current), stop),
    question,
  );
  return {
    element,
    /** @param {Progress} progress */
    show({ pages_read, pages_wanted, missed, requests, wait }) {
      Object.assign(bar, { max: pages_wanted, value: pages_read });
      fill(tally, `${pages_read} of up to ${count(pages_wanted, "page")} read`, missed > 0 && `, ${missed} not read`);
      fill(current, wait > 0 && `The site asks for ${wait} s between pages. `, pathOf(requests[0].url));
    },
    /**
     * Resolves once the user has answered, or has stopped the check.
     *
     * @param {string} host
     * @param {() => Promise<unknown>} allow
     */
    ask(host, allow) {
      return new Promise((resolve) => {
        const button = h("button", { class: "primary small", onclick: () => resolve(allow()) }, `Allow ${host}`);
        fill(question, notice(h("p", {}, `The site goes on at ${host}.`), button)).hidden = false;
        stop.addEventListener("click", resolve);
      }).finally(() => {
        question.hidden = true;
      });
    },
  };
}

/**
 * An address within its site, as people read it.
 *
 * @param {string} url
 */
export function pathOf(url) {
  const path = url.replace(/^https?:\/\/[^/]*/, "");
  try {
    return decodeURI(path);
  } catch {
    return path;
  }
}
