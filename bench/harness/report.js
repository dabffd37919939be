'use strict';

const { loadSuite } = require('../suites/index.js');
const { matches } = require('./modes.js');
const { column, formatResults, formatTable } = require('./table.js');
const { formatRatio } = require('./units.js');

const BASELINE = 'node:crypto';
const SPREAD_NOTE = '± is the spread: half of the samples lie that near to their median.';

/** @type {(contenders: string[]) => Bench.Table} */
function comparison([subject, ...peers]) {
  const { group, median, ratio, size, speed } = column;
  const ours = [group(), size, median(subject), speed(subject, 'throughput')];
  const note = `\nTimes are for one call, garbage collection included. Above 1, ${subject} is faster.`;
  return { columns: [...ours, ...peers.flatMap((p) => [median(p), ratio(p)])], notes: [note] };
}

/** @param {Bench.Report['suites'][number]} suite */
function formatSuite({ name, summary, columns, results, notes, omissions }) {
  const own = loadSuite(name)?.tables;
  const tables = (own ?? [comparison(columns)]).flatMap((table) => {
    const chosen = results.filter(({ params }) => matches(params, table.where));
    return chosen.length > 0 ? formatResults(table, chosen) + (own ? '\n' : '') : [];
  });
  return [summary, '', ...tables, ...notes, ...omissions].join('\n');
}

/** @param {Bench.Report['targets']} verdicts */
function formatTargets(verdicts) {
  const rows = verdicts.filter(({ ratio }) => ratio !== null);
  const worstOf = (count = 1) => (count > 1 ? ` (worst of ${count} rows)` : '');
  /** @type {Bench.Column<(typeof verdicts)[number]>[]} */
  const columns = [
    ['target', ({ title }) => title],
    ['against', ({ peer }) => peer, 'left'],
    ['at least', ({ atLeast }) => `${Number(atLeast.toFixed(3))}×`],
    ['measured', ({ ratio }) => formatRatio(Number(ratio))],
    ['result', ({ status, cellCount }) => status + worstOf(cellCount), 'left'],
  ];
  const unmeasured = verdicts.length - rows.length;
  const note = `Targets that this run did not measure: ${unmeasured} of ${verdicts.length}.`;
  return [rows.length && formatTable(columns, rows), unmeasured && note].filter(Boolean).join('\n');
}

/** @param {Bench.Result[]} results */
function formatLosses(results) {
  const compared = results.filter(({ ratios }) => BASELINE in ratios);
  const losses = compared
    .filter(({ ratios }) => ratios[BASELINE] < 1)
    .map(({ group, label, ratios }) => `  ${formatRatio(ratios[BASELINE])}  ${group}, ${label}`);
  const count = `Rows slower than ${BASELINE}: ${losses.length} of ${compared.length}.`;
  return compared.length > 0 && [count, ...losses].join('\n');
}

/** @type {(report: Bench.Report, options: { targets: boolean }) => string} */
function formatReport({ machine, suites, targets }, options) {
  const { cpu, cores, platform, node, openssl, backend, threads, reason } = machine;
  const tables = suites.map(formatSuite);
  const sections = [
    `CPU      ${cpu}, cores: ${cores}\n` +
      `Node     ${node} on ${platform}, OpenSSL ${openssl}\n` +
      `aesni    backend: ${backend}${reason ? ` (${reason})` : ''}, threads: ${threads}`,
    ...tables,
    tables.some((table) => table.includes('±')) && SPREAD_NOTE,
    options.targets && formatTargets(targets),
    // The summary names its own losses.
    formatLosses(suites.flatMap(({ name, results }) => (name === 'summary' ? [] : results))),
  ];
  return sections.filter(Boolean).join('\n\n').trimEnd();
}

module.exports = { formatReport };
