/** The strip above a report: what it is, how far the reading has come, and the ways to take it away. */

import { externalLink, fill, h, toast } from "../common/dom.js";
import { reporting } from "../common/problems.js";
import { count, dateWords } from "../common/words.js";
import { exportReport } from "./api.js";
import { figure, glyph } from "./controls.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Report } from "../common/protocol.js" */
/** @import { Job } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

const EXPORTS = [
  { format: "pdf", ending: " (marked).pdf", name: "PDF with highlights", hint: "A copy for any PDF reader" },
  { format: "html", ending: ".html", name: "Report to print or send", hint: "One HTML file" },
  { format: "claims-csv", ending: " (claims).csv", name: "Claims", hint: "CSV, a row for each claim" },
  { format: "csv", ending: " (sentences).csv", name: "Sentences", hint: "CSV, a row for each sentence" },
  { format: "json", ending: ".json", name: "Everything", hint: "JSON" },
];
/** Short enough for any file system, even at four bytes a character. */
const FILENAME_CHARACTERS = 55;

/** @param {string} title */
function fileStem(title) {
  const words = title.replace(/\.(pdf|html?|txt)$/i, "").match(/[\p{L}\p{M}\p{N}-]+/gu) ?? ["report"];
  return [...words.join(" ")].slice(0, FILENAME_CHARACTERS).join("").trim();
}

/**
 * @param {Report} report
 * @param {Workspace} workspace
 */
function exportMenu(report, workspace) {
  const offered = EXPORTS.filter(({ format }) => format !== "pdf" || report.kind === "pdf");
  const items = offered.map(({ format, ending, name, hint }) => {
    const onclick = reporting(async () => {
      menu.hidePopover();
      toast("Preparing the file…");
      const sdg = format === "html" && workspace.hasSdgIndex;
      await exportReport(workspace.id, fileStem(report.title) + ending, { format, sdg });
      toast("Exported");
    });
    return h("button", { name: format, onclick }, name, h("span", { class: "small muted" }, hint));
  });
  const menu = h("div", { class: "menu", id: "exports", popover: "auto" }, items);
  const opener = h("button", { popovertarget: "exports" }, glyph("download"), "Export");
  menu.addEventListener("beforetoggle", () => {
    menu.style.top = `${opener.getBoundingClientRect().bottom + 6}px`;
  });
  return [opener, menu];
}

export class TitleBar {
  #title = h("h1");
  #facts = h("p", { class: "small muted facts" });
  #actions = h("div", { class: "row" });
  #progress = h("progress", { "aria-label": "Pages read" });
  #stage = h("span", { class: "small muted" });
  element = h("header", { class: "title-bar" }, h("div", {}, this.#title, this.#facts), this.#actions);

  /** @param {() => unknown} onCancel */
  constructor(onCancel) {
    const cancel = h("button", { onclick: reporting(onCancel) }, "Cancel");
    fill(this.#actions, h("div", { class: "reading" }, this.#stage, this.#progress), cancel);
  }

  /**
   * @param {string} title
   * @param {string | null} url
   * @param {...(string | false)} facts
   */
  #describe(title, url, ...facts) {
    this.#title.textContent = this.#title.title = title;
    const host = url && URL.parse(url)?.hostname;
    const parts = [host && externalLink(url, host), ...facts].filter(Boolean);
    fill(
      this.#facts,
      parts.map((part) => h("span", {}, part)),
    );
  }

  /** @param {Job} job */
  setJob({ title, name, url, pages_done: done, page_count: total }) {
    if (this.#title.title !== (title || name)) this.#describe(title || name, url, !!total && count(total, "page"));
    Object.assign(this.#progress, { max: total, value: done });
    this.setStage(total && done < total ? `Reading page ${figure(done + 1)} of ${figure(total)}` : "Scoring");
  }

  /** @param {string} words */
  setStage(words) {
    this.#stage.textContent = words;
  }

  /**
   * @param {Report} report
   * @param {Workspace} workspace
   * @param {Child} moreActions
   */
  setReport(report, workspace, moreActions) {
    const unread = new Set(report.unread.flatMap(({ pages }) => pages)).size;
    this.#describe(
      report.title || "Untitled",
      report.url,
      !!report.page_count && count(report.page_count, "page"),
      unread > 0 && `unread text on ${count(unread, "page")}`,
      count(report.sentence_count, "sentence"),
      `Read ${dateWords(report.read_at)}`,
      `${report.region} rules`,
    );
    fill(this.#actions, moreActions, exportMenu(report, workspace));
  }
}
