'use strict';

const crypto = require('node:crypto');
const aesni = require('../../lib/index.js');
const { MiB } = require('../harness/units.js');
const { unshared } = require('../harness/unshared.js');
const { decryptCall, encryptCall } = require('./calls.js');
const { offers } = require('../harness/cipher-spec.js');

/**
 * @typedef {import('../harness/cipher-spec.js').CipherSpec} CipherSpec
 * @typedef {import('../harness/cipher-spec.js').Library} Library
 * @typedef {'encrypt' | 'decrypt'} Direction
 * @typedef {object} Implementation
 * @property {string} name
 * @property {(spec: CipherSpec) => boolean} supports
 * @property {(spec: CipherSpec, direction: Direction, input: Buffer) => Promise<() => unknown>}
 *   createMessageCall In inputs and outputs alike, the tag follows the ciphertext.
 * @property {Library} [library] present if it can update a live cipher
 * @property {boolean} [async]
 * @property {number} [slowAbove] larger messages run only when --size asks for them
 * @property {string} [note]
 */

/**
 * @param {string} name
 * @param {Library} library
 * @returns {Implementation}
 */
function cipherivImplementation(name, library) {
  return {
    name,
    library,
    supports: (spec) => offers(library, spec),
    createMessageCall: async (spec, direction, input) =>
      unshared(direction === 'encrypt' ? encryptCall : decryptCall)(library, spec, input),
  };
}

/** @type {Record<string, (iv: Buffer) => any>} */
const WEBCRYPTO_ALGORITHMS = {
  gcm: (iv) => ({ name: 'AES-GCM', iv }),
  ctr: (counter) => ({ name: 'AES-CTR', counter, length: 128 }),
  cbc: (iv) => ({ name: 'AES-CBC', iv }),
};

/** @type {Implementation} */
const webCrypto = {
  name: 'WebCrypto',
  async: true,
  note: 'WebCrypto imports its key once, untimed, and awaits one call at a time; the others expand the key every call.',
  supports: ({ mode }) => mode.name in WEBCRYPTO_ALGORITHMS,
  async createMessageCall({ mode, key, iv }, direction, input) {
    const { subtle } = crypto.webcrypto;
    const algorithm = WEBCRYPTO_ALGORITHMS[mode.name](iv);
    const cryptoKey = await subtle.importKey('raw', key, algorithm.name, false, [direction]);
    return () => subtle[direction](algorithm, cryptoKey, input);
  },
};

/** @type {Record<string, 'gcm' | 'ctr' | 'cbc' | 'ecb' | 'cfb' | 'gcmsiv'>} */
const NOBLE_EXPORTS = {
  gcm: 'gcm',
  ctr: 'ctr',
  cbc: 'cbc',
  ecb: 'ecb',
  cfb: 'cfb',
  'gcm-siv': 'gcmsiv',
};

/** @type {Implementation} */
const noble = {
  name: '@noble/ciphers',
  slowAbove: MiB,
  supports: ({ mode }) => mode.name in NOBLE_EXPORTS,
  async createMessageCall({ mode, key, iv }, direction, input) {
    const aes = await import('@noble/ciphers/aes.js');
    const exportName = NOBLE_EXPORTS[mode.name];
    if (exportName === 'ecb') return () => aes.ecb(key)[direction](input);
    const create = aes[exportName];
    return () => create(key, iv)[direction](input);
  },
};

const SUBJECT = cipherivImplementation('aesni', aesni);

/** @type {Record<string, Implementation>} by the name that --peers takes */
const PEERS = { node: cipherivImplementation('node:crypto', crypto), webcrypto: webCrypto, noble };

module.exports = { SUBJECT, PEERS };
