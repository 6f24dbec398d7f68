/** The dialog that stands before every deletion. It says how much will go. */

import { asProblem } from "../common/client.js";
import { fill, h, select, toast } from "../common/dom.js";
import { count } from "../common/words.js";
import { deletable, deleteHistory } from "./api.js";
import { period } from "./parts.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Erased, Scope } from "./api.js" */

/**
 * @param {Erased} doomed
 * @param {Scope} scope
 */
function consequence({ documents, checks }, scope) {
  const stays = scope.since || scope.until ? " A page that you also read outside these days stays." : "";
  const what = `${count(documents, "document")} and ${count(checks, "check")}`;
  return `This deletes ${what}, with their notes, PDFs and evidence.${stays} It cannot be undone.`;
}

/**
 * @param {string} title
 * @param {() => Scope | null} scope Null while the fields do not say what to delete.
 * @param {Child} [fields]
 * @returns {Promise<boolean>} Whether anything was deleted.
 */
export function confirmDeletion(title, scope, fields) {
  const status = h("p", { class: "muted", role: "status" });
  const confirm = h("button", { class: "destructive", disabled: true, onclick: erase }, "Delete");
  const cancel = h("button", { onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div", { class: "row end" }, cancel, confirm);
  const content = h("div", { class: "stack", onchange: preview }, h("h2", {}, title), fields, status, buttons);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title }, content);
  /** @type {Scope | null} What the dialog last described: nothing else may be deleted. */
  let described = null;

  async function preview() {
    const asked = scope();
    described = asked;
    confirm.disabled = true;
    try {
      const words = asked ? consequence(await deletable(asked), asked) : "Choose what to delete.";
      if (described !== asked) return;
      fill(status, words);
      confirm.disabled = !asked;
    } catch (error) {
      if (described === asked) fill(status, h("span", { class: "error" }, asProblem(error).message));
    }
  }

  async function erase() {
    if (!described) return;
    confirm.disabled = cancel.disabled = true;
    fill(status, "Deleting…");
    try {
      toast(`Deleted ${count((await deleteHistory(described)).documents, "document")}`);
      dialog.close("deleted");
    } catch (error) {
      fill(status, h("span", { class: "error" }, asProblem(error).message));
      cancel.disabled = false;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
  preview();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "deleted");
    });
  });
}

/**
 * Let the user choose a period, a site or everything.
 *
 * @param {string[]} sites
 */
export function chooseDeletion(sites) {
  const [since, until] = ["From", "To"].map((label) => h("input", { type: "date", "aria-label": label }));
  const site = select(
    "Site",
    sites.map((name) => [name, name]),
    sites[0],
    () => {},
  );
  /** @type {[label: string, scope: () => Scope | null, fields?: HTMLElement][]} */
  const choices = [
    [
      "What I read in a period",
      () => (since.value && until.value ? period(since.value, until.value) : null),
      h("div", { class: "row" }, since, "to", until),
    ],
    ["One site, with its subdomains", () => (site.value ? { site: site.value } : null), h("div", {}, site)],
    ["Everything", () => ({ everything: true })],
  ];
  const radios = choices.map((_, place) => h("input", { type: "radio", name: "scope", checked: place === 0 }));
  const fields = choices.map(([label, , more], place) =>
    h("div", { class: "choice" }, h("label", { class: "row" }, radios[place], label), more),
  );
  return confirmDeletion("Delete history", () => choices[radios.findIndex((radio) => radio.checked)][1](), fields);
}
