'use strict';

const { info } = require('../../../lib/index.js');
const { groupBy } = require('../../harness/group-by.js');
const { CALLS, callContenders } = require('./calls.js');
const { measureHttp } = require('./http.js');
const { measureIron } = require('./iron.js');
const { INTERVAL_MS } = require('./rounds.js');
const { measureSparse } = require('./sparse.js');
const { DASH, formatLabelled } = require('../../harness/table.js');
const { formatRatio, formatSize, formatSpread, formatTiming } = require('../../harness/units.js');

/**
 * @typedef {import('../index.js').Cell} Cell
 * @typedef {import('../../harness/run.js').Result} Result
 * @typedef {{ name: string, title: string, mode: string, direction: string }} Kind
 * @typedef {(timeMs: number) => Promise<import('../../harness/run.js').Measured>} MeasureCpu
 */

const PEER = 'node:crypto';
const BITS = 256;
const LOOP_SIZES = [64, 200, 1000, 4000];
const CPU_SIZE = 200;

/** @type {(Kind & { measure: MeasureCpu })[]} */
const CPU_ROWS = [
  {
    name: 'sparse',
    title: `A Buffer every ${INTERVAL_MS} ms`,
    mode: 'gcm',
    direction: 'encrypt',
    measure: (timeMs) => measureSparse(callContenders(CALLS[0], CPU_SIZE), timeMs),
  },
  {
    name: 'http',
    title: `node:http, a request every ${INTERVAL_MS} ms`,
    mode: 'gcm',
    direction: 'both',
    measure: (timeMs) => measureHttp(CPU_SIZE, timeMs),
  },
  {
    name: 'iron',
    title: '@hapi/iron (CBC), seal + unseal',
    mode: 'cbc',
    direction: 'both',
    measure: (timeMs) => measureIron(CPU_SIZE, timeMs),
  },
];

/**
 * @param {Kind} kind
 * @param {'loop' | 'cpu'} clock
 * @param {number} size
 * @returns {import('../index.js').Row}
 */
function rowOf({ name, title, mode, direction }, clock, size) {
  const backend = info().backend === 'node' ? 'node' : 'native';
  const params = { call: name, clock, backend, mode, bits: BITS, direction, size };
  return { group: title, label: formatSize(size), params, bytes: size };
}

/** @type {import('../index.js').Suite['plan']} */
function plan({ modes, sizes, bits, directions }) {
  /** @type {Cell[]} */
  const cells = [
    ...CALLS.flatMap((call) =>
      (sizes ?? LOOP_SIZES).map((size) => ({
        ...rowOf(call, 'loop', size),
        createContenders: async () => callContenders(call, size),
      })),
    ),
    ...CPU_ROWS.map(
      (row) =>
        /** @type {Cell} */ ({
          ...rowOf(row, 'cpu', CPU_SIZE),
          measure: ({ timeMs }) => row.measure(timeMs),
        }),
    ),
  ];
  /** @type {[string, (string | number)[] | undefined][]} */
  const filters = Object.entries({ mode: modes, size: sizes, bits, direction: directions });
  return {
    cells: cells.filter(({ params }) =>
      filters.every(([name, values]) => values?.includes(params[name]) ?? true),
    ),
    columns: ['aesni', PEER],
    notes: [
      `AES-256-GCM unless a row says CBC. A ratio is against ${PEER}; above 1, aesni is faster.`,
      "The spread beside a ratio is the wider of the two sides'.",
      'A server or a library gains only on its AES: the rest of its work stays the same.',
    ],
    omissions: [],
  };
}

/** @param {Result[]} results */
function formatLoops(results) {
  const labels = [...new Set(results.toSorted((a, b) => a.bytes - b.bytes).map((r) => r.label))];
  const rows = [...groupBy(results, ({ group }) => group)].map(([group, cells]) => [
    group,
    ...labels.map((label) => {
      const cell = cells.find((each) => each.label === label);
      if (!cell) return DASH;
      const spread = Math.max(...Object.values(cell.timings).map(({ spread = 0 }) => spread));
      return `${formatRatio(cell.ratios[PEER])} ${formatSpread(spread)}`;
    }),
  ]);
  return formatLabelled(['Whole messages in a loop', ...labels], rows);
}

/** @param {Result[]} results */
function formatCpu(results) {
  const rows = results.map(({ group, timings, ratios, problems }) => {
    if (problems) return [`${group}: ${problems.join('; ')}`, DASH, DASH, DASH];
    const times = [timings.aesni, timings[PEER]].map(formatTiming);
    return [group, ...times, formatRatio(ratios[PEER])];
  });
  return formatLabelled([`CPU for each, ${formatSize(CPU_SIZE)}`, 'aesni', PEER, 'ratio'], rows);
}

/** @param {import('../../harness/run.js').SuiteReport} suite */
function format({ results }) {
  return [...groupBy(results, ({ params }) => params.clock)]
    .map(([clock, rows]) => `${clock === 'loop' ? formatLoops(rows) : formatCpu(rows)}\n`)
    .join('\n');
}

module.exports = { plan, format };
