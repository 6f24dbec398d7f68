/** The screens before there is a report: choosing a file, waiting for it, and what to do when that fails. */

import { asProblem } from "../common/client.js";
import { externalLink, fill, h, icon } from "../common/dom.js";
import { pageUrl } from "../common/page.js";
import { problemView, stateView } from "../common/problems.js";
import { FILE_BYTES, FILE_PROBLEMS, FileError, hostAccess, megabytes } from "./download.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Upload } from "./types.js" */
/** @typedef {(files: File[]) => unknown} OnFiles */

/** The heading for each failure that is about the file or its job. */
const HEADINGS = /** @type {Record<string, string>} */ ({
  ...FILE_PROBLEMS,
  "damaged-pdf": "The PDF is damaged",
  empty: "There is nothing to read",
  unsupported: "greenlens cannot read this kind of file",
  "not-found": "This report is no longer here",
  interrupted: "The reading was interrupted",
  cancelled: "Cancelled",
});
/** Failures that a second try may mend. */
const PASSING = ["sign-in", "redirected", "unreachable", "not-found", "interrupted", "cancelled"];

/** @param {{ code: string } | null | undefined} problem */
export const wantsPassword = (problem) => problem?.code === "password-needed" || problem?.code === "password-wrong";

/**
 * @param {string} label
 * @param {OnFiles} onFiles
 */
export function filePicker(label, onFiles, { multiple = true, primary = true } = {}) {
  const onchange = () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // So that the same file can be chosen twice.
    if (files.length) onFiles(files);
  };
  const input = h("input", { type: "file", accept: ".pdf,.html,.htm,.txt", multiple, hidden: true, onchange });
  return [h("button", { class: primary ? "primary" : null, onclick: () => input.click() }, label), input];
}

/**
 * Take files dropped anywhere on the page.
 *
 * @param {OnFiles} onFiles
 */
export function acceptDrops(onFiles) {
  const { body } = document;
  body.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    body.classList.add("dropping");
  };
  body.ondragleave = () => body.classList.remove("dropping");
  body.ondrop = (event) => {
    body.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    onFiles([...event.dataTransfer.files]);
  };
}

/**
 * @param {string} title
 * @param {string} words
 * @param {...Child} content
 */
export const dropZone = (title, words, ...content) =>
  h(
    "section",
    { class: "drop-zone" },
    icon("report"),
    h("h2", {}, title),
    h("p", { class: "muted" }, words),
    ...content,
    h("p", { class: "small muted" }, `Up to ${megabytes(FILE_BYTES)} a file. Nothing leaves your computer.`),
  );

/**
 * @param {OnFiles} onFiles
 * @param {boolean} isPrivate
 */
export function welcomeView(onFiles, isPrivate) {
  const words = isPrivate ? "Nothing is kept of what you read here." : "Drop several to compare them in one table.";
  return h(
    "div",
    { class: "page narrow stack" },
    h("h1", {}, "Score a report"),
    h(
      "p",
      { class: "muted" },
      "Read it with its green claims marked, beside a scorecard that leads to every sentence.",
    ),
    dropZone("Drop a PDF here", words, filePicker("Choose a file", onFiles, { multiple: !isPrivate })),
    h(
      "p",
      { class: "muted" },
      "On the web, right-click a link to a PDF, or the PDF itself, and pick “Score this report”.",
    ),
    !isPrivate && h("p", {}, h("a", { href: pageUrl("batch") }, "Open the table of many reports")),
  );
}

/**
 * @param {string} title
 * @param {() => unknown} [onCancel]
 */
export function waitingView(title, onCancel) {
  const progress = h("progress", { "aria-label": title });
  const words = h("p", { "aria-live": "off" });
  const cancel = onCancel && h("button", { onclick: () => onCancel() }, "Cancel");
  const element = stateView("report", title, progress, words, cancel);
  element.classList.add("waiting");
  /** @type {(text: string, fraction?: number) => void} */
  const update = (text, fraction) => {
    fill(words, text);
    if (fraction && fraction <= 1) progress.value = fraction;
  };
  return { element, update };
}

/**
 * @param {string} name The file's.
 * @param {boolean} wasWrong
 * @param {(password: string) => unknown} onPassword
 */
export function passwordForm(name, wasWrong, onPassword) {
  const label = `Password for ${name}`;
  const input = h("input", { type: "password", required: true, autocomplete: "off", "aria-label": label });
  input.placeholder = "Password";
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    onPassword(input.value);
  };
  return h(
    "form",
    { class: "stack password", onsubmit },
    h("div", { class: "ask" }, input, h("button", { class: "primary" }, "Unlock")),
    wasWrong && h("p", { class: "small error", role: "alert" }, "That password does not open it."),
  );
}

/**
 * @param {string} name The file's.
 * @param {{ code: string }} problem
 * @param {(password: string) => unknown} onPassword
 */
export function passwordView(name, { code }, onPassword) {
  const words = `${name} is locked. The password is used to open it and is never stored.`;
  return stateView(
    "report",
    "This PDF needs a password",
    words,
    passwordForm(name, code === "password-wrong", onPassword),
  );
}

/**
 * @param {string} url
 * @param {() => unknown} retry
 */
function accessButton(url, retry) {
  const refusal = h("p", { class: "small", role: "alert" });
  const onclick = async () => {
    // The request must come first: after an await, the click no longer counts as the user's.
    if (await chrome.permissions.request(hostAccess(url))) retry();
    else fill(refusal, "Access was not given. You can save the file yourself and choose it below.");
  };
  return [h("button", { class: "primary", onclick }, `Allow ${new URL(url).hostname}`), refusal];
}

/**
 * @param {unknown} error
 * @param {{ url: string | null, isPrivate: boolean, retry?: () => unknown, onUpload: (upload: Upload) => unknown }} ways
 */
export function failureView(error, { url, isPrivate, retry, onUpload }) {
  const { code, message } = asProblem(error);
  const pick = filePicker("Choose a file", ([file]) => onUpload({ data: file, name: file.name }), {
    multiple: false,
    primary: code === "local",
  });
  const otherwise = h("div", { class: "otherwise row" }, h("span", { class: "muted" }, "Or drop a file here."), pick);
  if (!HEADINGS[code]) return h("div", { class: "trouble" }, problemView(error, { retry }), otherwise);

  const { page, address } = error instanceof FileError ? error.details : {};
  // From a private tab, a link of ours would open in the normal profile.
  const link =
    url && !isPrivate && ["sign-in", "redirected", "web-page"].includes(code) && externalLink(url, "Open the link");
  if (link) link.className = "button primary";
  const canRetry = retry && PASSING.includes(code);
  const buttons = [
    link,
    page && h("button", { onclick: () => onUpload(page) }, "Score the page itself"),
    canRetry && h("button", { onclick: () => retry() }, code === "cancelled" ? "Start again" : "Try again"),
  ].filter(Boolean);
  const view = stateView(
    "info",
    HEADINGS[code],
    message,
    address && retry && accessButton(address, retry),
    buttons.length > 0 && h("div", { class: "row" }, buttons),
  );
  view.dataset.code = code;
  return h("div", { class: "trouble" }, view, otherwise);
}
