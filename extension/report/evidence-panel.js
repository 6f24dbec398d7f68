/** Finding sentences: by what they mean, or ranked within a topic and a sentiment. */

import { fill, h, select } from "../common/dom.js";
import { problemView } from "../common/problems.js";
import { count } from "../common/words.js";
import { getRanking, search } from "./api.js";
import { TONES } from "./charts.js";
import { figure, section } from "./controls.js";
import { SentenceList } from "./sentence-list.js";

/** @import { Hits, Topic } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

const RANKED_AT_MOST = 500;

export class EvidencePanel {
  #status = h("div", { class: "small muted", role: "status" });
  /** @type {Map<number, string>} */
  #notes = new Map();
  #latest = 0;

  /**
   * @param {Workspace} workspace
   * @param {Topic[]} types
   */
  constructor(workspace, types) {
    this.workspace = workspace;
    this.list = new SentenceList(workspace, (index) => this.#notes.get(index) ?? "").set([]);
    this.element = h("div", { class: "stack" }, this.#forms(types), this.#status, this.list.element);
  }

  /** @param {Topic[]} types */
  #forms(types) {
    const words = h("input", { type: "search", required: true, maxlength: 500, "aria-label": "Search by meaning" });
    words.placeholder = "Such as: accidents at work";
    const rank = () => {
      const query = { type: type.value, sentiment: tone.value, limit: RANKED_AT_MOST };
      this.#show(() => getRanking(this.workspace.id, query), "most confident first", "Confidence");
    };
    const type = select(
      "Topic",
      types.map(({ slug, name }) => [slug, name]),
      "environmental",
      rank,
    );
    const tone = select("Sentiment", Object.entries(TONES), "negative", rank);
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#show(() => search(this.workspace.id, words.value), "nearest in meaning first", "Similarity");
    };
    return [
      section("Search by meaning", "", h("form", { class: "ask", onsubmit }, words, h("button", {}, "Search"))),
      section("Rank the evidence", "", h("div", { class: "ask" }, type, tone, h("button", { onclick: rank }, "Rank"))),
    ];
  }

  /**
   * @param {() => Promise<Hits>} find
   * @param {string} order
   * @param {string} measure
   */
  async #show(find, order, measure) {
    const turn = ++this.#latest;
    this.list.set([]);
    fill(this.#status, "Looking…");
    try {
      const { hits, total } = await find();
      if (turn !== this.#latest) return;
      this.#notes = new Map(hits.map(({ index, score }) => [index, `${measure} ${score.toFixed(2)}`]));
      this.list.set([...this.#notes.keys()]);
      const found = `${hits.length < total ? `${figure(hits.length)} of ` : ""}${count(total, "sentence")}, ${order}.`;
      fill(this.#status, hits.length ? found : "No sentence fits.");
    } catch (error) {
      if (turn === this.#latest) fill(this.#status, problemView(error));
    }
  }
}
