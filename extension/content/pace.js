/** Keeps our work on the page's thread in short tasks. */

const SLICE = 12; // milliseconds

/** Unlike a timer, a message is not slowed down in a background tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}

/**
 * Run a generator to its end, pausing at a `yield` whenever its slice of time is up.
 *
 * @template T
 * @param {Generator<void, T>} work
 */
export async function paced(work) {
  for (;;) {
    const until = performance.now() + SLICE;
    do {
      const step = work.next();
      if (step.done) return step.value;
    } while (performance.now() < until);
    await nextTask();
  }
}
