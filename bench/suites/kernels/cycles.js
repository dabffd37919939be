'use strict';
// The clock and the AES unit, timed in the same race as the rows that they are to explain.

const { info } = require('../../../lib/index.js');
const { BLOCK, race, speedups } = require('../../harness/index.js');
const { loadIfShipped } = require('../index.js');

/** @type {typeof import('./native/index.js') | undefined} */
const native = loadIfShipped('kernels/native/index.js');

/** @type {Record<string, number | undefined>} */
const VECTOR_BITS = { aesni: 128, avx: 128, vaes256: 256, vaes512: 512 };
// No x86 processor multiplies in fewer cycles, so neither chain can overstate the clock, and the
// faster is the nearer.
const MULTIPLY_CYCLES = 3;

/**
 * Ratios compare the best rounds. The figures are the hardware's, where they can be had.
 * @type {(rows: Bench.Timers[], scope: Bench.Scope) => Promise<Bench.Measured[]>}
 */
async function raceWithProbe(rows, scope) {
  const vectorBits = VECTOR_BITS[info().backend] ?? 0;
  const [latency, throughput] = [`latency${vectorBits}`, `throughput${vectorBits}`];
  const probe = vectorBits ? native?.start('probe', scope) : native && 'no x86 tier is in use';
  /** @type {Bench.Timers} */
  const timers = {};
  let instructions = 0;
  if (typeof probe === 'function') {
    for (const name of new Set(['add', 'multiply', 'latency128', latency, throughput])) {
      const { output, time } = await probe(name);
      [timers[name], instructions] = [time, output.readUInt32LE()];
    }
  }
  const all = await race([...rows, timers], scope.timeMs);
  /** @param {string} name */
  const eachNs = (name) => all[rows.length][name].bestNs / instructions;
  /** @type {Record<string, number> | false} */
  const figures = instructions > 0 && {
    cycleNs: Math.min(eachNs('add'), eachNs('multiply') / MULTIPLY_CYCLES),
    vectorBits,
    // Of one 128-bit round, which is what a single serial message waits for.
    blockLatencyNs: eachNs('latency128'),
    vectorLatencyNs: eachNs(latency),
    vectorIntervalNs: eachNs(throughput),
  };
  const problem = `No cycles or limits: they need an x86 tier and a C++ compiler, which CXX may name (${probe}).`;
  return all.slice(0, -1).map((timings) => ({
    timings,
    ratios: speedups(timings, (subject, peer) => peer.bestNs / subject.bestNs),
    figures: figures || {},
    problems: typeof probe === 'string' ? [problem] : [],
  }));
}

/** @param {Bench.Params} params CCM runs the cipher twice for each block. */
const roundsPerByte = ({ bits, mode }) => ((bits / 32 + 6) * (mode === 'ccm' ? 2 : 1)) / BLOCK;

/** @type {(result: Bench.Result) => number} NaN where the clock was not measured */
const cyclesPerByte = ({ timings, figures, bytes }) =>
  timings.aesni.bestNs / (figures?.cycleNs ?? NaN) / bytes;

/** @type {(title: string, figure: (result: Bench.Result) => number, decimals?: number) => Bench.Column} */
const figureColumn = (title, figure, decimals = 3) => [
  title,
  (result) => Number.isFinite(figure(result)) && figure(result).toFixed(decimals),
];

module.exports = { cyclesPerByte, figureColumn, native, raceWithProbe, roundsPerByte };
