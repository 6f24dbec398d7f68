/** site.html?url=ADDRESS checks a whole site; &private=1 keeps nothing; &check=ID shows a result again. */

import { fill } from "../common/dom.js";
import { mountHeader } from "../common/page.js";
import { problemView } from "../common/problems.js";
import { Loans } from "./access.js";
import { forgetCheck, getResult, startCheck } from "./api.js";
import { resultView } from "./result.js";
import { runCheck } from "./run.js";
import { progressView, startView } from "./steps.js";

const query = new URLSearchParams(location.search);
const isPrivate = query.has("private") || chrome.extension.inIncognitoContext;
const stage = /** @type {HTMLElement} */ (document.querySelector("main"));
const loans = new Loans();
let address = query.get("url") ?? "";

/**
 * Keep the page's own address in step, so that a reload shows the same.
 *
 * @param {Record<string, string>} state
 */
function remember(state) {
  if (!isPrivate) history.replaceState(null, "", `?${new URLSearchParams({ url: address, ...state })}`);
}

function showStart() {
  remember({});
  const form = startView(address, isPrivate, async (url, pages) => {
    const granted = await loans.ask(url.hostname);
    if (granted) check(url, pages).catch((error) => fill(stage, problemView(error, { retry: showStart })));
    return granted;
  });
  fill(stage, form);
  form.querySelector(address ? "button" : "input")?.focus();
}

/**
 * @param {URL} url
 * @param {number} pages
 */
async function check(url, pages) {
  address = url.href;
  const stop = new AbortController();
  const view = progressView(url.host, () => stop.abort());
  fill(stage, view.element);
  try {
    const first = await startCheck({ url: address, pages, private: isPrivate });
    if (isPrivate) addEventListener("pagehide", () => forgetCheck(first.id));
    remember({ check: first.id });
    await runCheck(first, {
      signal: stop.signal,
      onProgress: view.show,
      onOtherHost: (host) => view.ask(host, () => loans.ask(host)),
    });
    await showResult(first.id);
  } finally {
    await loans.giveBack();
  }
}

/**
 * @param {string} id
 * @param {string} [trade]
 */
async function showResult(id, trade) {
  const site = await getResult(id, trade);
  remember({ check: id, ...(trade && { trade }) });
  document.title = `${site.site} · greenlens`;
  /** @param {string} chosen */
  const onTrade = async (chosen) => {
    await showResult(id, chosen);
    stage.querySelector("select")?.focus();
  };
  fill(stage, resultView(site, { onTrade, onAgain: showStart }));
}

if (window === top) mountHeader("site");
addEventListener("pagehide", () => loans.giveBack());
const earlier = query.get("check");
if (earlier) showResult(earlier, query.get("trade") ?? undefined).catch(showStart);
else showStart();
