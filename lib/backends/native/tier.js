'use strict';
// Chooses, once, the addon's tier: the best, or the one that AESNI_BACKEND names. `node` stands for
// none.
const { codedError, invalidArgument } = require('../../core/errors.js');
const { TIERS, TIERS_BY_ARCH } = require('../../core/interface.js');
const { REINSTALL, loadAddon } = require('./load.js');
const { warnOfFallback } = require('./warning.js');

/** The addon itself refuses the tiers of another architecture, and says so. */
const OWN_TIERS = TIERS_BY_ARCH[/** @type {keyof typeof TIERS_BY_ARCH} */ (process.arch)] ?? TIERS;
/** selectTier gives null for this. What it gives words for is the processor's, and has no cure. */
const FAILED_SELF_TEST = 'it gave wrong answers in its self-test';

/**
 * @typedef {object} Choice
 * @property {(typeof TIERS)[number] | 'node'} name
 * @property {string} reason
 * @property {string} [cure] what would bring the addon back, if anything can
 * @property {import('./load.js').Addon} [addon]
 */

/**
 * @param {(typeof TIERS)[number] | undefined} forced
 * @param {boolean} isAskedFor
 * @returns {Choice}
 */
function firstUsable(forced, isAskedFor) {
  const { addon, problem, cure } = loadAddon(isAskedFor);
  if (!addon) return { name: 'node', reason: problem, cure };
  /** @type {Map<string, string>} */
  const obstacles = new Map();
  let isFaulty = false;
  for (const name of forced ? [forced] : [...OWN_TIERS].reverse()) {
    const obstacle = addon.selectTier(TIERS.indexOf(name));
    if (obstacle === undefined) {
      const passedOver = [...obstacles].map(([why, tier]) => `; not ${tier}: ${why}`).join('');
      return { name, addon, reason: `the best tier available${passedOver}` };
    }
    obstacles.set(obstacle ?? FAILED_SELF_TEST, name);
    isFaulty ||= obstacle === null;
  }
  const reason = [...obstacles.keys()].join('; ');
  return { name: 'node', reason, cure: isFaulty ? REINSTALL : undefined };
}

/**
 * @param {string | undefined} wanted
 * @returns {Choice}
 */
function select(wanted) {
  if (wanted === 'node') return { name: 'node', reason: 'AESNI_BACKEND=node' };
  const forced = TIERS.find((name) => name === wanted);
  if (wanted && !forced && wanted !== 'native') {
    throw invalidArgument('AESNI_BACKEND', `one of ${[...TIERS, 'native', 'node'].join(', ')}`);
  }
  const choice = firstUsable(
    forced,
    wanted === 'native' || OWN_TIERS.some((name) => name === wanted),
  );
  if (wanted && !choice.addon) {
    const why = choice.cure ? `${choice.reason}. ${choice.cure}` : choice.reason;
    const message = `AESNI_BACKEND=${wanted} is unavailable: ${why}`;
    throw codedError(Error, 'ERR_AESNI_BACKEND_UNAVAILABLE', message);
  }
  if (choice.cure) warnOfFallback(choice.reason, choice.cure);
  return forced ? { ...choice, reason: `AESNI_BACKEND=${forced}` } : choice;
}

module.exports = select(process.env.AESNI_BACKEND);
