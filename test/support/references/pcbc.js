'use strict';

const crypto = require('node:crypto');
const { xor } = require('./blocks');

/** C[i] = E(P[i] ^ P[i-1] ^ C[i-1]), which is CBC of each block XORed with the one before. */
function encryptPcbc({ key, iv, plaintext, padding = true }) {
  const padBytes = padding ? 16 - (plaintext.length % 16) : 0;
  const padded = Buffer.concat([plaintext, Buffer.alloc(padBytes, padBytes)]);
  const cbc = crypto.createCipheriv(`aes-${key.length * 8}-cbc`, key, iv).setAutoPadding(false);
  return { ciphertext: cbc.update(xor(padded, Buffer.concat([Buffer.alloc(16), padded]))) };
}

module.exports = { encryptPcbc };
