/** The pane beside the document: its tabs, and the list that opens over them when a number is clicked. */

import { fill, h } from "../common/dom.js";
import { pledgeTimeline } from "../common/pledges.js";
import { notice } from "../common/problems.js";
import { count } from "../common/words.js";
import { ClaimsPanel } from "./claims-panel.js";
import { arrowKeys, glyph } from "./controls.js";
import { EvidencePanel } from "./evidence-panel.js";
import { goalsPanel } from "./goals-panel.js";
import { scorecardOf, scorecardView } from "./scorecard.js";
import { SentenceList } from "./sentence-list.js";

/** @import { Report, Sentence } from "../common/protocol.js" */
/** @import { Workspace } from "./workspace.js" */

const TABS = { scorecard: "Scorecard", claims: "Claims", pledges: "Pledges", goals: "SDGs", evidence: "Evidence" };
/** @typedef {keyof typeof TABS} TabName */
const TAB_NAMES = /** @type {TabName[]} */ (Object.keys(TABS));

export class Side {
  /** @type {TabName} */
  #current = "claims";
  #hasBeenUsed = false;
  #tabs = TAB_NAMES.map((name) => {
    const attributes = { role: "tab", id: `${name}-tab`, "aria-controls": name, disabled: name !== "claims" };
    return h("button", { ...attributes, onclick: () => this.open(name) }, TABS[name]);
  });
  #panels = /** @type {Record<string, HTMLElement>} */ (
    Object.fromEntries(
      TAB_NAMES.map((id) => [id, h("div", { class: "panel", id, role: "tabpanel", "aria-labelledby": `${id}-tab` })]),
    )
  );
  #drilled = h("div", { class: "panel drilled", role: "region", hidden: true });
  #provisional = notice("Still reading. A verdict can change when support turns up on a later page.");
  /** @type {{ list: SentenceList, opener: Element | null } | null} */
  #drill = null;
  /** @type {EvidencePanel | null} */
  #evidence = null;
  /** @type {Map<TabName, () => unknown>} Panels to build when they are next opened. */
  #stale = new Map();

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.claims = new ClaimsPanel(workspace);
    fill(this.#panels.claims, this.#provisional, this.claims.element);
    this.element = h(
      "aside",
      { class: "side", "aria-label": "Results" },
      arrowKeys(h("div", { class: "tabs", role: "tablist" }, this.#tabs)),
      h("div", { class: "panels" }, Object.values(this.#panels), this.#drilled),
    );
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      this.element.addEventListener(type, () => (this.#hasBeenUsed = true), { passive: true });
    }
    this.#drilled.addEventListener("keydown", ({ key }) => key === "Escape" && this.#back());
    this.open("claims");
  }

  /** @param {TabName} name */
  open(name) {
    this.#current = name;
    this.#drill = null;
    this.#drilled.hidden = true;
    this.#stale.get(name)?.();
    this.#stale.delete(name);
    for (const [at, other] of TAB_NAMES.entries()) {
      this.#tabs[at].ariaSelected = String(other === name);
      this.#tabs[at].tabIndex = other === name ? 0 : -1;
      // Panels lie on top of each other and are never removed, so each keeps its scroll position.
      this.#panels[other].inert = other !== name;
    }
    this.redraw();
  }

  /**
   * @param {string} title
   * @param {number[]} indexes
   */
  drill(title, indexes) {
    const list = new SentenceList(this.workspace).set(indexes);
    this.#drill = { list, opener: document.activeElement };
    const back = h(
      "button",
      { class: "quiet small back", onclick: () => this.#back() },
      glyph("left"),
      TABS[this.#current],
    );
    const total = h("p", { class: "small muted" }, count(indexes.length, "sentence"));
    fill(this.#drilled, h("header", {}, back, h("h2", {}, title), total), list.element);
    this.#drilled.ariaLabel = title;
    this.#drilled.hidden = false;
    this.#drilled.scrollTop = 0;
    this.#panels[this.#current].inert = true;
    back.focus();
    this.workspace.show(indexes.slice(0, 1));
  }

  #back() {
    const opener = this.#drill?.opener;
    this.open(this.#current);
    if (opener instanceof HTMLElement) opener.focus();
  }

  get #listInView() {
    if (this.#drill) return this.#drill.list;
    if (this.#current === "evidence") return this.#evidence?.list;
    return this.#current === "claims" ? this.claims.list : undefined;
  }

  redraw() {
    this.#listInView?.draw();
  }

  /**
   * Show a sentence's card in the open list, or else among the claims.
   *
   * @param {Sentence} sentence
   */
  reveal({ index, verdict }) {
    this.#hasBeenUsed = true;
    if (this.#listInView?.reveal(index) || !verdict) return;
    this.open("claims");
    if (this.claims.list.reveal(index)) return;
    this.claims.setFilter(null);
    this.claims.list.reveal(index);
  }

  /** @param {Report} report */
  setReport(report) {
    const isFirst = !this.#provisional.hidden;
    this.#provisional.hidden = true;
    for (const tab of this.#tabs) tab.disabled = false;
    this.#drawScorecard(report);
    if (!isFirst) return this.redraw();
    const { workspace } = this;
    this.#stale.set("pledges", () => fill(this.#panels.pledges, this.#pledges(report)));
    this.#stale.set("goals", () => fill(this.#panels.goals, goalsPanel(report, workspace)));
    this.#stale.set("evidence", () => {
      this.#evidence = new EvidencePanel(workspace, scorecardOf(report).types);
      fill(this.#panels.evidence, this.#evidence.element);
    });
    // A reader who has started on the claims is left there.
    if (!this.#hasBeenUsed) this.open("scorecard");
  }

  /**
   * A pledge's subject alone ("Energy") says too little among dozens, so its sentence goes with it.
   *
   * @param {Report} report
   */
  #pledges({ pledges }) {
    const quoted = pledges.map((pledge) => {
      const sentence = this.workspace.sentences.get(pledge.index);
      return sentence ? { ...pledge, what: `${pledge.what}: “${sentence.text}”` } : pledge;
    });
    return pledgeTimeline(quoted, { onSelect: ({ index }) => this.workspace.show([index]) });
  }

  /** @param {Report} report */
  #drawScorecard(report) {
    const panel = this.#panels.scorecard;
    const { scrollTop } = panel;
    const view = scorecardView(report, this.workspace.claims, {
      drill: (title, indexes) => this.drill(title, indexes),
      onVerdict: (verdict) => {
        this.claims.setFilter(verdict);
        this.open("claims");
        this.#tabs[TAB_NAMES.indexOf("claims")].focus();
      },
    });
    fill(panel, view).scrollTop = scrollTop;
  }
}
