/** Search results. */

import { verdictBadge } from "../common/claim-card.js";
import { h } from "../common/dom.js";
import { unitsIn } from "../common/offsets.js";
import { pageUrl } from "../common/page.js";
import { recordUrl } from "./links.js";
import { claimWords, entryTags, riskMeter, timeWords, titleOf } from "./parts.js";

/** @import { Entry, Hit } from "./api.js" */
/** @typedef {{ isPicked: (entry: Entry) => boolean, pick: (entry: Entry) => void, remove: (entry: Entry) => void }} Actions */

/** @param {Hit} hit */
function markedText({ text, marks }) {
  const units = unitsIn(text);
  const edges = [0, ...marks.flat().map(units), text.length];
  const parts = edges.slice(1).map((end, place) => text.slice(edges[place], end));
  return parts.map((part, place) => (place % 2 ? h("mark", {}, part) : part));
}

/**
 * @param {Entry} entry
 * @param {Hit} hit
 */
const hitView = (entry, hit) =>
  h(
    "a",
    { class: "hit", href: pageUrl("report", { id: entry.id, claim: String(hit.index) }) },
    h("span", { class: "sentence" }, markedText(hit)),
    hit.page && h("span", { class: "small muted" }, `p. ${hit.page}`),
    hit.verdict && verdictBadge(hit.verdict),
  );

/**
 * @param {Entry} entry
 * @param {Actions} actions
 */
function entryView(entry, { isPicked, pick, remove }) {
  const title = titleOf(entry);
  const site =
    entry.site && h("a", { href: recordUrl("over-time", { site: entry.site }), title: entry.url }, entry.site);
  const file = entry.url?.startsWith("file:") && h("span", { title: entry.url }, "File");
  const facts = [site || file, h("span", {}, timeWords(entry.last_read_at)), h("span", {}, claimWords(entry))];
  const compare = { "aria-pressed": isPicked(entry), "data-pick": entry.id, onclick: () => pick(entry) };
  return h(
    "li",
    { class: "entry" },
    h(
      "div",
      { class: "about" },
      h("h3", {}, h("a", { href: pageUrl("report", { id: entry.id }) }, title), entryTags(entry)),
      h("p", { class: "dotted small muted" }, facts),
    ),
    h(
      "div",
      { class: "actions", role: "group", "aria-label": title },
      h("a", { class: "button quiet small", href: recordUrl("document", { id: entry.id }) }, "Details"),
      h("button", { class: "quiet small", ...compare }, "Compare"),
      h("button", { class: "quiet small", onclick: () => remove(entry) }, "Delete"),
    ),
    riskMeter(entry.greenwashing_risk),
    entry.hits.length > 0 &&
      h(
        "div",
        { class: "hits" },
        entry.hits.map((hit) => hitView(entry, hit)),
      ),
  );
}

/** @param {Entry} entry */
function dayOf({ last_read_at }) {
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  const [day, ...near] = [new Date(last_read_at), new Date(), yesterday].map((date) =>
    date.toLocaleDateString("en-GB", { dateStyle: "full" }),
  );
  return ["Today", "Yesterday"][near.indexOf(day)] ?? day;
}

/**
 * @param {Entry[]} entries
 * @param {Actions} actions
 * @param {{ byDay: boolean }} options Ranked results are not in order of time, so they get no day headings.
 */
export function entryList(entries, actions, { byDay }) {
  return Array.from(Map.groupBy(entries, byDay ? dayOf : () => ""), ([day, group]) =>
    h(
      "section",
      { class: "day" },
      day && h("h2", { class: "eyebrow" }, day),
      h(
        "ul",
        { class: "entries card flush" },
        group.map((entry) => entryView(entry, actions)),
      ),
    ),
  );
}
