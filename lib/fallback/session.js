'use strict';
const { IncrementalSession } = require('./incremental.js');
const { requireProvided, statusOf } = require('./node-cipher.js');
const { WholeSession } = require('./whole.js');

const INCREMENTAL = ['padded', 'stream', 'gcm', 'ocb'];

/**
 * @param {import('../types.js').Setup} setup @param {import('node:crypto').KeyObject | Uint8Array} secret
 * @param {Uint8Array} iv
 */
function openSession(setup, secret, iv) {
  requireProvided(setup.algorithm);
  try {
    return new (INCREMENTAL.includes(setup.algorithm.mode.family) ? IncrementalSession : WholeSession)(setup, secret, iv);
  } catch (error) {
    return statusOf(error);
  }
}

module.exports = { openSession };
