/** One sortable table of reports, in which company and year can be corrected. */

import { asProblem } from "../common/client.js";
import { fill, h, icon, toast } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { SHADES } from "../common/words.js";
import { setIdentity } from "./api.js";
import { figure, glyph, glyphButton } from "./controls.js";
import { passwordForm, wantsPassword } from "./intake.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Entry, Queue } from "./queue.js" */
/** @import { BatchRow } from "./types.js" */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: BatchRow) => string | number | null} value What it sorts by.
 * @property {(row: BatchRow, entry: Entry) => Child} [cell] What it shows, if that is more than the number.
 * @property {boolean} [isText]
 */

const SHADE_ORDER = Object.keys(SHADES);

/** @param {BatchRow} row */
const noFigure = (row) => h("span", { class: "muted small" }, row.is_esg ? "too few" : "not given");

/**
 * @param {BatchRow} row
 * @param {number | null} value
 */
const share = (row, value) => (value === null ? noFigure(row) : `${figure(value)}%`);

/**
 * @param {BatchRow} row
 * @param {Entry} entry
 */
const titleCell = (row, { id, saved }) => [
  h("a", { href: pageUrl("report", { id: String(id) }), target: "_blank", title: row.title }, row.title),
  !row.is_esg && row.claims_per_1000 !== null && h("span", { class: "tag" }, "Not an ESG report"),
  !saved && h("span", { class: "tag" }, "Not saved"),
];

/**
 * @param {"company" | "year"} field
 * @returns {NonNullable<Column["cell"]>}
 */
const editable = (field) => (row, entry) => {
  const onchange = async () => {
    if (!input.reportValidity()) return;
    const before = row[field];
    const text = input.value.trim() || null;
    Object.assign(row, { [field]: field === "year" && text ? Number(text) : text });
    try {
      await setIdentity(String(entry.id), { company: row.company, year: row.year });
      toast("Saved");
    } catch (error) {
      Object.assign(row, { [field]: before });
      input.value = String(before ?? "");
      toast(`Not saved. ${asProblem(error).message}`);
    }
  };
  const rule =
    field === "year" ? { pattern: "(19|20)\\d\\d", inputmode: "numeric", title: "A year" } : { maxlength: 200 };
  const label = `${field === "year" ? "Year" : "Company"} of ${row.title}`;
  const input = h("input", {
    name: field,
    value: row[field],
    placeholder: "Add",
    "aria-label": label,
    onchange,
    ...rule,
  });
  return input;
};

/** @param {BatchRow} row */
function riskCell({ greenwashing_risk: risk, few_claims: few, unread }) {
  if (risk === null) return h("span", { class: "muted small" }, unread.length ? "no score" : "no claims");
  return [few && h("span", { class: "muted small" }, "few claims "), h("strong", {}, risk)];
}

/** @param {BatchRow} row */
function shadeCell(row) {
  if (!row.shade) return noFigure(row);
  const dot = h("span", { class: "dot" });
  dot.style.background = `var(--${row.shade})`;
  return [dot, SHADES[row.shade].name];
}

/** @param {BatchRow} row */
function unreadCell({ unread, unread_pages: pages }) {
  if (!unread.length) return h("span", { class: "muted" }, "0");
  return h("strong", { class: "unread", title: unread.join(" ") }, icon("info"), pages.length || "some text");
}

/** @type {Column[]} */
const COLUMNS = [
  { name: "Report", value: (row) => row.title, cell: titleCell, isText: true },
  { name: "Company", value: (row) => row.company, cell: editable("company"), isText: true },
  { name: "Year", value: (row) => row.year, cell: editable("year") },
  { name: "Greenwashing risk", value: (row) => row.greenwashing_risk, cell: riskCell },
  { name: "Claims", value: (row) => (row.sentences_read ? row.claims : null) },
  { name: "Flagged", value: (row) => (row.sentences_read ? row.flagged : null) },
  { name: "Claims per 1,000", value: (row) => row.claims_per_1000 },
  { name: "Cheap talk", value: (row) => row.cheap_talk, cell: (row) => share(row, row.cheap_talk) },
  { name: "Opportunity", value: (row) => row.opportunity_share, cell: (row) => share(row, row.opportunity_share) },
  {
    name: "Shade (estimate)",
    value: (row) => (row.shade ? SHADE_ORDER.indexOf(row.shade) : null),
    cell: shadeCell,
    isText: true,
  },
  { name: "Pages", value: (row) => row.page_count },
  { name: "Pages not read", value: (row) => row.unread_pages.length, cell: unreadCell },
];

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {string | number | null | undefined} a
 * @param {string | number | null | undefined} b
 * @param {number} direction What has no value comes last in both.
 */
function compare(a, b, direction) {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return direction * (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));
}

/** @param {Entry} entry */
function progressWords({ id, job }) {
  if (!id) return "Sending";
  if (job?.state === "queued") return "Waiting";
  if (job?.state !== "running") return "Loading";
  return job.page_count ? `Read ${figure(job.pages_done)} of ${figure(job.page_count)} pages` : "Reading";
}

export class BatchTable {
  #body = h("tbody");
  #heads = COLUMNS.map((column) => {
    const button = h("button", { class: "bare", onclick: () => this.#sortBy(column) }, column.name, glyph("down"));
    return h("th", { scope: "col", class: column.isText ? null : "number" }, button);
  });
  element = h(
    "div",
    { class: "card batch" },
    h("table", {}, h("thead", {}, h("tr", {}, this.#heads, h("td"))), this.#body),
  );
  /** @type {{ column: Column, direction: number } | null} */
  #order = null;
  /** @type {WeakMap<Entry, { look: unknown, tr: HTMLElement }>} */
  #drawn = new WeakMap();

  /** @param {Queue} queue */
  constructor(queue) {
    this.queue = queue;
  }

  get sorted() {
    if (!this.#order) return this.queue.entries;
    const { column, direction } = this.#order;
    const value = (/** @type {Entry} */ { row }) => row && column.value(row);
    return this.queue.entries.toSorted((a, b) => compare(value(a), value(b), direction));
  }

  /** @param {Column} column */
  #sortBy(column) {
    const direction = this.#order?.column === column ? -this.#order.direction : column.isText ? 1 : -1;
    this.#order = { column, direction };
    for (const [at, head] of this.#heads.entries()) {
      head.ariaSort = COLUMNS[at] === column ? (direction > 0 ? "ascending" : "descending") : null;
    }
    this.draw();
  }

  /** The row that holds the focus is never moved: the others move round it, and typing goes on. */
  draw() {
    const rows = this.sorted.map((entry) => this.#rowFor(entry));
    const held = rows.findIndex((tr) => tr.contains(document.activeElement));
    if (rows.length === this.#body.rows.length && rows.every((tr, at) => tr === this.#body.rows[at])) return;
    if (held < 0) return void fill(this.#body, rows);
    for (const tr of [...this.#body.rows]) if (tr !== rows[held]) tr.remove();
    rows[held].before(...rows.slice(0, held));
    rows[held].after(...rows.slice(held + 1));
  }

  /** @param {Entry} entry */
  #rowFor(entry) {
    const look = entry.row ?? entry.problem ?? "pending";
    let drawn = this.#drawn.get(entry);
    if (drawn?.look !== look) {
      const label = `${look === "pending" ? "Cancel" : "Remove"} ${entry.row?.title ?? entry.name ?? "this report"}`;
      const remove = glyphButton("close", label, () => this.queue.remove([entry]));
      const cells = entry.row ? this.#figures(entry.row, entry) : this.#status(entry);
      drawn = { look, tr: h("tr", { class: entry.row ? "scored" : null }, cells, h("td", {}, remove)) };
      this.#drawn.set(entry, drawn);
    }
    drawn.tr.querySelector(".progress-words")?.replaceChildren(progressWords(entry));
    const bar = drawn.tr.querySelector("progress");
    if (bar) bar.value = (entry.job?.pages_done ?? 0) / (entry.job?.page_count || 1);
    return drawn.tr;
  }

  /**
   * @param {BatchRow} row
   * @param {Entry} entry
   */
  #figures(row, entry) {
    return COLUMNS.map(({ value, cell, isText }) => {
      const content = cell?.(row, entry) ?? (value(row) === null ? noFigure(row) : figure(Number(value(row))));
      return h("td", { class: isText ? null : "number" }, content);
    });
  }

  /** @param {Entry} entry */
  #status(entry) {
    const { name = "Saved report", problem, upload } = entry;
    /** @type {Child} */
    let content = [h("progress", { "aria-label": name }), h("span", { class: "muted small progress-words" })];
    if (problem && wantsPassword(problem)) {
      const unlock = (/** @type {string} */ password) => this.queue.unlock(entry, password);
      content = upload
        ? ["This PDF needs a password.", passwordForm(name, problem.code === "password-wrong", unlock)]
        : "This PDF needs a password. Add it again to type it.";
    } else if (problem) content = h("span", { class: "error" }, `Not scored. ${problem.message}`);
    return [
      h("td", { title: name }, h("span", { class: "file-name" }, name)),
      h("td", { colspan: COLUMNS.length - 1 }, h("div", { class: "row status" }, content)),
    ];
  }
}
