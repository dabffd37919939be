'use strict';
// Random nonces for `seal`, drawn in bulk: one call to the generator costs ten short messages.
const { randomFillSync } = require('node:crypto');
const { isBuildingSnapshot } = require('../core/snapshot.js');

/**
 * A virtual machine that is cloned takes the pool along. Its clock then jumps, one way or the
 * other.
 */
const POOL_LIFE_MS = 10;

const pool = new Uint8Array(1536);
let left = 0;
let drawnAt = 0;

/**
 * @param {Uint8Array} header gets the nonce at its end
 * @param {number} length
 */
function drawNonce(header, length) {
  const now = Date.now();
  if (length > left || Math.abs(now - drawnAt) >= POOL_LIFE_MS) {
    left = 0;
    const wanted = isBuildingSnapshot() ? length : pool.length;
    randomFillSync(pool, 0, wanted);
    left = wanted;
    drawnAt = now;
  }
  for (let at = header.length - length; at < header.length; at++) header[at] = pool[--left];
}

module.exports = { drawNonce };
