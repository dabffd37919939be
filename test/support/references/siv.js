'use strict';

const { aessiv, gcmsiv } = require('@noble/ciphers/aes.js');

function encryptSiv({ key, aad = [], plaintext }) {
  const sealed = Buffer.from(aessiv(key, ...[aad].flat()).encrypt(plaintext));
  return { ciphertext: sealed.subarray(16), tag: sealed.subarray(0, 16) };
}

function encryptGcmSiv({ key, iv, aad = [], plaintext }) {
  const sealed = Buffer.from(gcmsiv(key, iv, Buffer.concat([aad].flat())).encrypt(plaintext));
  return { ciphertext: sealed.subarray(0, -16), tag: sealed.subarray(-16) };
}

module.exports = { encryptGcmSiv, encryptSiv };
