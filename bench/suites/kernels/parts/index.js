'use strict';

/**
 * One table of the kernel suite.
 * @typedef {object} Part
 * @property {string} title
 * @property {(options: import('../../../harness/options.js').Options) => Row[]} rows
 * @property {(rows: Row[], timeMs: number) =>
 *   Promise<import('../../../harness/run.js').Measured[]>} measure
 * @property {boolean} [rowByRow] `measure` gains nothing from taking its rows together
 * @property {(results: import('../../../harness/run.js').Result[]) => string[]} format gives lines
 * @typedef {import('../../index.js').Row} Row
 */

/** @type {Record<string, () => Part>} by the name that --only takes */
const PARTS = {
  limits: () => require('./limits.js'),
  sweep: () => require('./sweep.js'),
  peers: () => require('./peers.js'),
  crates: () => require('./crates.js'),
  'current-openssl': () => require('./current-openssl.js'),
  openssl: () => require('./openssl.js'),
  intel: () => require('./intel.js'),
  thesis: () => require('./thesis.js'),
};

module.exports = { PARTS };
