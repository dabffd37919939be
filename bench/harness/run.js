'use strict';

const { isInstalled } = require('./installed.js');
const { describeMachine } = require('./machine.js');
const { fillSpreads, measure, speedups } = require('./measure.js');
const { createProgress } = require('./progress.js');
const { SUITES } = require('../suites/index.js');
const { hasTarget, judgeTargets } = require('./targets.js');
const { UsageError } = require('./usage-error.js');

/**
 * @typedef {import('./options.js').Options} Options
 * @typedef {import('../suites/index.js').Cell} Cell
 * @typedef {import('../suites/index.js').Plan} Plan
 *
 * @typedef {object} Measured
 * @property {Record<string, import('./measure.js').Timing>} timings by contender
 * @property {Record<string, number>} ratios by peer: how many times faster the first contender is
 * @property {Record<string, number>} [figures] whatever else the suite measured
 * @property {string[]} [problems] why a figure is missing
 * @property {string} [version] of an outside program
 * @property {import('../suites/kernels/sweep/cliffs.js').Cliff[]} [cliffs] that a sweep found
 *
 * @typedef {import('../suites/index.js').Row & Measured} Result
 * @typedef {Omit<Plan, 'cells'> & { name: string, summary: string, results: Result[] }} SuiteReport
 * @typedef {Awaited<ReturnType<typeof run>>} Report
 */

/**
 * @param {(typeof SUITES)[number]} suite
 * @param {Options} options
 */
async function planSuite({ name, summary, load }, options) {
  const plan = await load().plan(options);
  const cells = plan.cells.filter(
    ({ params }) => !options.targets || hasTarget(name, params, options),
  );
  return { name, summary, ...plan, cells };
}

/**
 * @param {Cell} cell
 * @param {Options} options
 * @returns {Promise<Result>}
 */
async function measureCell(cell, options) {
  const { group, label, params, bytes } = cell;
  if ('measure' in cell) {
    const measured = await cell.measure(options);
    await fillSpreads(measured.timings);
    return { group, label, params, bytes, ...measured };
  }
  const timings = await measure(await cell.createContenders(), options);
  return { group, label, params, bytes, timings, ratios: speedups(timings) };
}

/** @param {Cell} cell */
const stepOf = ({ step, group, label }) => step ?? `${group}, ${label}`;

/** @param {Options} options */
async function run(options) {
  if (!isInstalled('tinybench'))
    throw new UsageError('The benchmarks need an optional dependency: npm install tinybench');
  const machine = describeMachine();
  const chosen = SUITES.filter(({ name }) => options.suites.includes(name));
  const plans = await Promise.all(chosen.map((suite) => planSuite(suite, options)));
  const stepCount = plans.reduce((sum, { cells }) => sum + new Set(cells.map(stepOf)).size, 0);
  if (stepCount === 0) {
    const omissions = plans.flatMap((plan) => plan.omissions);
    throw new UsageError(['These options leave nothing to measure.', ...omissions].join('\n'));
  }

  const progress = createProgress(stepCount);
  /** @type {SuiteReport[]} */
  const suites = [];
  for (const { cells, ...suite } of plans.filter((plan) => plan.cells.length > 0)) {
    const results = [];
    for (const [i, cell] of cells.entries()) {
      if (i === 0 || stepOf(cell) !== stepOf(cells[i - 1])) progress.begin(stepOf(cell));
      results.push(
        await measureCell(cell, options).catch((error) => {
          progress.abandon();
          throw error;
        }),
      );
      // A row may have set its own number of threads.
      require('../../lib/index.js').configure({ threads: machine.threads });
    }
    suites.push({ ...suite, results });
  }
  progress.end();
  return { machine, timeMs: options.timeMs, suites, targets: judgeTargets(suites) };
}

module.exports = { run };
