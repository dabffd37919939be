'use strict';
// Simulated annealing over one kernel's schedule. The machine's speed drifts, so a candidate is
// only ever compared with the best so far, timed in the same run.
const { interleaved, unscheduled } = require('../catalog.js');
const { Unschedulable } = require('../errors.js');
const { buildKernel } = require('../kernel.js');
const { verify } = require('../verify.js');
const { movesFor, seededRandom } = require('./moves.js');

/** @import { Candidate, Rig, Schedule, Variant } from '../types.js' */
/**
 * @typedef {object} Search
 * @property {Rig} rig
 * @property {string} seed
 * @property {number} milliseconds
 * @property {Schedule[]} hints schedules that suited similar kernels
 * @property {(tried: number, gain: number) => void} onProgress
 */

const QUICK_ROUNDS = 5;
const CAREFUL_ROUNDS = 25;
const FINAL_ROUNDS = 100;
/** The slow-down that is accepted with probability 1/e, at the start and at the end. */
const [HOT, COLD] = [0.025, 0.002];
/** A smaller gain is noise. */
const MARGIN = 0.002;

/**
 * The geometric mean, so that a tenth lost in any trial costs the same.
 * @param {number[]} times
 */
const cost = (times) =>
  Math.exp(times.reduce((sum, time) => sum + Math.log(time), 0) / times.length);

/**
 * @param {Variant} variant
 * @param {Search} search
 */
function anneal(variant, { rig, seed, milliseconds, hints, onProgress }) {
  const random = seededRandom(`${seed} ${variant.symbol}`);
  const moves = movesFor(variant, random, rig);
  /** @param {Schedule} schedule */
  function assemble(schedule) {
    try {
      return rig.assemble({ ...variant, schedule });
    } catch (error) {
      if (error instanceof Unschedulable) return undefined;
      throw error;
    }
  }

  const shipped = rig.assemble(variant);
  let best = shipped;
  let current = { candidate: best, slowdown: 1 };
  let gain = 1;
  let tried = 0;
  /**
   * @param {Candidate} candidate
   * @param {number} rounds
   */
  function slowdownOf(candidate, rounds) {
    const [ofBest, ofCandidate] = rig.race([best, candidate], rounds).map(cost);
    return ofCandidate / ofBest;
  }

  const started = performance.now();
  const waiting = [...hints];
  for (let progress = 0; progress < 1; progress = (performance.now() - started) / milliseconds) {
    let schedule = waiting.pop();
    if (!schedule) {
      schedule = current.candidate.variant.schedule;
      do schedule = { ...schedule, ...moves[Math.floor(random() * moves.length)](schedule) };
      while (random() < 0.5);
    }
    const candidate = assemble(schedule);
    if (!candidate || candidate.code === current.candidate.code) continue;
    let slowdown = slowdownOf(candidate, QUICK_ROUNDS);
    if (slowdown < 1) slowdown = slowdownOf(candidate, CAREFUL_ROUNDS);
    if (slowdown < 1 - MARGIN) {
      best = candidate;
      gain /= slowdown;
      current = { candidate, slowdown: 1 };
    } else if (
      random() < Math.exp((current.slowdown - slowdown) / (HOT * (COLD / HOT) ** progress))
    ) {
      current = { candidate, slowdown };
    } else if (random() < 0.05) {
      current = { candidate: best, slowdown: 1 };
    }
    onProgress(++tried, gain);
  }

  const { description, tier, rounds } = variant;
  const baselines = [interleaved(description, tier, rounds), unscheduled(rounds)].map((schedule) =>
    rig.assemble({ ...variant, schedule }),
  );
  const finalists = [shipped, best, ...baselines];
  const times = rig.race(finalists, FINAL_ROUNDS);
  const winner = [0, 1, 2].reduce((a, b) =>
    cost(times[b]) < cost(times[a]) * (1 - MARGIN) ? b : a,
  );
  verify(finalists[winner].variant, buildKernel(finalists[winner].variant).text);
  rig.forget();
  const [won, plain, single] = [winner, 2, 3].map((index) => cost(times[index]));
  return {
    schedule: finalists[winner].variant.schedule,
    tried,
    costPerBlock: won,
    overInterleaved: plain / won,
    overUnscheduled: single / won,
  };
}

module.exports = { anneal, cost };
