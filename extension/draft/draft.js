/** Checks copy as it is typed. A draft is kept nowhere unless the user saves it. */

import { asProblem, call, endVisit, reportPath, startVisit, updateVisit } from "../common/client.js";
import { fill, h, toast } from "../common/dom.js";
import { unitsIn } from "../common/offsets.js";
import { mountHeader, openPage } from "../common/page.js";
import { problemView, reporting, stateView } from "../common/problems.js";
import { Result } from "../common/result.js";
import { isMarked, verdictOf } from "../common/words.js";

/** @import { Sentence, Visit } from "../common/protocol.js" */
/** @typedef {{ text: string, at: number }} Paragraph */

const PAUSE = 250; // milliseconds without a keystroke
const isPrivate = new URLSearchParams(location.search).has("private") || chrome.extension.inIncognitoContext;

const field = h("textarea", {
  "aria-label": "Your draft",
  placeholder: "Paste or type your copy here.",
  spellcheck: "false",
});
const behind = h("div", { "aria-hidden": true });
const side = h("div");
const result = new Result({ onSelect: selectClaim, onReviewed: isPrivate ? null : () => check() });

/** @type {Visit | null} */
let visit = null;
/** @type {Paragraph[]} What the daemon holds. A paragraph's id is its place here. */
let sent = [];
let queue = Promise.resolve();
let timer = 0;

/** @returns {Paragraph[]} */
const paragraphs = () =>
  Array.from(field.value.matchAll(/.+(?:\n.+)*/g), (found) => ({
    text: found[0].replaceAll("\n", "\u2028"),
    at: found.index,
  }));

/** @param {Paragraph[]} now */
async function send(now) {
  const all = now.map(({ text }, id) => ({ id, position: id, runs: [{ text }] }));
  const update = { title: "Draft", complete: true };
  if (visit) {
    const blocks = all.filter(({ id }) => sent[id]?.text !== now[id].text);
    try {
      return await updateVisit(visit.id, { ...update, blocks, removed: [...sent.keys()].slice(now.length) });
    } catch (error) {
      if (asProblem(error).code !== "not-found") throw error;
    }
  }
  return startVisit({ ...update, kind: "draft", private: isPrivate, blocks: all });
}

function check() {
  queue = queue.then(async () => {
    const now = paragraphs();
    try {
      visit = await send(now);
      sent = now;
      result.show(visit);
      if (!now.length) fill(side, stateView("draft", "Nothing to check yet", "Findings appear here as you type."));
      else if (!result.element.isConnected) fill(side, result.element);
    } catch (error) {
      visit = null;
      fill(side, problemView(error, { retry: check }));
    }
    paint();
  });
  return queue;
}

/**
 * Where a claim stands in the field, if its paragraph has not been edited since.
 *
 * @param {Sentence} claim
 * @param {Paragraph[]} now
 */
function spanOf({ block, start, end }, now) {
  const { text, at } = now[block] ?? {};
  return text === sent[block]?.text ? [start, end].map(unitsIn(text)).map((offset) => at + offset) : null;
}

function paint() {
  const [parts, now] = [/** @type {(string | Node)[]} */ ([]), paragraphs()];
  let done = 0;
  for (const claim of visit?.report.sentences.filter(isMarked) ?? []) {
    const [start, end] = spanOf(claim, now) ?? [done, done];
    if (start === end) continue;
    parts.push(field.value.slice(done, start), h("mark", { class: verdictOf(claim) }, field.value.slice(start, end)));
    done = end;
  }
  fill(behind, parts, `${field.value.slice(done)}\n`);
}

/** @param {Sentence} claim */
function selectClaim(claim) {
  const [start, end] = spanOf(claim, paragraphs()) ?? [0, 0];
  field.focus();
  field.setSelectionRange(start, end);
}

async function save() {
  if (visit) await call("POST", reportPath(visit.id, "/save"));
  toast("Saved to history");
}

field.addEventListener("input", () => {
  paint();
  clearTimeout(timer);
  timer = window.setTimeout(check, PAUSE);
});
addEventListener("pagehide", () => visit && endVisit(visit.id));

if (!isPrivate) {
  mountHeader("draft");
  const exports = () => visit && openPage("report", { id: visit.id });
  const buttons = [
    h("button", { class: "small", onclick: reporting(save) }, "Save to history"),
    h("button", { class: "small", onclick: exports }, "Scorecard and exports"),
  ];
  fill(result.extra, h("div", { class: "row" }, buttons));
}
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  h("h1", {}, "Check a draft"),
  h("p", { class: "muted" }, "It is kept nowhere unless you save it."),
  h("div", { class: "columns" }, h("div", { class: "editor" }, behind, field), side),
);
const { draft = "" } = await chrome.storage.session.get("draft");
await chrome.storage.session.remove("draft");
field.value ||= String(draft);
field.focus();
check();
