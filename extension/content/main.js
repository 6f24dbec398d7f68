/** Takes orders from the background and the panel. It reads nothing until it is told to. */

import { tellExtension } from "../common/messages.js";
import { Check } from "./check.js";

/** @import { TabState, ToPage, Trigger } from "../common/messages.js" */

/** @type {Check | null} */
let check = null;
let clearedByUser = false;
const isPdf = document.contentType === "application/pdf";

/** @returns {TabState} */
function state() {
  return { url: location.href, ...(check?.state() ?? { status: isPdf ? "pdf" : "idle" }) };
}

function announce() {
  tellExtension({ kind: "changed", badge: check?.badge() ?? "" }).catch(() => {});
}

function stop() {
  check?.stop();
  check = null;
}

/** @param {Trigger} trigger */
function start(trigger) {
  if (isPdf || (trigger === "automatic" && (check || clearedByUser))) return;
  const selection = getSelection();
  const range = trigger === "selection" && selection?.isCollapsed === false ? selection.getRangeAt(0) : null;
  stop();
  if (range || trigger !== "selection") check = new Check(trigger, range?.cloneRange() ?? null, announce);
}

/** @param {ToPage} message */
function obey(message) {
  switch (message.kind) {
    case "toggle":
      // After a failure, the button means "try again". On a page that was checked unasked, it first opens the panel.
      if (!check || check.state().problem) start("page");
      else if (!check.acknowledge()) {
        clearedByUser = true;
        stop();
      }
      return announce();
    case "check":
      start(message.trigger);
      return announce();
    case "refresh":
      return check?.refresh();
    case "reveal":
      return check?.reveal(message.index);
  }
}

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  obey(message);
  respond(state());
});

// A page that comes back from the back-forward cache must not show marks that the panel knows nothing of.
addEventListener("pagehide", ({ isTrusted }) => isTrusted && stop());
