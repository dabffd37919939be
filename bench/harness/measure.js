'use strict';

const { collectAllGarbage, collectRecentGarbage } = require('./garbage.js');
const { deviationOf, takeSamples } = require('./samples.js');
const { unshared } = require('./unshared.js');

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {() => unknown} call the work to time
 * @property {(output: any) => boolean} isCorrect judges the first call's result, before anything is
 *   timed
 * @property {boolean} [async] `call` returns a promise, which is awaited before the next call
 * @property {() => void} [prepare] runs, untimed, before the check and before each round
 * @typedef {object} Timing
 * @property {number} medianNs one call in the median round, with the collection of its garbage
 * @property {number} bestNs one call in the fastest round, without the collection that ends the
 *   round
 * @property {number[]} roundsNs one call in each round, counted like `medianNs`
 * @property {number} calls in all rounds together
 * @property {number} [spread] the samples' median absolute deviation, as a share of their median
 * @typedef {{ calls: number, callsMs: number, totalMs: number }} Round
 * @typedef {Round & { samplesMs: number[] }} SampledRound each sample is the time of one call
 */

const MAX_ROUNDS = 11;
const MIN_ROUNDS = 3;
const MIN_ROUND_MS = 1;
const SAMPLES_A_ROUND = 16;
const WARM_UP_SHARE = 0.25;
// How many times its allotted time a contender with long calls may take before rounds are dropped.
const MAX_OVERRUN = 4;

class WrongOutputError extends Error {}

/**
 * Results go to `sink` so that the compiler cannot drop the work.
 * @param {() => unknown} call
 * @param {number} count
 * @param {{ output: unknown }} sink
 */
function repeat(call, count, sink) {
  for (let i = 0; i < count; i++) sink.output = call();
  sink.output = undefined;
}

/** @type {(...args: Parameters<typeof repeat>) => Promise<void>} */
const repeatAsync = async (call, count, sink) => {
  for (let i = 0; i < count; i++) sink.output = await call();
  sink.output = undefined;
};

/**
 * A sample is a batch of calls, since reading the clock costs as much as a short call.
 * @param {Contender} contender
 * @param {number} roundMs Rounds of equal length weigh the fixed cost of a collection equally on
 *   every contender.
 */
function createRunner({ name, call, prepare, async = false }, roundMs) {
  const loop = unshared(async ? repeatAsync : repeat);
  const sink = { output: undefined };
  let batchSize = 1;
  const batch = () => loop(call, batchSize, sink);

  /** @returns {Promise<SampledRound>} */
  async function runRound() {
    prepare?.();
    const { samplesMs, totalMs: callsMs } = await takeSamples(batch, {
      async,
      durationMs: roundMs,
    });
    const collectionStart = performance.now();
    await collectRecentGarbage();
    const totalMs = callsMs + performance.now() - collectionStart;
    const calls = samplesMs.length * batchSize;
    const round = { calls, callsMs, totalMs, samplesMs: samplesMs.map((ms) => ms / batchSize) };
    batchSize = Math.max(1, Math.round((calls * roundMs) / callsMs / SAMPLES_A_ROUND));
    return round;
  }

  return { name, runRound, rounds: /** @type {SampledRound[]} */ ([]) };
}

/**
 * @param {() => Promise<Round>} runRound
 * @param {number} durationMs
 * @returns {Promise<number>} the milliseconds that a call takes by now
 */
async function warmUp(runRound, durationMs) {
  const end = performance.now() + durationMs;
  let round = await runRound();
  while (performance.now() < end) round = await runRound();
  return round.totalMs / round.calls;
}

/**
 * @template T
 * @param {T[]} items
 */
function shuffled(items) {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** @param {number[]} values */
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {Round[]} rounds
 * @returns {Timing}
 */
function summarize(rounds) {
  const roundsNs = rounds.map(({ totalMs, calls }) => (1e6 * totalMs) / calls);
  return {
    medianNs: median(roundsNs),
    bestNs: 1e6 * Math.min(...rounds.map(({ callsMs, calls }) => callsMs / calls)),
    roundsNs,
    calls: rounds.reduce((sum, { calls }) => sum + calls, 0),
  };
}

/** @param {number[]} times of one call each, in milliseconds */
const summarizeSingles = (times) =>
  summarize(times.map((ms) => ({ calls: 1, callsMs: ms, totalMs: ms })));

/** @param {number[]} samples */
const spreadOf = async (samples) => (await deviationOf(samples)) / median(samples);

/**
 * For what a suite times by itself, such as a process or a server: each round is then one sample.
 * @param {Record<string, Timing>} timings
 */
async function fillSpreads(timings) {
  for (const timing of Object.values(timings)) timing.spread ??= await spreadOf(timing.roundsNs);
}

/**
 * Gives every contender a turn in each round, in random order.
 * @param {{ name: string, runRound: () => number | Promise<number> }[]} runners a round gives one
 *   call's ms
 * @param {number} roundCount
 */
async function alternate(runners, roundCount) {
  const entries = runners.map((runner) => ({ ...runner, times: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < Math.max(MIN_ROUNDS, roundCount); round++) {
    for (const { runRound, times } of shuffled(entries)) times.push(await runRound());
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, summarizeSingles(times)]));
}

/** @param {Contender} contender */
async function checkOutput({ name, call, prepare, isCorrect }) {
  prepare?.();
  if (!isCorrect(await call()))
    throw new WrongOutputError(`${name} gave a wrong output, so it was not timed`);
}

/**
 * Checks the contenders, then alternates them in short rounds, so that a busy neighbour slows them
 * all alike. Each round ends by collecting its own garbage on its own clock, and the order is
 * random, so that whatever survives is not always left to the same successor.
 * @param {Contender[]} contenders
 * @param {{ timeMs: number }} options the time to spend on each contender
 * @returns {Promise<Record<string, Timing>>} by name, in the order given
 */
async function measure(contenders, { timeMs }) {
  for (const contender of contenders) await checkOutput(contender);
  await collectAllGarbage();

  const runners = contenders.map((contender) => createRunner(contender, timeMs / MAX_ROUNDS));
  let longestCallMs = 0;
  for (const { runRound } of runners) {
    longestCallMs = Math.max(longestCallMs, await warmUp(runRound, timeMs * WARM_UP_SHARE));
  }

  const roundCount = Math.max(
    MIN_ROUNDS,
    Math.min(MAX_ROUNDS, timeMs / MIN_ROUND_MS, Math.floor((timeMs * MAX_OVERRUN) / longestCallMs)),
  );
  for (let round = 0; round < roundCount; round++) {
    for (const { rounds, runRound } of shuffled(runners)) rounds.push(await runRound());
  }
  /** @type {Record<string, Timing>} */
  const timings = {};
  for (const { name, rounds } of runners) {
    const spread = await spreadOf(rounds.flatMap(({ samplesMs }) => samplesMs));
    timings[name] = { ...summarize(rounds), spread };
  }
  return timings;
}

/**
 * How many times faster `subject` is than `peer`, compared round by round: when the machine changes
 * speed halfway, the two medians can fall on opposite sides of the change.
 * @param {Timing} subject
 * @param {Timing} peer from the same call of `measure`
 */
function speedup(subject, peer) {
  return median(subject.roundsNs.map((nanoseconds, round) => peer.roundsNs[round] / nanoseconds));
}

/**
 * @param {Record<string, Timing>} timings
 * @returns {Record<string, number>} by peer: how many times faster the first contender is
 */
function speedups(timings) {
  const [[, subject], ...peers] = Object.entries(timings);
  return Object.fromEntries(peers.map(([name, peer]) => [name, speedup(subject, peer)]));
}

module.exports = {
  alternate,
  checkOutput,
  fillSpreads,
  measure,
  median,
  shuffled,
  speedup,
  speedups,
  summarize,
  summarizeSingles,
  WrongOutputError,
};
