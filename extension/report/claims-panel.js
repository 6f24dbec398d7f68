/** The claims in reading order, and the filter that the list and "next claim" share. */

import { fill, h, icon, select } from "../common/dom.js";
import { stateView } from "../common/problems.js";
import { FINDINGS, VERDICT_ORDER, VERDICTS, verdictOf } from "../common/words.js";
import { figure } from "./controls.js";
import { SentenceList } from "./sentence-list.js";

/** @import { Sentence, Verdict } from "../common/protocol.js" */
/** @import { Workspace } from "./workspace.js" */

/** @type {Record<string, [name: string, test: (claim: Sentence) => unknown]>} */
const FILTERS = {
  all: ["Any finding or review", () => true],
  open: ["Not reviewed yet", ({ review }) => !review],
  reviewed: ["Reviewed", ({ review }) => review],
};
for (const [slug, name] of Object.entries(FINDINGS)) {
  FILTERS[slug] = [name, ({ findings }) => findings?.some((finding) => finding.name === slug)];
}

export class ClaimsPanel {
  /** @type {Verdict | null} */
  #verdict = null;
  #filter = "all";
  #chips = VERDICT_ORDER.map((verdict) => {
    const onclick = () => this.setFilter(verdict === this.#verdict ? null : verdict, this.#filter);
    return h("button", { class: `small chip ${verdict}`, title: VERDICTS[verdict].meaning, onclick });
  });
  #select = select(
    "Show claims with",
    Object.entries(FILTERS).map(([slug, [name]]) => [slug, name]),
    this.#filter,
    (filter) => this.setFilter(this.#verdict, filter),
  );
  #filters = h("div", { class: "row filters" }, this.#chips, this.#select);
  #empty = h("div");
  /** @type {Sentence[]} The claims that pass the filter. */
  shown = [];

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.list = new SentenceList(workspace);
    this.element = h("div", { class: "stack" }, this.#filters, this.#empty, this.list.element);
  }

  /**
   * @param {Verdict | null} verdict
   * @param {string} filter
   */
  setFilter(verdict, filter = "all") {
    this.#verdict = verdict;
    this.#filter = this.#select.value = filter;
    this.update({ fromStart: true });
    this.workspace.showPosition();
  }

  update({ fromStart = false } = {}) {
    const { claims } = this.workspace;
    const passing = claims.filter(FILTERS[this.#filter][1]);
    const byVerdict = Map.groupBy(passing, verdictOf);
    for (const [at, verdict] of VERDICT_ORDER.entries()) {
      const total = h("span", { class: "muted" }, figure(byVerdict.get(verdict)?.length ?? 0));
      fill(this.#chips[at], icon(verdict), VERDICTS[verdict].name, total);
      this.#chips[at].ariaPressed = String(verdict === this.#verdict);
    }
    this.shown = this.#verdict ? (byVerdict.get(this.#verdict) ?? []) : passing;
    this.list.set(
      this.shown.map(({ index }) => index),
      { fromStart },
    );
    this.#filters.hidden = claims.length === 0;
    this.#empty.hidden = this.shown.length > 0;
    fill(this.#empty, this.shown.length === 0 && this.#whyEmpty());
  }

  #whyEmpty() {
    const { claims, report } = this.workspace;
    if (claims.length) return stateView("checkable", "No claim fits this filter");
    if (!report) return stateView("checkable", "No claims yet", "They appear here as the pages are read.");
    if (report.unread.length) return stateView("info", "No claims in what was read", "Some of it was not read.");
    return stateView("checkable", "No green claims", "Nothing here says that it is good for the environment.");
  }
}
