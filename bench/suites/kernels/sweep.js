'use strict';
// Looks for cliffs, which cost more than a larger case, and for steps (`perByte`), which cost more
// for each byte than the case before. A case is a length, or the number of messages in a batch.

const aesni = require('../../../lib/index.js');
const { createMessage, createMessages, fillsOutputs } = require('../../contenders/prepared.js');
const { BLOCK, formatTable, groupBy, mapSeries, specFor } = require('../../harness/index.js');
const { createTimers, race, unshared } = require('../../harness/loops.js');
const { KiB, formatRatio, formatSize, formatTime } = require('../../harness/units.js');
const { unpaddedGrid } = require('./timers.js');

/**
 * @typedef {Record<string, { bestNs: number }>} Costs by case, which puts them in rising order
 * @typedef {(params: Bench.Params, cases: number[]) => Promise<Bench.Contender[]>} Series
 * @typedef {Record<'smaller' | 'larger' | 'smallerNs' | 'largerNs', number> & { perByte?: boolean }} Cliff
 */

const TOLERANCE = 1.1;
const CONFIRMATIONS = 3;
// There are a thousand cases, so each gets fewer and shorter rounds than a row of another table.
const ROUND_MS = 0.1;
const SHARE_OF_ROUNDS = 0.2;
const MODES = ['gcm', 'ctr', 'cbc', 'xts'];
const SERIAL_MODES = ['cbc', 'pcbc', 'cfb', 'ofb', 'ccm'];

/** @type {(count: number, step: number) => number[]} */
const multiples = (count, step) => Array.from({ length: count }, (_, i) => (i + 1) * step);

// Kernels change their method at powers of two, and have their longest tails just below them.
const LENGTHS = new Set([
  ...multiples(16, BLOCK),
  ...multiples(16, 4 * BLOCK),
  ...multiples(8, 16 * BLOCK),
  ...[1, 2, 4, 8, 16, 32, 64].flatMap((n) => [-BLOCK, 0, BLOCK].map((step) => n * KiB + step)),
  ...[3, 6, 12, 24].map((n) => n * KiB),
  ...[100, 200, 500, 1000, 1400, 1500, 4000, 8000, 9000, 16000],
]);

/** @param {Cliff} cliff */
const heightOf = ({ smaller, larger, smallerNs, largerNs, perByte }) =>
  perByte ? largerNs / larger / (smallerNs / smaller) : smallerNs / largerNs;

/** @type {(costs: Costs, smaller: number, larger: number) => Cliff} */
function pairOf(costs, smaller, larger) {
  return { smaller, larger, smallerNs: costs[smaller].bestNs, largerNs: costs[larger].bestNs };
}

/**
 * Holds each case against the cheapest of all larger ones, since a cliff may be many cases wide. A
 * threshold that starts too early shows only as a step, when every larger case pays for it too.
 * @type {(costs: Costs) => Cliff[]}
 */
function findCliffs(costs) {
  const cases = Object.keys(costs).map(Number);
  const pairs = cases.slice(0, -1).flatMap((smaller, i) => {
    const [cheapest] = cases.slice(i + 1).sort((a, b) => costs[a].bestNs - costs[b].bestNs);
    const step = { ...pairOf(costs, smaller, cases[i + 1]), perByte: true };
    return [pairOf(costs, smaller, cheapest), step];
  });
  return pairs.filter((pair) => heightOf(pair) >= TOLERANCE);
}

/**
 * Keeps the suspects of each series that show in every new race, with their mildest figures.
 * @type {(suspects: Cliff[][], raceAgain: (cases: number[][]) => Promise<Costs[]>) => Promise<Cliff[][]>}
 */
async function confirmCliffs(suspects, raceAgain) {
  for (let attempt = 0; attempt < CONFIRMATIONS; attempt++) {
    const cases = suspects.map((all) => [...new Set(all.flatMap((c) => [c.smaller, c.larger]))]);
    suspects = (await raceAgain(cases)).map((costs, i) =>
      suspects[i].flatMap((before) => {
        const now = { ...before, ...pairOf(costs, before.smaller, before.larger) };
        if (heightOf(now) < TOLERANCE) return [];
        return heightOf(now) < heightOf(before) ? now : before;
      }),
    );
  }
  return suspects;
}

/** @type {Record<string, (item: import('../../contenders/prepared.js').Item) => Buffer>} */
const CALLS = {
  encrypt: ({ key, iv, data, output }) => key.encrypt(iv, data, { output }),
  decrypt: ({ key, iv, data, output }) => key.decrypt(iv, data, { output }),
};

/** @type {Series} The cases share their key, addresses and compiled loop. */
async function overLengths(params, lengths) {
  const spec = specFor(params);
  const key = aesni.createKey(
    spec.name,
    spec.key,
    spec.mode.padded ? { padding: false } : undefined,
  );
  const [source, target] = [0, 1].map(() => Buffer.alloc(Math.max(...lengths) + BLOCK));
  const call = unshared(CALLS[params.direction]);
  return mapSeries(lengths, async (size) => {
    const message = await createMessage({ ...params, size }, false, spec);
    const { data } = message.item;
    const output = target.subarray(0, message.expected.length);
    const input = { key, iv: spec.iv, data: source.subarray(0, data.length), output };
    const isCorrect = fillsOutputs([{ ...message, item: input }]);
    return { name: String(size), call, input, isCorrect, prepare: () => source.set(data) };
  });
}

/** @type {Series} */
async function overBatches(params, counts) {
  const all = await createMessages(Math.max(...counts), params, false);
  return counts.map((count) => {
    const messages = all.slice(0, count);
    const [input, isCorrect] = [messages.map(({ item }) => item), fillsOutputs(messages)];
    return { name: String(count), call: aesni.encryptMany, input, isCorrect };
  });
}

/** @type {Bench.Part['rows']} A row is a whole series, and `cases` lists its lengths or counts. */
function rows(options) {
  /** @param {number[]} sizes */
  const points = (sizes) => unpaddedGrid(options, { modes: MODES, bits: [128, 256], sizes });
  const rising = [...LENGTHS].sort((a, b) => a - b);
  const lengths = groupBy(points(rising), ({ group }) => group).flatMap((all) => {
    const [last, cases] = [all[all.length - 1], all.map(({ bytes }) => bytes).join()];
    const params = { ...last.params, over: 'lengths', cases };
    return all.length > 1 ? { ...last, label: 'lengths', params } : [];
  });
  const batches = points([KiB, 16 * KiB]).flatMap(({ label, params: point, ...row }) => {
    if (point.direction !== 'encrypt' || !SERIAL_MODES.includes(point.mode)) return [];
    const params = { ...point, over: 'streams', cases: multiples(17, 1).join() };
    return { ...row, label: `messages of ${label}`, params };
  });
  return [...lengths, ...batches];
}

/** @type {Bench.Part['measure']} */
async function measure(series, { timeMs }) {
  aesni.configure({ threads: 1 });
  /** @param {number[][]} cases */
  async function raceCases(cases) {
    const timers = await mapSeries(series, async ({ params }, i) => {
      const create = params.over === 'lengths' ? overLengths : overBatches;
      return createTimers(cases[i].length > 0 ? await create(params, cases[i]) : []);
    });
    return race(timers, timeMs * SHARE_OF_ROUNDS, Array(series.length).fill(ROUND_MS));
  }
  const all = await raceCases(series.map(({ params }) => params.cases.split(',').map(Number)));
  const cliffs = await confirmCliffs(all.map(findCliffs), raceCases);
  return all.map((timings, i) => ({ timings, ratios: {}, cliffs: cliffs[i] }));
}

/** @type {(params: Bench.Params, each: number) => string} */
const nameOf = ({ over, size }, each) =>
  over === 'lengths' ? formatSize(each) : `${each} × ${formatSize(size)}`;

/** @type {Bench.Column<Cliff & Bench.Row>[]} */
const COLUMNS = [
  ['', ({ group }) => group],
  ['case', ({ params, smaller }) => nameOf(params, smaller)],
  ['time', ({ smallerNs }) => formatTime(smallerNs)],
  ['larger case', ({ params, larger }) => nameOf(params, larger)],
  ['time', ({ largerNs }) => formatTime(largerNs)],
  ['ratio', (cliff) => formatRatio(heightOf(cliff))],
];

/** @type {(results: Bench.Result[], steps: boolean, what: string) => string[]} */
function formatList(results, steps, what) {
  const listed = results
    .flatMap(({ cliffs = [], ...row }) => cliffs.map((cliff) => ({ ...row, ...cliff })))
    .filter(({ perByte = false }) => perByte === steps);
  const count = results.flatMap(({ timings }) => Object.keys(timings)).length;
  const total = `Cases that cost ${Math.round(100 * TOLERANCE) - 100}% more ${what}: ${listed.length} of ${count}.\n`;
  return listed.length > 0 ? [formatTable(COLUMNS, listed), total] : [total];
}

/** @param {Bench.Result[]} results */
const notes = (results) => [
  ...formatList(results, false, 'than a larger one'),
  ...formatList(results, true, 'a byte than the one before (steps)'),
  `Rounds take ${ROUND_MS} ms. A pair is listed only if it shows in ${CONFIRMATIONS} more races, each with new keys and buffers;`,
  'its mildest result is given. A batch is one encryptMany call, with a key each. --json has the time of every case.',
];

const sweep = { title: 'Cliffs over lengths and batch sizes', rows, measure, notes };

module.exports = { confirmCliffs, findCliffs, sweep };
