'use strict';
// CMAC (NIST SP 800-38B) on node:crypto's CBC.
const { lengthOf, slice, wipe } = require('../../core/bytes.js');
const { createNodeCipher } = require('../../core/node-crypto.js');
const { slicesOf } = require('./slices.js');

const ZEROS = new Uint8Array(16);

/**
 * In place, and with no branch on the block.
 * @param {Uint8Array} block
 */
function double(block) {
  const overflow = 0x87 & -(block[0] >> 7);
  for (let i = 0; i < 15; i++) block[i] = (block[i] << 1) | (block[i + 1] >> 7);
  block[15] = (block[15] << 1) ^ overflow;
}

/**
 * @param {Uint8Array} secret
 * @param {Uint8Array} data
 * @returns {Buffer}
 */
function cmac(secret, data) {
  const cbc = () => createNodeCipher(false, `aes-${8 * lengthOf(secret)}-cbc`, secret, ZEROS);
  const length = lengthOf(data);
  const lastBytes = length === 0 ? 0 : ((length - 1) % 16) + 1;
  const last = cbc().update(ZEROS);
  double(last);
  if (lastBytes < 16) {
    double(last);
    last[lastBytes] ^= 0x80;
  }
  for (let i = 0; i < lastBytes; i++) last[i] ^= data[length - lastBytes + i];

  const chain = cbc();
  if (length > 16)
    for (const piece of slicesOf(slice(data, 0, length - lastBytes), 1 << 16))
      wipe(chain.update(piece));
  const tag = chain.update(last);
  wipe(last);
  return tag;
}

module.exports = { cmac };
