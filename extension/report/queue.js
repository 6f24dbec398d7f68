/**
 * The files of the table of many reports. The daemon runs the queue; the browser remembers which jobs were ours.
 * Each file has a storage key of its own, so two open tables never overwrite each other.
 */

import { asProblem } from "../common/client.js";
import { cancelJob, getBatch, getJobs, isWorking, startJob } from "./api.js";
import { pause } from "./controls.js";
import { RESENDS } from "./follow.js";

/** @import { Problem } from "../common/protocol.js" */
/** @import { BatchRow, Job, Upload } from "./types.js" */

/**
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} [name] Forgotten once history holds the file, so that deleting it there leaves no trace here.
 * @property {string} [id] The job's, and then the saved document's.
 * @property {boolean} [saved]
 * @property {Problem} [problem]
 * @property {Upload} [upload] This and the rest last only as long as the tab.
 * @property {Job} [job]
 * @property {BatchRow} [row]
 * @property {number} [sent] How often.
 */

const PREFIX = "batch:";
const POLL_MS = 500;
const NOT_SENT = { code: "not-sent", message: "The tab was closed before this file was sent. Add it again." };
const LOST = { code: "interrupted", message: "The daemon was restarted and no longer holds this file. Add it again." };
const CANCELLED = { code: "cancelled", message: "Cancelled." };
const AWAY = ["daemon-down", "not-paired", "version-mismatch"];

/** @param {Entry} entry */
export const isPending = ({ row, problem }) => !row && !problem;

/** @param {Entry} entry */
const isUnsent = (entry) => isPending(entry) && !entry.id;

export class Queue {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Problem | null} Why the daemon cannot be reached. */
  trouble = null;
  #running = false;

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get isSending() {
    return this.entries.some(isUnsent);
  }

  async restore() {
    const stored = Object.entries(await chrome.storage.local.get(null)).filter(([key]) => key.startsWith(PREFIX));
    this.entries = stored.map(([key, kept]) => ({ key, ...Object(kept) })).sort((a, b) => (a.key < b.key ? -1 : 1));
    for (const entry of this.entries.filter(isUnsent)) entry.problem = NOT_SENT;
    this.#run();
  }

  /** @param {File[]} files */
  async add(files) {
    const names = new Set(files.map(({ name }) => name));
    const replaced = this.entries.filter(({ problem, name }) => problem && names.has(String(name)));
    const added = files.map((file, at) => ({
      key: `${PREFIX}${Date.now()}:${String(at).padStart(6, "0")}`,
      name: file.name,
      upload: { data: file, name: file.name },
    }));
    this.entries.push(...added);
    await Promise.all([this.remove(replaced), ...added.map((entry) => this.#keep(entry))]);
    this.#run();
  }

  /**
   * @param {Entry} entry
   * @param {string} password
   */
  unlock(entry, password) {
    Object.assign(entry, { upload: { ...entry.upload, password }, id: undefined, job: undefined, problem: undefined });
    entry.sent = 0;
    this.#run();
  }

  /**
   * Take files off the table, and cancel those that are waiting. History keeps what it has.
   *
   * @param {Entry[]} entries
   */
  async remove(entries) {
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
    this.onChange();
    await chrome.storage.local.remove(entries.map(({ key }) => key));
    // Last first, so that the daemon starts on none of them.
    for (const { id, saved } of entries.toReversed()) {
      if (id && !saved) await cancelJob(id).catch(() => {}); // A job that the daemon lacks needs no cancelling.
    }
  }

  /** @param {Entry} entry */
  async #keep(entry) {
    const { key, name, id, saved, problem } = entry;
    if (!this.entries.includes(entry)) return;
    await chrome.storage.local.set({ [key]: saved ? { id, saved } : { name, id, problem } });
  }

  async #run() {
    this.onChange();
    if (this.#running) return;
    this.#running = true;
    while (this.entries.some(isPending)) {
      try {
        await this.#sendAll();
        await this.#poll();
        this.trouble = null;
      } catch (error) {
        this.trouble = asProblem(error);
      }
      this.onChange();
      if (this.entries.some(isPending)) await pause(POLL_MS);
    }
    this.#running = false;
  }

  /** Every file goes to the daemon straight away, since from then on the tab may be closed. */
  async #sendAll() {
    for (let entry = this.entries.find(isUnsent); entry; entry = this.entries.find(isUnsent)) {
      try {
        entry.job = await startJob(/** @type {Upload} */ (entry.upload), { batch: true });
        entry.id = entry.job.saved_as ?? entry.job.id;
        entry.saved = Boolean(entry.job.saved_as);
        entry.sent = (entry.sent ?? 0) + 1;
        if (!this.entries.includes(entry)) await cancelJob(entry.job.id);
      } catch (error) {
        const problem = asProblem(error);
        if (problem.code === "busy") return; // The queue is full, and has room again when a file is done.
        if (AWAY.includes(problem.code)) throw error;
        entry.problem = problem;
      }
      await this.#keep(entry);
      this.onChange();
    }
  }

  async #poll() {
    const jobs = new Map((await getJobs()).map((job) => [job.id, job]));
    const ended = [];
    for (const entry of this.entries.filter((entry) => isPending(entry) && entry.id)) {
      const job = entry.saved ? undefined : jobs.get(String(entry.id));
      entry.job = job;
      if (job && isWorking(job)) continue;
      if (job?.saved_as) Object.assign(entry, { id: job.saved_as, saved: true });
      if (job && job.state !== "done") entry.problem = job.error ?? CANCELLED;
      else ended.push(entry);
      await this.#keep(entry);
    }
    if (ended.length) await this.#fetchRows(ended);
  }

  /** @param {Entry[]} entries */
  async #fetchRows(entries) {
    const ids = [...new Set(entries.map(({ id }) => String(id)))];
    const { rows, missing } = await getBatch(ids);
    const found = ids.filter((id) => !missing.includes(id));
    for (const entry of entries) {
      const row = rows[found.indexOf(String(entry.id))];
      const isTwin = this.entries.some((other) => other.row && other.id === entry.id);
      if (isTwin || (!row && entry.saved)) await this.remove([entry]);
      // A job that is gone but has a row ended while no tab was watching, and history took it.
      else if (row) Object.assign(entry, { row, upload: undefined, saved: entry.saved || !entry.job });
      else if (entry.upload && Number(entry.sent) <= RESENDS) entry.id = undefined;
      else entry.problem = LOST;
      await this.#keep(entry);
    }
  }
}
