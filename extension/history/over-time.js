/** A site's pages, and its risk over time. */

import { h, svg } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { stateView } from "../common/problems.js";
import { CAVEAT, count, dateWords } from "../common/words.js";
import { getSite } from "./api.js";
import { confirmDeletion } from "./deleting.js";
import { recordUrl } from "./links.js";
import { claimWords, pageHeading, parameter, riskMeter, section, showPage, table, titleOf } from "./parts.js";

/** @import { Entry, SitePoint } from "./api.js" */

const PLOT = { width: 1000, height: 230, left: 34, right: 984, top: 22, bottom: 200 };
const LABEL_WIDTH = 110;

/** @param {SitePoint} point */
const pointWords = ({ at, greenwashing_risk, claims, pages }) =>
  `${dateWords(at)}: risk ${greenwashing_risk}, from ${count(claims, "claim")} on ${count(pages, "page")}`;

/**
 * A step line, since a score holds until the next version is read.
 *
 * @param {SitePoint[]} points At least two, each with a score.
 */
function chart(points) {
  const times = points.map(({ at }) => Date.parse(at));
  const span = times[times.length - 1] - times[0];
  const start = PLOT.left + 16;
  const xs = times.map((time) => start + ((time - times[0]) / span) * (PLOT.right - start));
  /** @param {number | null} risk */
  const y = (risk) => PLOT.bottom - ((risk ?? 0) / 100) * (PLOT.bottom - PLOT.top);
  const ys = points.map(({ greenwashing_risk }) => y(greenwashing_risk));
  const line = `M${xs[0]} ${ys[0]}${xs.map((x, place) => `H${x}V${ys[place]}`).join("")}`;
  const grid = [0, 25, 50, 75, 100].flatMap((risk) => [
    svg("path", { class: "grid", d: `M${PLOT.left} ${y(risk)}H${PLOT.width}` }),
    svg("text", { x: PLOT.left - 8, y: y(risk) + 4, "text-anchor": "end" }, risk),
  ]);
  let labelled = Number.POSITIVE_INFINITY;
  const marks = [...points.entries()].reverse().flatMap(([place, point]) => {
    const dot = svg("circle", { cx: xs[place], cy: ys[place], r: 4.5 }, svg("title", {}, pointWords(point)));
    if (labelled - xs[place] < LABEL_WIDTH) return [dot];
    labelled = xs[place];
    const middle = { "text-anchor": "middle" };
    return [
      dot,
      svg(
        "text",
        { class: "value", x: xs[place], y: Math.min(ys[place], ys[place - 1] ?? PLOT.bottom) - 10, ...middle },
        point.greenwashing_risk,
      ),
      svg("text", { x: Math.min(xs[place], PLOT.width - 38), y: PLOT.height - 6, ...middle }, dateWords(point.at)),
    ];
  });
  const label = points.map(pointWords).join(". ");
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": label },
    grid,
    svg("path", { class: "area", d: `${line}V${PLOT.bottom}H${start}z` }),
    svg("path", { class: "line", d: line }),
    marks,
  );
}

/** @param {SitePoint[]} timeline */
function overTime(timeline) {
  const scored = timeline.filter(({ greenwashing_risk }) => greenwashing_risk !== null);
  const now = timeline[timeline.length - 1];
  const risk = now.greenwashing_risk;
  const basis = `From ${count(now.claims, "claim")} on the ${count(now.pages, "page")} that you have read. ${CAVEAT}`;
  const hint =
    scored.length > 1
      ? "It moves when a page changes, and also when you read another page."
      : "A line appears here once a page is new or changed on another day.";
  return h(
    "section",
    { class: "card stack" },
    h(
      "div",
      { class: "risk-top" },
      h("p", { class: "risk-score" }, h("strong", {}, risk ?? "–"), risk !== null && h("span", {}, "/100")),
      h("div", {}, h("h2", {}, "Greenwashing risk over time"), h("p", { class: "muted" }, basis)),
    ),
    scored.length > 1 && chart(scored),
    h("p", { class: "small muted" }, hint),
  );
}

/** @param {Entry} page */
const pageRow = (page) => [
  [
    h("h3", {}, h("a", { href: pageUrl("report", { id: page.id }) }, titleOf(page))),
    h("p", { class: "small muted" }, page.url?.replace(/^https?:\/\/(www\.)?|[?#].*/g, "")),
  ],
  claimWords(page),
  h("a", { href: recordUrl("document", { id: page.id }) }, count(page.versions, "version")),
  dateWords(page.last_read_at),
  riskMeter(page.greenwashing_risk),
];

showPage(async () => {
  const { site, pages, timeline } = await getSite(parameter("site"));
  if (!pages.length) return [pageHeading(site, ""), stateView("history", "No page of this site is in history")];
  const remove = async () => {
    if (await confirmDeletion(`Delete all from ${site}?`, () => ({ site }))) location.replace(pageUrl("history"));
  };
  const listed = table(["Page", "Claims", "Record", "Last read", "Score"], pages.map(pageRow));
  listed.classList.add("pages");
  return [
    pageHeading(
      site,
      `${count(pages.length, "page")} in your history, last read ${dateWords(pages[0].last_read_at)}`,
      h("a", { class: "button", href: pageUrl("history", { site }) }, "Search this site"),
      h(
        "a",
        { class: "button", href: pageUrl("site", { url: new URL("/", pages[0].url ?? "").href }) },
        "Check the whole site",
      ),
      h("button", { class: "danger", onclick: remove }, "Delete"),
    ),
    h("div", { class: "stack sections" }, overTime(timeline), section("Pages", listed)),
  ];
});
