'use strict';

const { formatMachine } = require('./machine.js');
const { SUITES } = require('../suites/index.js');
const { DASH, formatTable } = require('./table.js');
const { formatRatio, formatThroughput, formatTiming } = require('./units.js');

/**
 * @typedef {import('./run.js').SuiteReport} SuiteReport
 * @typedef {import('./targets.js').Verdict} Verdict
 */

const SPREAD_NOTE = '± is the spread: half of the samples lie that near to their median.';

/** @param {SuiteReport} suite */
function formatComparison({ columns: [subject, ...peers], results }) {
  const rows = results.flatMap(({ group, label, bytes, timings, ratios }, i) => {
    const startsGroup = group !== results[i - 1]?.group;
    const { medianNs } = timings[subject];
    const row = [
      startsGroup ? group : '',
      label,
      formatTiming(timings[subject]),
      formatThroughput(bytes, medianNs),
      ...peers.flatMap((peer) =>
        peer in timings ? [formatTiming(timings[peer]), formatRatio(ratios[peer])] : [DASH, DASH],
      ),
    ];
    return startsGroup && i > 0 ? [[], row] : [row];
  });
  const titles = ['size', subject, 'throughput', ...peers.flatMap((peer) => [peer, 'ratio'])];
  const table = formatTable(
    [{ title: '', align: 'left' }, ...titles.map((title) => ({ title }))],
    rows,
  );
  return [
    table,
    '',
    'Times are for one call in the median round, garbage collection included.',
    `A ratio is the median of the ratios in each round; above 1, ${subject} is faster.`,
  ].join('\n');
}

/** @param {SuiteReport} suite */
function formatSuite(suite) {
  const format = SUITES.find(({ name }) => name === suite.name)?.load().format ?? formatComparison;
  return [suite.summary, '', format(suite), ...suite.notes, ...suite.omissions].join('\n');
}

/** @param {Verdict[]} verdicts */
function formatTargets(verdicts) {
  const rows = verdicts.flatMap(({ title, peer, atLeast, ratio, status, cellCount }) =>
    ratio === null
      ? []
      : [
          [
            title,
            peer,
            `${Number(atLeast.toFixed(3))}×`,
            formatRatio(ratio),
            cellCount > 1 ? `${status} (worst of ${cellCount} rows)` : status,
          ],
        ],
  );
  const unmeasured = verdicts.length - rows.length;
  const table = formatTable(
    [
      { title: 'target', align: 'left' },
      { title: 'against', align: 'left' },
      { title: 'at least' },
      { title: 'measured' },
      { title: 'result', align: 'left' },
    ],
    rows,
  );
  return [
    rows.length > 0 && table,
    unmeasured > 0 && `Targets that this run did not measure: ${unmeasured} of ${verdicts.length}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** @param {SuiteReport[]} suites */
function formatLosses(suites) {
  const peer = 'node:crypto';
  const compared = suites.flatMap(({ results }) => results).filter(({ ratios }) => peer in ratios);
  if (compared.length === 0) return '';
  const losses = compared.filter(({ ratios }) => ratios[peer] < 1);
  return [
    `Rows slower than ${peer}: ${losses.length} of ${compared.length}.`,
    ...losses.map(
      ({ group, label, ratios }) => `  ${formatRatio(ratios[peer])}  ${group}, ${label}`,
    ),
  ].join('\n');
}

/**
 * @param {import('./run.js').Report} report
 * @param {{ targets: boolean }} options
 */
function formatReport({ machine, suites, targets }, options) {
  const tables = suites.map(formatSuite);
  const sections = [
    formatMachine(machine),
    ...tables,
    tables.some((table) => table.includes('±')) && SPREAD_NOTE,
    options.targets && formatTargets(targets),
    formatLosses(suites),
  ];
  return sections.filter(Boolean).join('\n\n');
}

module.exports = { formatReport };
