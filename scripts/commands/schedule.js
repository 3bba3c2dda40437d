/** @typedef {{name: string, after?: string, work: () => Promise<unknown>}} Job */

/**
 * Runs jobs in order, `lanes` at a time, passing over any that still waits for another. A failure stops only the jobs
 * that come after that one. Returns the names of those that failed or never ran.
 * @type {(jobs: Job[], lanes: number) => Promise<string[]>}
 */
export async function schedule(jobs, lanes) {
  const waiting = new Set(jobs);
  const running = new Set();
  const passed = new Set();
  for (;;) {
    const next = [...waiting].find(({ after }) => !after || passed.has(after));
    if (next && running.size < lanes) {
      waiting.delete(next);
      const ended = next
        .work()
        .then(
          () => passed.add(next.name),
          () => {},
        )
        .finally(() => running.delete(ended));
      running.add(ended);
    } else if (running.size > 0) {
      await Promise.race(running);
    } else {
      return jobs.map(({ name }) => name).filter((name) => !passed.has(name));
    }
  }
}
