'use strict';
// Sessions on node:crypto.
const { isKeyObjectOf } = require('../../core/key-objects.js');
const { MODES } = require('../../core/modes.js');
const { openIncremental } = require('./incremental.js');
const { provides, scratch, statusOf } = require('./node-cipher.js');
const { WholeSession } = require('./whole.js');

const IS_INCREMENTAL = MODES.map(({ family }) =>
  ['padded', 'stream', 'gcm', 'ocb'].includes(family),
);

/**
 * @param {import('../types.js').Setup} setup
 * @param {import('node:crypto').KeyObject | Uint8Array} secret
 * @param {Uint8Array} iv
 */
function openSession(setup, secret, iv) {
  try {
    return IS_INCREMENTAL[setup.algorithm.mode.id]
      ? openIncremental(setup, secret, iv)
      : new WholeSession(setup, secret, iv);
  } catch (error) {
    return statusOf(error);
  }
}

/**
 * node:crypto reads a KeyObject itself.
 * @param {unknown} holder
 * @param {import('../../core/modes.js').Algorithm} algorithm
 */
const keptKey = (holder, { keyBytes }) => (isKeyObjectOf(holder, keyBytes) ? holder : undefined);

module.exports = { keptKey, openSession, provides, scratch };
