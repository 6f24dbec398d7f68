/** Pledges on a timeline, each with what it has and lacks of an interim target, a plan and an independent check. */

import { h, icon } from "./dom.js";

/** @import { Pledge } from "./protocol.js" */
/** @typedef {{ onSelect?: (pledge: Pledge) => unknown }} TimelineOptions */

/**
 * @param {boolean} present
 * @param {string} name
 */
const backing = (present, name) =>
  h(
    "li",
    { class: present ? "has" : "muted" },
    icon(present ? "yes" : "no"),
    present ? name : `No ${name.toLowerCase()}`,
  );

/**
 * @param {Pledge} pledge
 * @param {TimelineOptions} options
 */
function pledgeCard(pledge, { onSelect }) {
  const facts = [
    pledge.amount,
    pledge.base_year && `against ${pledge.base_year}`,
    pledge.scopes.length && `scope ${pledge.scopes.join(", ")}`,
  ].filter(Boolean);
  return h(
    "div",
    { class: "pledge card" },
    h("p", {}, onSelect ? h("button", { class: "bare", onclick: () => onSelect(pledge) }, pledge.what) : pledge.what),
    facts.length > 0 && h("p", { class: "facts" }, facts.join(" · ")),
    h(
      "ul",
      { class: "backing" },
      backing(pledge.interim, "Interim target"),
      backing(pledge.plan, "Plan"),
      backing(pledge.checked, "Independent check"),
    ),
  );
}

/**
 * @param {Pledge[]} pledges
 * @param {TimelineOptions} [options]
 */
export function pledgeTimeline(pledges, options = {}) {
  if (!pledges.length) return h("p", { class: "muted" }, "No pledges were found.");
  const years = [...Map.groupBy(pledges, ({ year }) => year ?? Infinity)].sort(([a], [b]) => a - b);
  const stops = years.map(([year, due]) => {
    const passed = due[0].passed && h("span", { class: "badge flagged" }, icon("history"), "Date has passed");
    const cards = due.map((pledge) => pledgeCard(pledge, options));
    return h("li", {}, h("h3", {}, year === Infinity ? "No date" : year, passed), cards);
  });
  return h("ol", { class: "timeline", "aria-label": "Pledges by their date" }, stops);
}
