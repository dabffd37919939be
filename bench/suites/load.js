'use strict';

const { execFileSync } = require('node:child_process');
const { summarizeSingles } = require('../measure.js');
const { formatLabelled } = require('../table.js');
const { formatTime } = require('../units.js');

const BUDGET_NS = 10e6;
const MIN_ROUNDS = 3;
const PROGRAM = require.resolve('../time-loading.js');

/** @type {import('./index.js').Measure} */
async function measure({ timeMs }) {
  const length = Math.max(MIN_ROUNDS, Math.ceil((timeMs * 1e6) / BUDGET_NS));
  const aesni = summarizeSingles(
    Array.from({ length }, () =>
      Number(execFileSync(process.execPath, [PROGRAM], { encoding: 'utf8' })),
    ),
  );
  return { timings: { aesni }, ratios: { '10 ms': BUDGET_NS / aesni.medianNs } };
}

/** @type {import('./index.js').Suite['plan']} */
const plan = ({ modes, sizes }) => ({
  // Loading has neither a mode nor a size, so a filter on those leaves it out.
  cells:
    modes || sizes
      ? []
      : [{ group: "require('aesni')", label: 'new process', params: {}, bytes: 0, measure }],
  columns: ['aesni'],
  notes: [
    'The files are in the page cache. The time includes loading the addon and its self-test.',
  ],
  omissions: [],
});

/** @param {import('../run.js').SuiteReport} suite */
function format({ results }) {
  const rows = results.map(({ group, label, timings: { aesni } }) => [
    group,
    label,
    ...[aesni.medianNs, aesni.bestNs].map(formatTime),
  ]);
  return `${formatLabelled(['', '', 'median', 'best'], rows)}\n`;
}

module.exports = { plan, format };
