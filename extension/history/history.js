/** The history page: look up what was read. */

import { fill, h } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { problemView, reporting, stateView } from "../common/problems.js";
import { count } from "../common/words.js";
import { getSites, getUsage, indexMore, lookUp } from "./api.js";
import { confirmDeletion } from "./deleting.js";
import { entryList } from "./entries.js";
import { recordUrl } from "./links.js";
import { period, showPage, titleOf } from "./parts.js";
import { currentSearch, isFiltered, searchForm } from "./search-form.js";
import { dataCard, sitesCard, usageNotices } from "./sidebar.js";

/** @import { Entry } from "./api.js" */

const form = searchForm(() => search());
const notices = h("div", { class: "offers" });
const status = h("p", { class: "small muted", role: "status" });
const results = h("div", { class: "results stack" });
const sidebar = h("aside", { class: "stack" });
const tray = h("div", { class: "tray", hidden: true });

/** @type {Entry | null} The first of two to compare. It is kept while the user searches for the second. */
let picked = null;
let searching = new AbortController();

/** @param {Entry | null} entry */
function pick(entry) {
  if (entry && picked && entry.id !== picked.id) {
    location.assign(recordUrl("compare", { before: picked.id, after: entry.id, order: "auto" }));
    return;
  }
  picked = picked ? null : entry;
  for (const button of results.querySelectorAll("[data-pick]")) {
    button.ariaPressed = String(button.getAttribute("data-pick") === picked?.id);
  }
  tray.hidden = !picked;
  const words =
    picked && h("span", { class: "clip" }, "Choose a document to compare with ", h("strong", {}, titleOf(picked)));
  fill(tray, words, h("button", { class: "small cancel", onclick: () => pick(null) }, "Cancel"));
}

const actions = {
  pick,
  /** @param {Entry} entry */
  isPicked: (entry) => entry.id === picked?.id,
  /** @param {Entry} entry */
  async remove(entry) {
    const which = entry.versions > 1 ? `version ${entry.version} of ` : "";
    if (!(await confirmDeletion(`Delete ${which}“${titleOf(entry)}”?`, () => ({ id: entry.id })))) return;
    if (entry.id === picked?.id) pick(null);
    await reporting(refresh)();
  },
};

function nothingFound() {
  const { q, by } = currentSearch();
  if (!q.trim() && !isFiltered()) {
    const words = "Pages and reports that you check are saved here, on this computer only.";
    return stateView(
      "history",
      "Nothing here yet",
      words,
      h("a", { class: "button", href: pageUrl("report") }, "Check a report"),
    );
  }
  const other = q.trim() && by === "words";
  return stateView(
    "checkable",
    "Nothing matches",
    "History keeps all of a PDF, and of a page the claims and the sentences around them.",
    other && h("button", { onclick: () => form.update({ by: "meaning" }) }, "Search by meaning"),
  );
}

/** @param {Entry[]} [shown] The results so far, when the user asks for more. */
async function search(shown = []) {
  searching.abort();
  searching = new AbortController();
  const { signal } = searching;
  const asked = currentSearch();
  const query = { ...asked, ...period(asked.since, asked.until), offset: shown.length };
  results.ariaBusy = "true";
  try {
    let found = await lookUp(query, signal);
    for (let left = found.unindexed; left && !signal.aborted; ) {
      fill(status, `Indexing ${count(left, "document")} for the new model…`);
      left = (await indexMore()).unindexed;
      if (!left) found = await lookUp(query, signal);
    }
    signal.throwIfAborted();
    const entries = [...shown, ...found.entries];
    const more =
      entries.length < found.total && h("button", { class: "more", onclick: () => search(entries) }, "Show more");
    const narrowed = asked.q.trim() || isFiltered();
    fill(status, narrowed && found.total > 0 && `${count(found.total, "document")} found`);
    fill(results, entries.length ? entryList(entries, actions, { byDay: !asked.q.trim() }) : nothingFound(), more);
  } catch (error) {
    if (signal.aborted) return;
    fill(status);
    fill(results, problemView(error, { retry: search }));
  }
  results.ariaBusy = "false";
}

async function refresh() {
  const [usage, sites] = await Promise.all([getUsage(), getSites(), search()]);
  form.setSites(sites.map(({ site }) => site));
  fill(notices, usageNotices(usage, refresh));
  fill(sidebar, sitesCard(sites), dataCard(usage, sites, refresh));
}

await showPage(async () => {
  await refresh();
  const main = h("div", { class: "stack" }, form.element, notices, status, results);
  const about = h("p", { class: "muted" }, "What you have checked. A risk score rates wording, not truth.");
  return [h("h1", {}, "History"), about, h("div", { class: "columns" }, main, sidebar), tray];
});
form.element.querySelector("input")?.focus();
