'use strict';

// The clock and the AES unit, timed in the same race as the rows that they are to explain.

const { info } = require('../../../lib/index.js');
const { HAS_SOURCES, buildCpp } = require('../../peers/build.js');
const { withResidents } = require('./resident.js');
const { race } = require('./rounds.js');

/**
 * @typedef {import('./rounds.js').Entrant} Entrant
 * @typedef {import('../../harness/run.js').Measured} Measured
 * @typedef {object} Hardware
 * @property {number} cycleNs
 * @property {number} vectorBits
 * @property {number} blockLatencyNs of one 128-bit round, which is what a single serial stream
 *   waits for
 * @property {number} vectorLatencyNs
 * @property {number} vectorIntervalNs between independent rounds
 */

/** @type {Record<string, number | undefined>} */
const VECTOR_BITS = { aesni: 128, avx: 128, vaes256: 256, vaes512: 512 };
// No x86 processor multiplies in fewer cycles, so neither chain can overstate the clock, and the
// faster is the nearer.
const MULTIPLY_CYCLES = 3;

/**
 * @param {typeof import('./resident.js').startResident} start
 * @returns {Promise<{ entrants: Entrant[], problem?: string, read: (timings: Measured['timings'])
 *   => Hardware | undefined }>}
 */
async function enterProbe(start) {
  if (!HAS_SOURCES) return { entrants: [], read: () => undefined };
  const vectorBits = VECTOR_BITS[info().backend] ?? 0;
  const build = vectorBits ? buildCpp('probe') : { problem: 'the backend is not native' };
  if ('problem' in build) {
    const problem = `No cycles or limits: they need a native backend and a C++ compiler, which CXX may name (${build.problem}).`;
    return { entrants: [], problem, read: () => undefined };
  }
  const probe = start('the probe', build.program);
  /** @type {Entrant[]} */
  const entrants = [];
  /** @type {Record<string, number>} */
  const instructions = {};
  for (const name of new Set([
    'add',
    'multiply',
    'latency128',
    `latency${vectorBits}`,
    `throughput${vectorBits}`,
  ])) {
    const { reply, time } = await probe.add(name);
    instructions[name] = Number(reply);
    entrants.push({ name, time: async (calls) => (await time(calls))[0] });
  }
  return {
    entrants,
    read(timings) {
      /** @param {string} name */
      const eachNs = (name) => timings[name].bestNs / instructions[name];
      return {
        cycleNs: Math.min(eachNs('add'), eachNs('multiply') / MULTIPLY_CYCLES),
        vectorBits,
        blockLatencyNs: eachNs('latency128'),
        vectorLatencyNs: eachNs(`latency${vectorBits}`),
        vectorIntervalNs: eachNs(`throughput${vectorBits}`),
      };
    },
  };
}

/**
 * @param {Entrant[][]} rows the first of each is compared with the rest
 * @param {number} timeMs
 * @returns {Promise<Measured[]>} with the hardware's figures, where they can be had
 */
function raceWithProbe(rows, timeMs) {
  return withResidents(async (start) => {
    const { entrants, problem, read } = await enterProbe(start);
    const [probeTimings, ...rowTimings] = await race([entrants, ...rows], timeMs);
    const hardware = read(probeTimings);
    return rowTimings.map((timings) => {
      const [[, subject], ...peers] = Object.entries(timings);
      const ratios = Object.fromEntries(
        peers.map(([name, { bestNs }]) => [name, bestNs / subject.bestNs]),
      );
      return { timings, ratios, figures: { ...hardware }, problems: problem ? [problem] : [] };
    });
  });
}

module.exports = { raceWithProbe };
