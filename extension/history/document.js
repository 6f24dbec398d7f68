/** A saved document's record: its versions, each check, the evidence kept, and its claims for citing. */

import { faultedText, verdictBadge } from "../common/claim-card.js";
import { call, download, fetchBlob, reportPath } from "../common/client.js";
import { externalLink, h, toast } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { reporting } from "../common/problems.js";
import { riskHeading } from "../common/risk.js";
import { count, REVIEWS, verdictOf } from "../common/words.js";
import { getRecord, historyPath } from "./api.js";
import { renderChanges } from "./changes.js";
import { citation, seenDates, seenWords, utcWords } from "./cite.js";
import { confirmDeletion } from "./deleting.js";
import { recordUrl } from "./links.js";
import {
  claimWords,
  kindWords,
  pageHeading,
  parameter,
  riskMeter,
  section,
  showPage,
  timeWords,
  titleOf,
} from "./parts.js";

/** @import { Report, Sentence } from "../common/protocol.js" */
/** @import { Check, Entry, Keepsake, Seen } from "./api.js" */

/**
 * @param {Report} report
 * @param {Sentence} claim
 * @param {Seen | undefined} seen
 */
function claimView(report, claim, seen) {
  const copy = reporting(() =>
    navigator.clipboard.writeText(citation(report, claim)).then(() => toast("Citation copied")),
  );
  const facts = [
    claim.page && `p. ${claim.page}`,
    seen && seenWords(seen),
    claim.review && REVIEWS[claim.review.status],
  ];
  return h(
    "li",
    { class: "cited" },
    h("a", { href: pageUrl("report", { id: report.id, claim: String(claim.index) }) }, faultedText(claim)),
    claim.review?.note && h("p", { class: "note small" }, claim.review.note),
    h(
      "div",
      { class: "row" },
      verdictBadge(verdictOf(claim)),
      h(
        "span",
        { class: "dotted small muted" },
        facts.map((fact) => fact && h("span", {}, fact)),
      ),
      h("button", { class: "quiet small", onclick: copy }, "Copy citation"),
    ),
  );
}

/**
 * @param {Entry} version
 * @param {Entry} shown
 */
function versionView(version, shown) {
  const [before, after] = [version, shown].sort((a, b) => a.version - b.version).map(({ id }) => id);
  const name = `Version ${version.version}`;
  const current = version.id === shown.id;
  return h(
    "li",
    { class: "version", "aria-current": current },
    h(
      "div",
      {},
      h("h3", {}, current ? name : h("a", { href: recordUrl("document", { id: version.id }) }, name)),
      h("p", { class: "small muted" }, timeWords(version.read_at)),
      h("p", { class: "small muted" }, claimWords(version)),
      !current && h("a", { class: "small", href: recordUrl("compare", { before, after }) }, "Compare with this one"),
    ),
    riskMeter(version.greenwashing_risk),
  );
}

/**
 * @param {string} time
 * @param {Pick<Check, "url" | "content_hash">} read
 */
const provenance = (time, { url, content_hash }) => [
  h("h3", {}, utcWords(time)),
  url && h("p", { class: "small muted" }, url),
  h("p", { class: "hash small muted" }, "SHA-256 ", h("code", {}, content_hash)),
];

/** @param {Keepsake} keepsake */
async function keepsakeView(keepsake) {
  const name = `evidence-${keepsake.kept_at.slice(0, 10)}`;
  const picture = keepsake.screenshot && (await fetchBlob(historyPath("screenshots", keepsake.id)).catch(() => null));
  const source = picture && URL.createObjectURL(picture);
  const header = [
    keepsake.url,
    `Kept ${utcWords(keepsake.kept_at)}`,
    `SHA-256 of what was read: ${keepsake.content_hash}`,
  ];
  const text = URL.createObjectURL(new Blob([`${header.join("\n")}\n\n${keepsake.text}\n`], { type: "text/plain" }));
  const pictureName = `${name}.${keepsake.media_type === "image/png" ? "png" : "jpg"}`;
  return h(
    "article",
    { class: "keepsake card stack" },
    h("div", {}, provenance(keepsake.kept_at, keepsake)),
    source && h("img", { src: source, alt: "Screenshot of the page" }),
    h("details", {}, h("summary", {}, "Full text"), h("p", { class: "full-text" }, keepsake.text)),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button small", href: text, download: `${name}.txt` }, "Save text"),
      source && h("a", { class: "button small", href: source, download: pictureName }, "Save screenshot"),
    ),
  );
}

/** @param {Entry} entry */
function heading(entry) {
  const { id } = entry;
  const remove = async () => {
    const title = entry.versions > 1 ? "Delete this version?" : "Delete this document?";
    if (await confirmDeletion(title, () => ({ id }))) location.replace(pageUrl("history"));
  };
  const savePdf = reporting(() => download(historyPath("documents", id, "pdf"), `${titleOf(entry)}.pdf`));
  return pageHeading(
    titleOf(entry),
    h("span", { class: "dotted" }, h("span", {}, kindWords(entry)), entry.url && externalLink(entry.url)),
    h("a", { class: "button primary", href: pageUrl("report", { id }) }, "Open result"),
    entry.kind === "pdf" && h("button", { onclick: savePdf }, "Save PDF"),
    entry.site && h("a", { class: "button", href: recordUrl("over-time", { site: entry.site }) }, "Site"),
    h("button", { class: "danger", onclick: remove }, "Delete"),
  );
}

showPage(async () => {
  const { entry, versions, checks, keepsakes } = await getRecord(parameter("id"));
  /** @type {[Report, Record<number, Seen>, HTMLElement | null, HTMLElement[]]} */
  const [report, seen, changes, kept] = await Promise.all([
    call("GET", reportPath(entry.id)),
    seenDates(entry.id),
    renderChanges(entry.id, { open: true }),
    Promise.all(keepsakes.map(keepsakeView)),
  ]);
  const claims = report.sentences.filter(({ labels }) => labels.claim).map((c) => claimView(report, c, seen[c.index]));
  /** @param {HTMLElement[]} items */
  const list = (items) => h("ul", { class: "entries card flush" }, items);
  const main = h(
    "div",
    { class: "stack sections" },
    riskHeading(report.scores),
    changes && section("What changed", changes),
    kept.length > 0 && section("Kept as evidence", kept),
    claims.length > 0 && section(count(claims.length, "claim"), list(claims)),
  );
  const side = h(
    "aside",
    { class: "stack sections" },
    versions.length > 1 && section("Versions", list(versions.toReversed().map((each) => versionView(each, entry)))),
    section(
      count(checks.length, "check"),
      list(checks.toReversed().map((check) => h("li", {}, provenance(check.read_at, check)))),
      h("p", { class: "small muted" }, `Scored by model ${entry.model} and rules ${entry.rules}.`),
    ),
  );
  return [heading(entry), h("div", { class: "columns wide-side" }, main, side)];
});
