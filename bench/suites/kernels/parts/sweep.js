'use strict';

const { configure } = require('../../../../lib/index.js');
const { grid } = require('../../../harness/grid.js');
const { groupBy } = require('../../../harness/group-by.js');
const { formatLabelled } = require('../../../harness/table.js');
const { KiB, formatRatio, formatSize, formatTime } = require('../../../harness/units.js');
const { BLOCK } = require('../cycles.js');
const { race } = require('../rounds.js');
const {
  CONFIRMATIONS,
  TOLERANCE,
  confirmCliffs,
  findCliffs,
  findSteps,
  heightOf,
} = require('../sweep/cliffs.js');
const { enterLengths, enterStreams } = require('../sweep/series.js');

/**
 * @typedef {import('./index.js').Part} Part
 * @typedef {import('./index.js').Row} Row
 */

/** @type {(count: number, step: number) => number[]} */
const multiples = (count, step) => Array.from({ length: count }, (_, i) => (i + 1) * step);

// Kernels change their method at powers of two, and have their longest tails just below them.
const LENGTHS = [
  ...multiples(16, BLOCK),
  ...multiples(16, 4 * BLOCK),
  ...multiples(8, 16 * BLOCK),
  ...[1, 2, 4, 8, 16, 32, 64].flatMap((n) => [-BLOCK, 0, BLOCK].map((step) => n * KiB + step)),
  ...[3, 6, 12, 24].map((n) => n * KiB),
  ...[100, 200, 500, 1000, 1400, 1500, 4000, 8000, 9000, 16000],
];
const DEFAULTS = {
  modes: ['gcm', 'ctr', 'cbc', 'xts'],
  bits: [128, 256],
  directions: ['encrypt', 'decrypt'],
  sizes: [...new Set(LENGTHS)].sort((a, b) => a - b),
};
const STREAMS = multiples(17, 1);
const STREAM_SIZES = [KiB, 16 * KiB];
const SERIAL_MODES = ['cbc', 'pcbc', 'cfb', 'ofb', 'ccm'];
// There are a thousand cases, so each gets fewer and shorter rounds than a row of another table.
const ROUND_MS = 0.1;
const SHARE_OF_ROUNDS = 0.2;

/**
 * A row is a whole series, and `cases` lists its lengths or stream counts.
 * @type {Part['rows']}
 */
function rows(options) {
  /** @param {number[]} sizes */
  const points = (sizes) =>
    grid(options, { ...DEFAULTS, sizes }).filter(
      ({ spec, size }) => !spec.mode.padded || size % BLOCK === 0,
    );
  const lengths = [...groupBy(points(DEFAULTS.sizes), ({ row }) => row.group).values()]
    .filter((series) => series.length > 1)
    .map((series) => {
      const { row } = series[series.length - 1];
      const cases = series.map(({ size }) => size).join();
      return { ...row, label: 'lengths', params: { ...row.params, over: 'lengths', cases } };
    });
  const streams = points(STREAM_SIZES)
    .filter(
      ({ spec, direction }) => direction === 'encrypt' && SERIAL_MODES.includes(spec.mode.name),
    )
    .map(({ row }) => ({
      ...row,
      label: `streams of ${row.label}`,
      params: { ...row.params, over: 'streams', cases: STREAMS.join() },
    }));
  return [...lengths, ...streams];
}

/**
 * @param {Row[]} series
 * @param {number[][]} cases for each series
 * @param {number} timeMs
 */
async function raceCases(series, cases, timeMs) {
  const entrants = [];
  for (const [i, { params }] of series.entries()) {
    const enter = params.over === 'lengths' ? enterLengths : enterStreams;
    const entered = cases[i].length > 0 ? await enter(params, cases[i]) : [];
    entrants.push(entered.map((entrant) => ({ ...entrant, roundMs: ROUND_MS })));
  }
  return race(entrants, timeMs * SHARE_OF_ROUNDS);
}

/** @param {Record<string, import('../../../harness/measure.js').Timing>} timings */
const costsOf = (timings) =>
  new Map(Object.entries(timings).map(([name, { bestNs }]) => [Number(name), bestNs]));

/** @type {Part['measure']} */
async function measure(series, timeMs) {
  configure({ threads: 1 });
  const all = series.map(({ params }) => String(params.cases).split(',').map(Number));
  const timings = await raceCases(series, all, timeMs);
  const suspects = timings.map(costsOf).map((costs) => [...findCliffs(costs), ...findSteps(costs)]);
  const cliffs = await confirmCliffs(suspects, async (cases) =>
    (await raceCases(series, cases, timeMs)).map(costsOf),
  );
  return series.map((_, i) => ({ timings: timings[i], ratios: {}, cliffs: cliffs[i] }));
}

/**
 * @param {import('../../../harness/run.js').Result[]} results
 * @param {boolean} steps rather than cliffs
 */
function formatList(results, steps) {
  const lines = results.flatMap(({ group, params, cliffs = [] }) => {
    /** @param {number} each */
    const name = (each) =>
      params.over === 'lengths' ? formatSize(each) : `${each} × ${formatSize(Number(params.size))}`;
    return cliffs
      .filter(({ perByte = false }) => perByte === steps)
      .map((cliff) => [
        group,
        name(cliff.smaller),
        formatTime(cliff.smallerNs),
        name(cliff.larger),
        formatTime(cliff.largerNs),
        formatRatio(heightOf(cliff)),
      ]);
  });
  const count = results.reduce((sum, { timings }) => sum + Object.keys(timings).length, 0);
  const what = steps ? 'a byte than the one before (steps)' : 'than a larger one';
  const percent = Math.round(100 * (TOLERANCE - 1));
  return [
    ...(lines.length > 0
      ? [formatLabelled(['', 'case', 'time', 'larger case', 'time', 'ratio'], lines)]
      : []),
    `Cases that cost ${percent}% more ${what}: ${lines.length} of ${count}.`,
    '',
  ];
}

/** @type {Part['format']} */
const format = (results) => [
  ...formatList(results, false),
  ...formatList(results, true),
  `Rounds take ${ROUND_MS} ms. A pair is listed only if it shows in ${CONFIRMATIONS} more races, each with new keys and buffers;`,
  'its mildest result is given. Streams are one encryptMany call, with a key each. --json has the time of every case.',
];

module.exports = { title: 'Cliffs over lengths and stream counts', rows, measure, format };
