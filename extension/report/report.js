/** report.html?url=PDF downloads and scores a file; ?id=ID[&claim=INDEX] opens a result; &private=1 keeps nothing. */

import { fill, h } from "../common/dom.js";
import { mountHeader, pageUrl } from "../common/page.js";
import { acceptDrops, welcomeView } from "./intake.js";
import { Reading } from "./reading.js";

const query = new URLSearchParams(location.search);
const isPrivate = query.has("private") || chrome.extension.inIncognitoContext;
const stage = document.body.appendChild(h("main"));
const reading = new Reading(stage, isPrivate);

/** @param {File[]} files */
async function take(files) {
  if (files.length === 1 || isPrivate) return reading.openUpload({ data: files[0], name: files[0].name });
  // Files cannot be handed to another page, so this one turns into the table.
  reading.stop();
  history.replaceState(null, "", pageUrl("batch"));
  const { showBatch } = await import("./batch-view.js");
  showBatch(stage, files);
}

if (window === window.top) mountHeader("report");
acceptDrops(take);
if (isPrivate) addEventListener("pagehide", () => reading.stop());
addEventListener("keydown", (event) => reading.workspace?.handleKey(event));

const [id, url] = [query.get("id"), query.get("url")];
if (id) reading.openId(id, { claim: query.get("claim"), url });
else if (url) reading.openUrl(url);
else fill(stage, welcomeView(take, isPrivate));
