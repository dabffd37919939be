'use strict';
// Random nonces for `seal`, drawn in bulk: one call to the generator costs ten short messages.
const { randomFillSync } = require('node:crypto');

const pool = new Uint8Array(1536);
let used = pool.length;

/** @param {number} length */
function randomNonce(length) {
  if (used + length > pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  const nonce = new Uint8Array(length);
  for (let i = 0; i < length; i++) nonce[i] = pool[used++];
  return nonce;
}

module.exports = { randomNonce };
