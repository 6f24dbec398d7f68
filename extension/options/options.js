/** Settings: the daemon, the region and automatic checks. */

import { asProblem, call, pair } from "../common/client.js";
import { fill, h, select, toast } from "../common/dom.js";
import { mountHeader } from "../common/page.js";
import { command, reporting } from "../common/problems.js";
import { ALL_SITES, getSettings, REGIONS, setAlwaysCheck, setSettings } from "../common/settings.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Region } from "../common/protocol.js" */
/** @import { Settings } from "../common/settings.js" */

/**
 * @param {string} title
 * @param {...Child} content
 */
const section = (title, ...content) => h("section", { class: "card stack" }, h("h2", {}, title), ...content);

/** @param {string} text */
const hint = (text) => h("p", { class: "muted" }, text);

function daemonSection() {
  const status = h("p", { role: "status", id: "connection" }, "Looking for the daemon…");
  const code = h("input", {
    type: "password",
    "aria-label": "Pairing code",
    placeholder: "Pairing code",
    required: true,
  });
  /** @param {Promise<unknown>} [pairing] */
  async function connect(pairing) {
    try {
      await pairing;
      const { home, tesseract } = await call("GET", "/v1/status");
      const scans = tesseract ? "" : " Scanned PDFs are not read until Tesseract is installed.";
      fill(status, h("strong", {}, "Connected. "), `Your history is in ${home}.${scans}`);
      code.value = "";
    } catch (error) {
      const { code: cause, message } = asProblem(error);
      const next = cause === "daemon-down" ? " Start it with “greenlens serve”." : "";
      fill(status, h("strong", { class: "error" }, "Not connected. "), message + next);
    }
  }
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    connect(pair(code.value));
  };
  connect();
  return section(
    "Daemon",
    status,
    hint("To pair this copy of the extension, run this in a terminal and paste what it prints."),
    command("greenlens pair"),
    h("form", { class: "row", onsubmit }, code, h("button", {}, "Pair")),
  );
}

/** @param {Settings} settings */
function regionSection({ region }) {
  const choose = (/** @type {string} */ value) =>
    setSettings({ region: /** @type {Region} */ (value) }).then(() => toast("It applies from the next check"));
  return section(
    "Region",
    hint("Whose rules a finding cites. The references are a reading aid, not legal advice."),
    h("div", {}, select("Region", Object.entries(REGIONS), region, choose)),
  );
}

/** @param {boolean} on */
async function setAllSites(on) {
  await setSettings({ allSites: on && (await chrome.permissions.request({ origins: ALL_SITES })) });
  if (on) return;
  await chrome.permissions.remove({ origins: ALL_SITES });
  await setSettings({ sites: [] }); // the browser has just taken back their access too
}

const sitesHolder = h("div", { class: "stack" });
const allSitesBox = h("input", { type: "checkbox", id: "all-sites" });
allSitesBox.addEventListener(
  "change",
  reporting(() => setAllSites(allSitesBox.checked).finally(showSites)),
);

async function showSites() {
  const { sites, allSites } = await getSettings();
  allSitesBox.checked = allSites;
  const rows = sites.map((host) => {
    const onclick = reporting(() => setAlwaysCheck(host, false));
    return h(
      "div",
      { class: "row spread" },
      host,
      h("button", { class: "small", "aria-label": `Stop checking ${host}`, onclick }, "Stop"),
    );
  });
  fill(sitesHolder, rows.length ? rows : hint("To check one site always, tick its box in the panel."));
}

mountHeader("options");
fill(
  /** @type {HTMLElement} */ (document.querySelector("main")),
  h("h1", {}, "Settings"),
  daemonSection(),
  regionSection(await getSettings()),
  section(
    "Automatic checks",
    hint(
      "greenlens reads nothing until you ask. A page that is checked automatically goes to history only if it has claims.",
    ),
    h("label", { class: "row" }, allSitesBox, "Check all sites"),
    sitesHolder,
  ),
);
chrome.storage.local.onChanged.addListener(showSites);
showSites();
