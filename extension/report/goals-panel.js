/** The Sustainable Development Goals: sentence counts at once, and the costlier index when asked for. */

import { fill, h } from "../common/dom.js";
import { notice, problemView } from "../common/problems.js";
import { count, sdgName } from "../common/words.js";
import { getSdgIndex } from "./api.js";
import { barChart, track } from "./charts.js";
import { section } from "./controls.js";
import { scorecardOf } from "./scorecard.js";

/** @import { Report } from "../common/protocol.js" */
/** @import { GoalIndex } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {GoalIndex} goal
 * @param {Workspace} workspace
 */
function goalDetails({ goal, indexes, phrases, passages, keywords_only: keywordsOnly }, workspace) {
  const quotes = passages.map(({ indexes, text, page, score }) => {
    const source = h("p", { class: "small muted" }, page ? `Page ${page}, index ${score}` : `Index ${score}`);
    const onclick = () => workspace.show(indexes);
    return h("li", {}, h("button", { class: "bare", onclick }, h("span", { class: "excerpt" }, text)), source);
  });
  const tags = phrases.map((phrase) => h("span", { class: "tag" }, phrase));
  const onclick = () => workspace.side.drill(sdgName(goal), indexes);
  return h(
    "div",
    { class: "stack goal-details" },
    keywordsOnly && h("p", { class: "muted" }, "This goal is scored by keywords only, so it cannot pass 50."),
    tags.length > 0 && [h("p", { class: "eyebrow" }, "Key phrases"), h("p", { class: "phrases" }, tags)],
    quotes.length > 0 && [h("p", { class: "eyebrow" }, "Top passages"), h("ul", { class: "passages" }, quotes)],
    indexes.length > 0
      ? h("button", { class: "small", onclick }, `Show the ${count(indexes.length, "sentence")} behind it`)
      : h("p", { class: "muted" }, "No passage is about this goal."),
  );
}

/**
 * @param {GoalIndex} goal
 * @param {Workspace} workspace
 */
function goalRow(goal, workspace) {
  const band = [goal.band ?? "too few passages", goal.keywords_only && "keywords only"].filter(Boolean).join(", ");
  return h(
    "details",
    { class: "goal" },
    h(
      "summary",
      { class: "bar" },
      h("span", {}, `${goal.goal}. ${goal.name}`, h("span", { class: "band" }, band)),
      track((goal.score ?? 0) / 100),
      h("span", { class: "value" }, goal.score ?? "–"),
    ),
    goalDetails(goal, workspace),
  );
}

/** @param {Workspace} workspace */
function indexSection(workspace) {
  const body = h("div", { class: "stack", tabindex: -1 });
  const compute = async () => {
    fill(body, h("progress"), h("p", { class: "small muted", role: "status" }, "Finding key phrases…")).focus();
    try {
      const { goals, rule } = await getSdgIndex(workspace.id);
      const rows = goals.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)).map((goal) => goalRow(goal, workspace));
      fill(body, h("div", { class: "bars" }, rows), h("p", { class: "small muted" }, rule));
      workspace.hasSdgIndex = true;
    } catch (error) {
      fill(body, problemView(error, { retry: compute }));
    }
  };
  fill(body, h("button", { class: "primary", onclick: compute }, "Work out the index"));
  const explanation = "How strongly the text speaks of each goal, from 0 to 100. It takes some seconds.";
  return section("SDG index", explanation, body);
}

/**
 * @param {Report} report
 * @param {Workspace} workspace
 */
export function goalsPanel(report, workspace) {
  const { goals, notice: warning, is_esg: isEsg } = scorecardOf(report);
  const bars = goals.map(({ goal, name, indexes }) => ({ name: `${goal}. ${name}`, title: sdgName(goal), indexes }));
  return [
    !isEsg && warning && notice(warning),
    indexSection(workspace),
    section(
      "Sentences on each goal",
      "",
      bars.length
        ? barChart(bars, (title, indexes) => workspace.side.drill(title, indexes))
        : h("p", { class: "none" }, "No sentence is about one of the goals."),
    ),
  ];
}
