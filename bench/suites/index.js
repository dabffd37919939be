'use strict';

/**
 * One row of a suite's table.
 * @typedef {object} Cell
 * @property {string} group the heading that neighbouring rows share
 * @property {string} label
 * @property {Record<string, string | number>} params what targets select by, and what JSON readers filter by
 * @property {number} bytes processed by one call
 * @property {() => Promise<import('../measure.js').Contender[]>} createContenders the first is compared with the rest
 *
 * @typedef {object} Plan
 * @property {Cell[]} cells
 * @property {string[]} columns the names of the contenders, including those that some cells lack
 * @property {string[]} notes how to read the table
 * @property {string[]} omissions what was left out, and why
 *
 * @typedef {object} Suite
 * @property {(options: import('../options.js').Options) => Plan | Promise<Plan>} plan
 * @property {(report: import('../run.js').SuiteReport) => string} [format] replaces the table of medians and ratios
 */

/**
 * Each name is also a flag. The first suite is the default.
 * @type {{ name: string, summary: string, load: () => Suite }[]}
 */
const SUITES = [
  {
    name: 'ciphers',
    summary: 'createCipheriv and createDecipheriv: create + update + final, with the tag',
    load: () => require('./ciphers.js'),
  },
];

module.exports = { SUITES };
