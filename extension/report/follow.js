/** Following a job to its end, through a restart of the daemon if need be. */

import { asProblem } from "../common/client.js";
import { getJob, isWorking, nullIfNotFound } from "./api.js";
import { pause } from "./controls.js";

/** @import { Job } from "./types.js" */

/**
 * @typedef {object} Watcher
 * @property {AbortSignal} signal
 * @property {(job: Job) => unknown} onProgress The job's `claims` are those found since the last call.
 * @property {() => unknown} onAway The daemon does not answer. It is waited for.
 * @property {(() => Promise<Job>) | null} resend Starts the job anew, if the file is still at hand.
 */

/** Polls start quick, for the first marks, and then slow down to leave the processor to the model. */
const POLL_MS = { first: 30, growth: 1.1, slowest: 400 };
const RECONNECT_MS = 1000;
/** A file that brings the daemon down must not be sent to it for ever. */
export const RESENDS = 2;

/**
 * @param {string} id
 * @param {number} after
 * @param {Watcher} watcher
 */
async function poll(id, after, { signal, onAway }) {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await getJob(id, after).catch(nullIfNotFound);
    } catch (error) {
      if (asProblem(error).code !== "daemon-down") throw error;
    }
    onAway();
    await pause(RECONNECT_MS);
  }
}

/**
 * @param {Job} job
 * @param {Watcher} watcher
 * @returns {Promise<Job | null>} The job as it ended, or null if the daemon lost it.
 */
export async function followJob(job, watcher) {
  let [after, delay, resends] = [0, POLL_MS.first, 0];
  while (isWorking(job)) {
    watcher.signal.throwIfAborted();
    watcher.onProgress(job);
    const last = job.claims?.at(-1);
    if (last) after = last.index + 1;
    await pause(delay);
    delay = Math.min(delay * POLL_MS.growth, POLL_MS.slowest);
    const next = await poll(job.id, after, watcher);
    watcher.signal.throwIfAborted();
    if (next) job = next;
    else if (watcher.resend && resends++ < RESENDS) job = await watcher.resend();
    else return null;
  }
  return job;
}
