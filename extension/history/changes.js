/** What was added, dropped or reworded since last time: a card for the panel and for a saved document. */

import { h } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { count, dateWords, VERDICTS } from "../common/words.js";
import { getChanges } from "./api.js";
import { wordDiff } from "./diff.js";
import { recordUrl } from "./links.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Changes, Quote, Rewording } from "./api.js" */

const STYLES = new URL("changes.css", import.meta.url).href;

/**
 * @param {Quote} quote
 * @param {Child} [content]
 */
const savedLink = (quote, content = quote.text) =>
  h("a", { href: pageUrl("report", { id: quote.document, claim: String(quote.index) }), target: "_blank" }, content);

/** @param {Rewording} pair */
function rewording({ before, after }) {
  const [was, now] = wordDiff(before.text, after.text);
  const removed = was.map(({ text, changed }) => (changed ? h("del", {}, text) : text));
  const inserted = now.map(({ text, changed }) => (changed ? h("ins", {}, text) : text));
  return [h("p", { class: "muted" }, savedLink(before, removed)), h("p", {}, savedLink(after, inserted))];
}

/** @param {Rewording} pair */
function rejudging({ before, after }) {
  const [was, now] = [before, after].map(({ verdict }) => VERDICTS[verdict ?? "unsupported"].name.toLowerCase());
  return [h("p", {}, savedLink(after)), h("p", { class: "small muted" }, `Was ${was}, now ${now}.`)];
}

/** @param {Changes} changes */
function groups({ added, dropped, reworded, rejudged, unseen }) {
  /** @param {Quote} quote */
  const quoted = (quote) => [savedLink(quote)];
  const doubt = "These may be further down, in a closed section, or gone.";
  return [
    { kind: "dropped", name: "dropped", items: dropped.map(quoted) },
    { kind: "reworded", name: "reworded", items: reworded.map(rewording) },
    { kind: "added", name: "added", items: added.map(quoted) },
    { kind: "rejudged", name: "with other support", items: rejudged.map(rejudging) },
    { kind: "unseen", name: "not seen this time", items: unseen.map(quoted), note: doubt },
  ].filter(({ items }) => items.length);
}

/**
 * @param {string} reportId Of a visit, or of a document in history.
 * @param {{ open?: boolean }} [options] Show the claims from the start.
 * @returns {Promise<HTMLElement | null>} Null for a first check, and for one that was not saved.
 */
export async function renderChanges(reportId, { open = false } = {}) {
  const changes = await getChanges(reportId);
  if (!changes.since) return null;
  if (!document.querySelector(`link[href="${STYLES}"]`)) {
    document.head.append(h("link", { rel: "stylesheet", href: STYLES }));
  }
  const since = dateWords(changes.since);
  const found = groups(changes);
  if (!found.length) return h("p", { class: "changes small muted" }, `No claim has changed since ${since}.`);

  const tally = found.map(({ kind, name, items }) => h("span", { class: `tag ${kind}` }, `${items.length} ${name}`));
  const lists = found.map(({ kind, name, items, note }) =>
    h(
      "section",
      { class: kind },
      h("h3", { class: "eyebrow" }, `${count(items.length, "claim")} ${name}`),
      note && h("p", { class: "small muted" }, note),
      h(
        "ul",
        {},
        items.map((item) => h("li", {}, item)),
      ),
    ),
  );
  const compare = changes.previous && recordUrl("compare", { before: changes.previous, after: reportId });
  return h(
    "details",
    { class: "changes card", open },
    h("summary", {}, h("strong", {}, `Since ${since}`), tally),
    lists,
    changes.other_model && h("p", { class: "small muted" }, "Another model or other rules scored the earlier version."),
    compare && h("a", { class: "small", href: compare, target: "_blank" }, "Compare scores and pledges"),
  );
}
