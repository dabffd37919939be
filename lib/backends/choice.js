'use strict';
// Chooses, once, what does the work: the best tier of the addon, the one that AESNI_BACKEND names,
// or node:crypto.
const { codedError, invalidArgument } = require('../core/errors.js');
const { loadAddon } = require('./native/load.js');

/** In the order of `Tier` in src/kernels/kernels.h. */
const TIERS = /** @type {const} */ (['aesni', 'avx', 'vaes256', 'vaes512']);

/**
 * @typedef {{ name: (typeof TIERS)[number] | 'node', reason: string, addon?:
 *   import('./native/load.js').Addon }} Backend
 */

/**
 * @param {readonly (typeof TIERS)[number][]} candidates best first
 * @returns {Backend}
 */
function firstUsable(candidates) {
  const { addon, problem } = loadAddon();
  if (!addon) return { name: 'node', reason: problem };
  /** @type {Map<string, string>} */
  const obstacles = new Map();
  for (const name of candidates) {
    const obstacle = addon.selectTier(TIERS.indexOf(name));
    if (obstacle === undefined) {
      const passedOver = [...obstacles].map(([why, tier]) => `; not ${tier}: ${why}`).join('');
      return { name, addon, reason: `the best tier available${passedOver}` };
    }
    obstacles.set(obstacle, name);
  }
  return { name: 'node', reason: [...obstacles.keys()].join('; ') };
}

/**
 * @param {string | undefined} wanted
 * @returns {Backend}
 */
function select(wanted) {
  if (wanted === 'node') return { name: 'node', reason: 'AESNI_BACKEND=node' };
  const forced = TIERS.find((name) => name === wanted);
  if (wanted && !forced && wanted !== 'native') {
    throw invalidArgument('AESNI_BACKEND', `one of ${[...TIERS, 'native', 'node'].join(', ')}`);
  }
  const backend = firstUsable(forced ? [forced] : [...TIERS].reverse());
  if (wanted && !backend.addon) {
    throw codedError(
      Error,
      'ERR_AESNI_BACKEND_UNAVAILABLE',
      `AESNI_BACKEND=${wanted} is unavailable: ${backend.reason}`,
    );
  }
  return forced ? { ...backend, reason: `AESNI_BACKEND=${forced}` } : backend;
}

module.exports = select(process.env.AESNI_BACKEND);
