'use strict';
// Chooses the backend, and has the part of each that the drop-in needs. Both are loaded now: under a
// test runner, `aesni/register` keeps this copy in use after its `require` has stopped working.
const { unsupported } = require('../core/errors.js');
const { inFipsMode } = require('../core/node-crypto.js');
const tier = require('./native/tier.js');
const nodeSessions = require('./node/session.js');

/** @import { Sessions } from './types.js' */

/** @type {Sessions | undefined} */
const nativeSessions = tier.addon && require('./native/session.js');

/**
 * For a new cipher or key: the addon, unless it cannot run or Node is in FIPS mode.
 * @returns {Sessions}
 */
const currentSessions = () =>
  nativeSessions !== undefined && !inFipsMode() ? nativeSessions : nodeSessions;

const reasonForChoice = () => (inFipsMode() ? 'Node is in FIPS mode' : tier.reason);

/**
 * @param {Sessions} backend
 * @param {import('../core/modes.js').Algorithm} algorithm
 */
function requireProvided(backend, algorithm) {
  if (backend.provides(algorithm)) return;
  throw unsupported(
    `${algorithm.name} is unavailable: this runtime's node:crypto lacks it, ` +
      `and the native backend is off (${reasonForChoice()})`,
  );
}

module.exports = {
  currentSessions,
  nativeSessions,
  reasonForChoice,
  requireProvided,
};
