'use strict';

const crypto = require('node:crypto');
const { padWithZeros } = require('./blocks');

/**
 * The addendum to NIST SP 800-38A: CBC of the zero-padded message, less the end of its next-to-last
 * block.
 */
function encryptCbcCts({ key, iv, plaintext, ctsMode = 'CS1' }) {
  const cbc = crypto
    .createCipheriv(`aes-${key.length * 8}-cbc`, key, iv)
    .update(padWithZeros(plaintext, 16));
  if (cbc.length === 16) return { ciphertext: cbc };
  const stolenBytes = cbc.length - plaintext.length;
  const lastTwo = [cbc.subarray(-32, -16 - stolenBytes), cbc.subarray(-16)];
  if (ctsMode === 'CS3' || (ctsMode === 'CS2' && stolenBytes > 0)) lastTwo.reverse();
  return { ciphertext: Buffer.concat([cbc.subarray(0, -32), ...lastTwo]) };
}

module.exports = { encryptCbcCts };
