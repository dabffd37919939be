'use strict';

const crypto = require('node:crypto');
const { createKey, createKeyring } = require('../../lib/index.js');
const { formatSize } = require('../harness/units.js');

const SIZES = [200, 1000];
const RING_KEYS = 10;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const PREFIX_BYTES = 5;

/**
 * @typedef {object} Side
 * @property {string} name
 * @property {{ sealText(text: string): string, openText(token: string): string }} holder
 * @property {(token: string) => string} check opens what `holder` sealed, with node:crypto
 * @property {(text: string) => string} tokenFor what `holder` is to open
 */

/**
 * The code that people write without the package.
 * @param {number} bits
 * @param {Buffer} secret
 */
function usualCode(bits, secret) {
  const name = /** @type {crypto.CipherGCMTypes} */ (`aes-${bits}-gcm`);
  return {
    /** @param {string} text */
    sealText(text) {
      const nonce = crypto.randomBytes(NONCE_BYTES);
      const cipher = crypto.createCipheriv(name, secret, nonce);
      const parts = [nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()];
      return Buffer.concat(parts).toString('base64url');
    },
    /** @param {string} token */
    openText(token) {
      const box = Buffer.from(token, 'base64url');
      const decipher = crypto.createDecipheriv(name, secret, box.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(box.subarray(-TAG_BYTES));
      const head = decipher.update(box.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([head, decipher.final()]).toString();
    },
  };
}

/**
 * @param {number} bits
 * @returns {Record<string, Side[]>}
 */
function createSides(bits) {
  const secrets = Array.from({ length: RING_KEYS }, () => crypto.randomBytes(bits / 8));
  const entries = secrets.map((secret, i) => ({
    id: RING_KEYS - i,
    key: createKey(`aes-${bits}-gcm`, secret),
  }));
  const usual = usualCode(bits, secrets[0]);
  const bare = { holder: entries[0].key, check: usual.openText, tokenFor: usual.sealText };
  /** @type {Side} */
  const ring = {
    name: 'aesni',
    holder: createKeyring(entries),
    check: (token) =>
      usual.openText(Buffer.from(token, 'base64url').subarray(PREFIX_BYTES).toString('base64url')),
    tokenFor: (text) => createKeyring(entries.slice(-1)).sealText(text),
  };
  return {
    key: [
      { ...bare, name: 'aesni' },
      { ...bare, name: 'node:crypto', holder: usual },
    ],
    ring: [ring, { ...bare, name: 'one key' }],
  };
}

/**
 * @param {Side} side
 * @param {string} call
 * @param {string} text
 * @returns {import('../harness/measure.js').Contender}
 */
function contender({ name, holder, check, tokenFor }, call, text) {
  if (call === 'sealText')
    return { name, call: () => holder.sealText(text), isCorrect: (token) => check(token) === text };
  const token = tokenFor(text);
  return { name, call: () => holder.openText(token), isCorrect: (opened) => opened === text };
}

/** @param {number} size */
const asciiText = (size) => Buffer.alloc(size, '{"user":7,"role":"editor"}').toString();

/** @type {import('./index.js').Suite['plan']} */
function plan({
  modes = ['gcm'],
  bits: keySizes = [256],
  directions = ['encrypt', 'decrypt'],
  sizes = SIZES,
}) {
  /** @type {import('./index.js').Cell[]} */
  const cells = [];
  for (const bits of modes.includes('gcm') ? keySizes : []) {
    for (const [holder, title] of [
      ['key', 'a key'],
      ['ring', `a ring of ${RING_KEYS}`],
    ]) {
      for (const direction of directions) {
        const call = direction === 'encrypt' ? 'sealText' : 'openText';
        cells.push(
          ...sizes.map((size) => ({
            group: `aes-${bits}-gcm ${call}, ${title}`,
            label: formatSize(size),
            params: { holder, call, mode: 'gcm', bits, direction, size },
            bytes: size,
            createContenders: async () =>
              createSides(bits)[holder].map((side) => contender(side, call, asciiText(size))),
          })),
        );
      }
    }
  }
  return {
    cells,
    columns: ['aesni', 'node:crypto', 'one key'],
    notes: ['The ring seals with its first key, and opens a token of its last.'],
    omissions: modes.some((mode) => mode !== 'gcm') ? ['--tokens measures only GCM.'] : [],
  };
}

module.exports = { plan };
