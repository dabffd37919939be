'use strict';

// What tinybench does here. It is optional, and an ES module, so it is loaded on first use.

/**
 * @type {Promise<typeof import('tinybench', { with: { 'resolution-mode': 'import' } })> |
 *   undefined}
 */
let loading;
const loadTinybench = () => (loading ??= import('tinybench'));

/**
 * Samples `work` until `durationMs` is spent, and at least once.
 * @param {() => unknown} work
 * @param {{ async: boolean, durationMs: number }} options
 * @returns {Promise<{ samplesMs: number[], totalMs: number }>}
 */
async function takeSamples(work, { async, durationMs }) {
  const { Bench, Task } = await loadTinybench();
  const bench = new Bench({ time: durationMs, iterations: 1, retainSamples: true, throws: true });
  const task = new Task(bench, 'round', work, { async });
  const { result } = async ? await task.run() : task.runSync();
  if (result.state !== 'completed' || !result.latency.samples)
    throw new Error(`tinybench gave no samples, and left a task ${result.state}`);
  return { samplesMs: result.latency.samples, totalMs: result.totalTime };
}

/**
 * The median absolute deviation, which a neighbour's burst moves as little as it does the median.
 * @param {number[]} samples at least one
 */
async function deviationOf(samples) {
  const { medianAbsoluteDeviation } = await loadTinybench();
  const sorted = samples.toSorted((a, b) => a - b);
  return medianAbsoluteDeviation(
    /** @type {Parameters<typeof medianAbsoluteDeviation>[0]} */ (sorted),
  );
}

module.exports = { deviationOf, takeSamples };
