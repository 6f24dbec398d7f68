/** Takes one document from an address, a file or an id to a finished report on screen. */

import { asProblem, DaemonError } from "../common/client.js";
import { fill, h } from "../common/dom.js";
import { notice, reporting } from "../common/problems.js";
import {
  cancelJob,
  getJob,
  getReport,
  getStoredPdf,
  holdPassword,
  isInHistory,
  nullIfNotFound,
  startJob,
} from "./api.js";
import { downloadPdf, megabytes } from "./download.js";
import { followJob } from "./follow.js";
import { failureView, passwordView, waitingView, wantsPassword } from "./intake.js";
import { newScoreOffer, saveOffer, versionsLink } from "./keeping.js";
import { Workspace } from "./workspace.js";

/** @import { DocumentKind, Report } from "../common/protocol.js" */
/** @import { Job, Upload } from "./types.js" */

const DAEMON_AWAY = "The daemon has stopped. Start it again with “greenlens serve”, and the reading starts over.";

const cancelled = () => new DaemonError("cancelled", "The report was not scored, and nothing was kept.");

export class Reading {
  /** @type {Workspace | null} */
  workspace = null;
  /** @type {Upload | null} Held while its job runs, to send again with a password or after a restart. */
  #upload = null;
  /** @type {string | null} */
  #url = null;
  #attempt = new AbortController();

  /**
   * @param {HTMLElement} stage
   * @param {boolean} isPrivate
   */
  constructor(stage, isPrivate) {
    this.stage = stage;
    this.isPrivate = isPrivate;
  }

  /** @param {string} url */
  openUrl(url) {
    this.#url = url;
    this.#upload = null;
    return this.#run(async (signal) => {
      const title = `Downloading from ${URL.parse(url)?.hostname || "the link"}`;
      const { update } = this.#wait(title, () => this.#fail(cancelled(), () => this.openUrl(url)));
      /** @type {(done: number, total: number) => void} */
      const onProgress = (done, total) =>
        update(done <= total ? `${megabytes(done)} of ${megabytes(total)}` : megabytes(done), done / total);
      const upload = await downloadPdf(url, { isPrivate: this.isPrivate, signal, onProgress });
      signal.throwIfAborted();
      this.openUpload(upload);
    });
  }

  /** @param {Upload} upload */
  openUpload(upload) {
    this.#url = upload.url ?? null;
    this.#upload = upload;
    holdPassword(upload.password);
    this.#setAddress({ url: this.#url });
    return this.#run(async (signal) => {
      this.#wait(`Opening ${upload.name}`);
      await this.#follow(await startJob(upload, { private: this.isPrivate }), signal);
    });
  }

  /**
   * @param {string} id Of a job, a visit or a document in history.
   * @param {{ claim: string | null, url: string | null }} options The address is for when the id is no longer known.
   */
  openId(id, { claim, url }) {
    this.#url = url;
    return this.#run(async (signal) => {
      this.#wait("Opening the report");
      const job = await getJob(id).catch(nullIfNotFound);
      if (job) await this.#follow(job, signal);
      else await this.#showStored(id, signal);
      if (claim) this.workspace?.pick(Number(claim));
    });
  }

  stop() {
    this.#attempt.abort();
    this.workspace = null;
  }

  /** @param {(signal: AbortSignal) => Promise<unknown>} task Takes the screen from whatever came before. */
  async #run(task) {
    this.stop();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, () => this.#run(task));
    }
  }

  /**
   * @param {string} title
   * @param {() => unknown} [onCancel]
   */
  #wait(title, onCancel) {
    const view = waitingView(title, onCancel);
    fill(this.stage, view.element);
    return view;
  }

  /**
   * @param {unknown} error
   * @param {() => unknown} retry
   */
  #fail(error, retry) {
    this.stop();
    const problem = asProblem(error);
    const upload = this.#upload;
    if (upload) this.#setAddress({ url: this.#url });
    if (upload && wantsPassword(problem)) {
      const unlock = (/** @type {string} */ password) => this.openUpload({ ...upload, password });
      fill(this.stage, h("div", { class: "trouble" }, passwordView(upload.name, problem, unlock)));
      this.stage.querySelector("input")?.focus();
      return;
    }
    const isHopeless = !upload && !this.#url && ["not-found", "interrupted", "cancelled"].includes(problem.code);
    const onUpload = (/** @type {Upload} */ other) => this.openUpload(other);
    const { isPrivate } = this;
    fill(
      this.stage,
      failureView(error, { url: this.#url, isPrivate, retry: isHopeless ? undefined : retry, onUpload }),
    );
  }

  /** @param {{ id?: string, url?: string | null }} place What a reload opens. */
  #setAddress({ id, url }) {
    // The browser's own history would keep the address.
    if (this.isPrivate) return;
    const query = new URLSearchParams({ ...(id && { id }), ...(url && { url }) });
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  }

  /**
   * @param {string} id
   * @param {DocumentKind} kind
   * @param {() => unknown} onCancel
   */
  #mount(id, kind, onCancel = () => {}) {
    if (!this.workspace) {
      this.workspace = new Workspace(id, kind, onCancel);
      fill(this.stage, this.workspace.element);
      this.workspace.reader.element.focus();
    }
    if (this.workspace.id !== id) this.workspace.moveTo(id);
    return this.workspace;
  }

  /**
   * Show a job's progress and claims, and then its report.
   *
   * @param {Job} first
   * @param {AbortSignal} signal
   */
  async #follow(first, signal) {
    signal.throwIfAborted();
    const [upload, url] = [this.#upload, this.#url];
    let { id } = first;
    this.#setAddress({ id, url });
    const forget = () => cancelJob(id).catch(() => {}); // A daemon that is down holds no job.
    // Nobody can come back to a private report, so the daemon need not hold it once it leaves the screen.
    if (this.isPrivate) signal.addEventListener("abort", forget);
    const cancel = () => {
      forget();
      this.#fail(cancelled(), () => (upload ? this.openUpload(upload) : url && this.openUrl(url)));
    };
    const waiting = this.#wait(`Opening ${first.name}`, cancel);
    const job = await followJob(first, {
      signal,
      resend: upload && (() => startJob(upload, { private: this.isPrivate })),
      onAway: () => (this.workspace ? this.workspace.setAway(DAEMON_AWAY) : waiting.update(DAEMON_AWAY)),
      onProgress: (job) => {
        if (job.id !== id) this.#setAddress({ id: job.id, url });
        id = job.id;
        if (!job.page_count) return waiting.update(job.state === "queued" ? "Waiting for another file" : "Reading");
        this.#mount(id, "pdf", cancel).setJob(job);
        this.#setTitle(job.title || job.name);
      },
    });
    if (!job) return this.#showStored(id, signal, "interrupted");
    if (job.state === "cancelled") throw cancelled();
    if (job.error) throw new DaemonError(job.error.code, job.error.message);
    id = job.saved_as ?? job.id;
    const report = await getReport(id);
    signal.throwIfAborted();
    this.#showReport({ ...report, id }, { isKept: job.saved_as !== null });
    if (job.save_error) this.workspace?.banner.append(notice(`Not saved to history. ${job.save_error.message}`));
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   * @param {"not-found" | "interrupted"} lost What to call it if the daemon does not hold the report.
   */
  async #showStored(id, signal, lost = "not-found") {
    const [report, isKept] = await Promise.all([getReport(id).catch(nullIfNotFound), isInHistory(id)]);
    signal.throwIfAborted();
    if (report) return this.#showReport({ ...report, id }, { isKept });
    if (this.#url && !this.#upload) return this.openUrl(this.#url);
    const cause =
      lost === "interrupted"
        ? "The daemon was restarted before it had finished."
        : "It was deleted from history, or it was not saved before the daemon let go of it.";
    throw new DaemonError(lost, `${cause} Choose the file to score it again.`);
  }

  /**
   * @param {Report} report
   * @param {{ isKept: boolean }} options
   */
  #showReport(report, { isKept }) {
    const workspace = this.#mount(report.id, report.kind);
    workspace.setReport(report);
    workspace.banner.replaceChildren();
    workspace.titleBar.setReport(report, workspace, this.#keeping(report, isKept));
    this.#upload = null;
    this.#setAddress({ id: report.id, url: isKept ? null : this.#url });
    this.#setTitle(report.title);
    if (isKept) workspace.showDates();
    if (!isKept || report.kind !== "pdf") return;
    const again = reporting(async () => {
      const data = await getStoredPdf(report.id);
      this.openUpload({ data, name: report.title, url: report.url ?? undefined, again: true });
    });
    newScoreOffer(report, again).then((offer) => fill(workspace.banner, offer));
  }

  /**
   * @param {Report} report
   * @param {boolean} isKept
   */
  #keeping({ id }, isKept) {
    if (this.isPrivate) return h("span", { class: "tag" }, "Private: nothing is kept");
    return isKept ? versionsLink(id) : saveOffer(id, (savedAs) => this.#setAddress({ id: savedAs }));
  }

  /** @param {string} title */
  #setTitle(title) {
    if (!this.isPrivate) document.title = `${title} · greenlens`;
  }
}
