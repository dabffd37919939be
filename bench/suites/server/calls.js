'use strict';

// The timed calls. Each function is copied by `unshared`, so it may use only its parameters.

const crypto = require('node:crypto');
const { isDeepStrictEqual } = require('node:util');
const aesni = require('../../../lib/index.js');
const { unshared } = require('../../harness/unshared.js');

/**
 * @typedef {ReturnType<typeof createInputs>} Inputs
 * @typedef {object} Call
 * @property {string} name
 * @property {string} title
 * @property {'gcm' | 'cbc'} mode
 * @property {'encrypt' | 'decrypt'} direction
 * @property {(library: any, inputs: Inputs) => () => unknown} bind
 */

/** @param {number} size of the plaintext, which is ASCII */
function createInputs(size) {
  const key = crypto.randomBytes(32);
  const nonce = crypto.randomBytes(12);
  const text = crypto.randomBytes(size).toString('base64url').slice(0, size);
  const cipher = crypto.createCipheriv('aes-256-gcm', key, nonce);
  const token = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
  return {
    key,
    nonce,
    text,
    token,
    tag: cipher.getAuthTag(),
    bytes: Buffer.from(text),
    iv: crypto.randomBytes(16),
    aad: crypto.randomBytes(20),
    keyObject: crypto.createSecretKey(key),
    createSecretKey: crypto.createSecretKey,
  };
}

/** @type {Call[]} */
const CALLS = [
  {
    name: 'buffer',
    title: 'Buffers',
    mode: 'gcm',
    direction: 'encrypt',
    bind:
      (library, { key, nonce, bytes }) =>
      () => {
        const cipher = library.createCipheriv('aes-256-gcm', key, nonce);
        return [cipher.update(bytes), cipher.final(), cipher.getAuthTag()];
      },
  },
  {
    name: 'to-base64',
    title: 'Strings, utf8 to base64',
    mode: 'gcm',
    direction: 'encrypt',
    bind:
      (library, { key, nonce, text }) =>
      () => {
        const cipher = library.createCipheriv('aes-256-gcm', key, nonce);
        const token = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
        return [token, cipher.getAuthTag()];
      },
  },
  {
    name: 'from-base64',
    title: 'Strings, base64 to utf8',
    mode: 'gcm',
    direction: 'decrypt',
    bind:
      (library, { key, nonce, token, tag }) =>
      () => {
        const decipher = library.createDecipheriv('aes-256-gcm', key, nonce);
        decipher.setAuthTag(tag);
        return decipher.update(token, 'base64', 'utf8') + decipher.final('utf8');
      },
  },
  {
    name: 'to-hex',
    title: 'Strings in CBC, utf8 to hex',
    mode: 'cbc',
    direction: 'encrypt',
    bind:
      (library, { key, iv, text }) =>
      () => {
        const cipher = library.createCipheriv('aes-256-cbc', key, iv);
        return cipher.update(text, 'utf8', 'hex') + cipher.final('hex');
      },
  },
  {
    name: 'kept-key',
    title: 'A kept KeyObject, with AAD',
    mode: 'gcm',
    direction: 'encrypt',
    bind:
      (library, { keyObject, nonce, aad, bytes }) =>
      () => {
        const cipher = library.createCipheriv('aes-256-gcm', keyObject, nonce);
        cipher.setAAD(aad);
        return [cipher.update(bytes), cipher.final(), cipher.getAuthTag()];
      },
  },
  {
    name: 'new-key',
    title: 'A new KeyObject each time',
    mode: 'gcm',
    direction: 'encrypt',
    bind:
      (library, { createSecretKey, key, nonce, bytes }) =>
      () => {
        const cipher = library.createCipheriv('aes-256-gcm', createSecretKey(key), nonce);
        return [cipher.update(bytes), cipher.final(), cipher.getAuthTag()];
      },
  },
];

/**
 * @param {Call} call
 * @param {number} size
 * @returns {import('../../harness/measure.js').Contender[]} the same code on aesni and on
 *   node:crypto
 */
function callContenders({ bind }, size) {
  const inputs = createInputs(size);
  const expected = bind(crypto, inputs)();
  return Object.entries({ aesni, 'node:crypto': crypto }).map(([name, library]) => ({
    name,
    call: unshared(bind)(library, inputs),
    isCorrect: (output) => isDeepStrictEqual(output, expected),
  }));
}

module.exports = { CALLS, callContenders, createInputs };
