/** Many reports: the queue's progress above one table. */

import { fill, h } from "../common/dom.js";
import { problemView, reporting, stateView } from "../common/problems.js";
import { CAVEAT, count } from "../common/words.js";
import { exportBatch } from "./api.js";
import { BatchTable } from "./batch-table.js";
import { glyph } from "./controls.js";
import { acceptDrops, dropZone, filePicker } from "./intake.js";
import { isPending, Queue } from "./queue.js";

const FOOTNOTE =
  `Greenwashing risk: ${CAVEAT.toLowerCase()} Company and year are guesses, which you can correct. ` +
  "Open a report to see the sentences behind its figures. Removing one from this table leaves it in history.";

/** @param {Queue} queue */
function summary({ entries, isSending }) {
  const scored = entries.filter(({ row }) => row).length;
  const failed = entries.filter(({ problem }) => problem).length;
  const tally = `${scored} of ${count(entries.length, "file")} scored${failed ? `, ${failed} not scored` : ""}.`;
  if (isSending) return `${tally} Keep this tab open until every file has been sent.`;
  return entries.some(isPending) ? `${tally} The queue goes on if you close this tab.` : tally;
}

/**
 * @param {HTMLElement} stage
 * @param {File[]} [files] To add at once.
 */
export async function showBatch(stage, files = []) {
  document.title = "Many reports · greenlens";
  if (chrome.extension.inIncognitoContext) {
    const words = "The table is built from history, and a private window keeps nothing. Score the files one by one.";
    return fill(stage, stateView("info", "Not in a private window", words));
  }
  const queue = new Queue(draw);
  const table = new BatchTable(queue);
  const add = (/** @type {File[]} */ added) => reporting(() => queue.add(added))();
  const scoredIds = () => table.sorted.flatMap(({ id, row }) => (row && id ? id : []));

  const status = h("p", { class: "muted", role: "status" });
  const trouble = h("div");
  const cancel = h(
    "button",
    { onclick: reporting(() => queue.remove(queue.entries.filter(isPending))) },
    "Cancel the rest",
  );
  const clear = h("button", { onclick: reporting(() => queue.remove(queue.entries)) }, "Clear the table");
  const csv = h("button", { onclick: reporting(() => exportBatch(scoredIds())) }, glyph("download"), "Export CSV");
  const actions = h("div", { class: "row" }, cancel, clear, csv, filePicker("Add files", add));
  const results = h("div", { class: "stack" }, table.element, h("p", { class: "small muted" }, FOOTNOTE));
  const empty = dropZone("Drop PDFs here", "They are scored one after another.", filePicker("Choose files", add));

  function draw() {
    const hasEntries = queue.entries.length > 0;
    const words = hasEntries ? summary(queue) : "Score a stack of reports and compare them in one table.";
    if (status.textContent !== words) fill(status, words);
    if (trouble.dataset.code !== (queue.trouble?.code ?? ""))
      fill(trouble, queue.trouble && problemView(queue.trouble));
    trouble.dataset.code = queue.trouble?.code ?? "";
    empty.hidden = hasEntries;
    results.hidden = actions.hidden = !hasEntries;
    clear.hidden = queue.entries.some(isPending);
    cancel.hidden = !clear.hidden;
    csv.disabled = scoredIds().length === 0;
    table.draw();
  }

  await queue.restore();
  const heading = h("header", { class: "row spread" }, h("div", {}, h("h1", {}, "Many reports"), status), actions);
  fill(stage, h("div", { class: "page broad stack" }, heading, trouble, empty, results));
  acceptDrops(add);
  addEventListener("beforeunload", (event) => queue.isSending && event.preventDefault());
  if (files.length) await add(files);
}
