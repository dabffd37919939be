'use strict';

const { groupBy } = require('../../harness/group-by.js');
const { HAS_SOURCES } = require('../../peers/build.js');
const { formatHardware } = require('./cycles.js');
const { PARTS } = require('./parts/index.js');
const { hasTarget } = require('../../harness/targets.js');

const NEEDS_CLONE =
  'Cycles, limits and native peers need a clone of the repository: the package lacks their sources.';

/**
 * The first cell to be asked measures the whole part, since its rows take turns from start to end.
 * @param {string} name
 * @param {import('../../harness/options.js').Options} options
 * @returns {import('../index.js').Cell[]}
 */
function planPart(name, options) {
  const part = PARTS[name]();
  const rows = part
    .rows(options)
    .map((row) => ({ ...row, params: { part: name, ...row.params } }))
    .filter(({ params }) => !options.targets || hasTarget('kernels', params, options));
  /** @type {ReturnType<typeof part.measure> | undefined} */
  let whole;
  return rows.map((row, i) => ({
    ...row,
    step: part.rowByRow
      ? `${name}: ${row.group}, ${row.label}`
      : `${name}: ${rows.length} rows in turn`,
    measure: async ({ timeMs }) =>
      part.rowByRow
        ? (await part.measure([row], timeMs))[0]
        : (await (whole ??= part.measure(rows, timeMs)))[i],
  }));
}

/** @type {import('../index.js').Suite['plan']} */
const plan = (options) => ({
  cells: (options.parts ?? Object.keys(PARTS)).flatMap((name) => planPart(name, options)),
  columns: ['aesni'],
  notes: [
    'Unless a table says otherwise: the best of many rounds of a millisecond, on one thread, through key.encrypt or',
    'key.decrypt with `output` and no padding. Cycles come from chains of known latency, timed in turn with each table.',
  ],
  omissions: HAS_SOURCES ? [] : [NEEDS_CLONE],
});

/** @param {import('../../harness/run.js').SuiteReport} suite */
function format({ results: all }) {
  return [...groupBy(all, ({ params }) => params.part)]
    .map(([name, results]) => {
      const part = PARTS[name]();
      const problems = new Set(results.flatMap((result) => result.problems ?? []));
      return [
        part.title,
        ...formatHardware(results[0]),
        '',
        ...part.format(results),
        ...problems,
        '',
      ].join('\n');
    })
    .join('\n');
}

module.exports = { plan, format };
