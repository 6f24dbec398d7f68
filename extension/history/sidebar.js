/** Beside the results: the sites that were read, and the user's hold on their data. */

import { call, download, fetchBlob } from "../common/client.js";
import { fill, h, toast } from "../common/dom.js";
import { notice, reporting } from "../common/problems.js";
import { getRegion } from "../common/settings.js";
import { count } from "../common/words.js";
import { historyPath, setPaused } from "./api.js";
import { chooseDeletion } from "./deleting.js";
import { recordUrl } from "./links.js";

/** @import { Entry, SiteSummary, Usage } from "./api.js" */
/** @typedef {() => Promise<unknown>} Refresh */

const RECENT_SITES = 8;
const POLL_MS = 500;

/** @param {number} bytes */
const sizeWords = (bytes) => (bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

/**
 * A button that is disabled while its work runs, and shows a failure.
 *
 * @param {string} text
 * @param {(button: HTMLButtonElement) => unknown} work
 * @param {string} [style]
 */
function action(text, work, style = "quiet") {
  const button = h("button", { class: style }, text);
  button.addEventListener("click", async () => {
    button.disabled = true;
    await reporting(() => work(button))();
    fill(button, text).disabled = false;
  });
  return button;
}

/** @param {SiteSummary[]} sites */
export function sitesCard(sites) {
  const links = sites
    .slice(0, RECENT_SITES)
    .map(({ site, pages }) =>
      h(
        "a",
        { class: "button quiet spread", href: recordUrl("over-time", { site }) },
        h("span", { class: "clip" }, site),
        h("span", { class: "small muted" }, count(pages, "page")),
      ),
    );
  return sites.length > 0 && h("section", { class: "card menu" }, h("h2", { class: "eyebrow" }, "Recent sites"), links);
}

/** @param {Refresh} refresh */
function importButton(refresh) {
  const restore = reporting(async () => {
    const [body] = picker.files ?? [];
    picker.value = "";
    toast("Importing…");
    const { added, already_there } = await call("POST", historyPath("import"), { body });
    toast(`Imported ${count(added, "document")}${already_there ? `; ${already_there} already there` : ""}`);
    await refresh();
  });
  const picker = h("input", { type: "file", accept: ".zip", hidden: true, onchange: restore });
  return [action("Import history…", () => picker.click()), picker];
}

/**
 * @param {Usage} usage
 * @param {SiteSummary[]} sites
 * @param {Refresh} refresh
 */
export function dataCard(usage, sites, refresh) {
  const facts = [
    [usage.documents.toLocaleString("en"), usage.documents === 1 ? "document" : "documents"],
    [sizeWords(usage.bytes), "on this computer"],
  ].map(([value, name]) => h("p", {}, h("strong", {}, value), h("span", { class: "small muted" }, name)));
  const onchange = reporting(() => setPaused(!usage.paused).finally(refresh));
  const saving = h("input", { type: "checkbox", role: "switch", checked: !usage.paused, onchange });
  const names = sites.map(({ site }) => site).sort();
  return h(
    "section",
    { class: "card menu" },
    h("h2", { class: "eyebrow" }, "Your data"),
    h("div", { class: "facts" }, facts),
    h("label", { class: "row spread" }, "Save what I check", saving),
    h("hr"),
    action("Export all history", () => download(historyPath("export"), "greenlens-history.zip")),
    importButton(refresh),
    action("Export SDG graph", () => download(historyPath("graph"), "greenlens-sdg-graph.zip")),
    usage.reviews > 0 &&
      action("Export corrections", () => download(historyPath("corrections"), "greenlens-corrections.jsonl")),
    h("hr"),
    action("Delete history…", async () => (await chooseDeletion(names)) && refresh(), "quiet danger"),
  );
}

/** @param {Entry} entry */
async function scoreAgain({ id, title, url }) {
  const body = await fetchBlob(historyPath("documents", id, "pdf"));
  const query = { name: title, url, again: true, region: await getRegion() };
  let job = await call("POST", "/v1/jobs", { body, query });
  while (job.state === "queued" || job.state === "running") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await call("GET", `/v1/jobs/${job.id}`);
  }
  if (job.error) toast(`${title}: ${job.error.message}`);
}

/**
 * @param {Usage} usage
 * @param {Refresh} refresh
 */
export function usageNotices({ paused, outdated }, refresh) {
  /** @param {HTMLButtonElement} button */
  async function rescore(button) {
    for (const [place, entry] of outdated.entries()) {
      fill(button, `Scoring ${place + 1} of ${outdated.length}…`);
      await scoreAgain(entry);
    }
    await refresh();
  }
  /** @type {(words: string, button: HTMLElement) => HTMLElement} */
  const offer = (words, button) => notice(h("span", {}, words), button);
  if (paused) {
    const resume = action("Resume", () => setPaused(false).then(refresh), "small");
    return offer("History is paused. What you check now is not saved.", resume);
  }
  const words = `Another model or other rules scored ${count(outdated.length, "PDF")}. The saved results stay either way.`;
  return outdated.length > 0 && offer(words, action("Score again", rescore, "small"));
}
