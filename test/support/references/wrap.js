'use strict';

const { unsafe: aes } = require('@noble/ciphers/aes.js');
const { padWithZeros } = require('./blocks');

/** Works in place. For lone blocks this is far quicker than a call of node:crypto. */
function blockTransform(key, inverse) {
  const roundKeys = inverse ? aes.expandKeyDecLE(key) : aes.expandKeyLE(key);
  return (block) => (inverse ? aes.decryptBlock : aes.encryptBlock)(roundKeys, block);
}

/** The function W of NIST SP 800-38F. The first half of `block` is its A. */
function wrapHalfBlocks(transform, header, data) {
  const block = Buffer.alloc(16);
  header.copy(block);
  if (data.length === 8) return transform(block.fill(data, 8));
  const halves = Buffer.from(data);
  for (let step = 0; step < (6 * halves.length) / 8; step++) {
    const at = (8 * step) % halves.length;
    for (let byte = 0; byte < 8; byte++) block[8 + byte] = halves[at + byte];
    transform(block);
    block.writeInt32BE(block.readInt32BE(4) ^ (step + 1), 4);
    for (let byte = 0; byte < 8; byte++) halves[at + byte] = block[8 + byte];
  }
  return Buffer.concat([block.subarray(0, 8), halves]);
}

function encryptWrap({ cipher, key, iv, plaintext }) {
  const transform = blockTransform(key, cipher.mode.endsWith('-inv'));
  const header = Buffer.concat([iv], 8);
  if (cipher.mode.startsWith('wrap-pad')) header.writeUInt32BE(plaintext.length, 4);
  return { ciphertext: wrapHalfBlocks(transform, header, padWithZeros(plaintext, 8)) };
}

module.exports = { encryptWrap };
