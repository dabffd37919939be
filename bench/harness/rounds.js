'use strict';
// Contenders alternate in short rounds, so that a busy neighbour slows them all alike.

const { setImmediate: yieldToLoop } = require('node:timers/promises');
const { mapValues, shuffled } = require('./lists.js');
const { summarize } = require('./statistics.js');

const MIN_ROUNDS = 3;

// Spares the user from passing --expose-gc.
require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');

/** Unlike a full collection, this costs next to nothing when a round left no garbage. */
async function collectYoungGarbage() {
  gc({ type: 'minor' });
  // Native finalizers run from the event loop.
  await yieldToLoop();
  // ArrayBuffers are freed in the background, and the next collection waits for that.
  gc({ type: 'minor' });
}

function collectAllGarbage() {
  gc();
  return collectYoungGarbage();
}

/** @type {Record<string, string>} */
const HEAPS = { plain: 'a plain heap', large: 'a million objects' };
/** @type {object[]} */
const live = [];

/** @param {string} heap one of HEAPS, which this process then holds for good */
function fillHeap(heap) {
  if (heap === 'large') while (live.length < 1e6) live.push({ id: live.length });
}

/**
 * Runs every runner once in each round. The order is random, so that the garbage that survives one
 * is not always left to the same successor.
 * @type {(runners: Bench.Runners, roundCount: number, warmUps?: number) => Promise<Bench.Timings>}
 */
async function alternate(runners, roundCount, warmUps = 0) {
  const rounds = mapValues(runners, () => /** @type {(Bench.Round | number)[]} */ ([]));
  for (let i = -warmUps; i < Math.max(MIN_ROUNDS, roundCount); i++)
    for (const name of shuffled(Object.keys(runners))) rounds[name].push(await runners[name]());
  return mapValues(rounds, (all) => summarize(all.slice(warmUps)));
}

/** @type {(call: () => unknown) => Promise<number>} in milliseconds */
async function timeOnce(call) {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

module.exports = { HEAPS, alternate, collectAllGarbage, collectYoungGarbage, fillHeap, timeOnce };
