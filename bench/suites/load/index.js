'use strict';

const { execFileSync } = require('node:child_process');
const { alternate } = require('../../harness/measure.js');
const { formatLabelled } = require('../../harness/table.js');
const { formatTime, formatTiming } = require('../../harness/units.js');

const MS_A_ROUND = 10;
const BUDGET_MS = 15;
const PROGRAM = require.resolve('./program.js');
const ENTRIES = [
  { entry: 'aesni', file: require.resolve('../../../lib/index.js') },
  { entry: 'aesni/register', file: require.resolve('../../../lib/register.js') },
];

/**
 * @param {(typeof ENTRIES)[number]} entry
 * @returns {import('../index.js').Cell}
 */
function cellOf({ entry, file }) {
  const runRound = () =>
    Number(execFileSync(process.execPath, [PROGRAM, file], { encoding: 'utf8' }));
  return {
    group: `require('${entry}')`,
    label: 'new process',
    params: { entry },
    bytes: 0,
    async measure({ timeMs }) {
      const timings = await alternate([{ name: 'aesni', runRound }], timeMs / MS_A_ROUND);
      const ratio = (BUDGET_MS * 1e6) / timings.aesni.medianNs;
      return { timings, ratios: { [`${BUDGET_MS} ms`]: ratio } };
    },
  };
}

/** @type {import('../index.js').Suite['plan']} */
const plan = ({ modes, sizes }) => ({
  // Loading has neither a mode nor a size, so a filter on those leaves it out.
  cells: modes || sizes ? [] : ENTRIES.map(cellOf),
  columns: ['aesni'],
  notes: [
    'The files are in the page cache. The time includes loading the addon and its self-test.',
  ],
  omissions: [],
});

/** @param {import('../../harness/run.js').SuiteReport} suite */
function format({ results }) {
  const rows = results.map(({ group, label, timings: { aesni } }) => [
    group,
    label,
    formatTiming(aesni),
    formatTime(aesni.bestNs),
  ]);
  return `${formatLabelled(['', '', 'median', 'best'], rows)}\n`;
}

module.exports = { plan, format };
