'use strict';
// Telling from a file's first bytes that it needs other options than it was given.
const { Failure } = require('./failure.js');
const { HEADER_BYTES } = require('../files/format.js');
const { MAGIC } = require('../files/passphrase.js');

const SALTED = 'Salted__';
/** The first byte of the segmented format. */
const SEGMENTED = String.fromCharCode(HEADER_BYTES);

const SIGNS = [
  {
    kind: 'passphrase',
    start: MAGIC,
    advice: 'needs a passphrase: use --password-file or --password, without --cipher',
  },
  {
    kind: 'salted',
    start: SALTED,
    advice: 'was made by "openssl enc" with a password; use --cipher and --password-file',
  },
  {
    kind: 'base64',
    start: 'U2FsdGVkX1',
    advice:
      'is base64, from "openssl enc -a" with a password: decode it with "openssl base64 ' +
      '-d", then use --cipher and --password-file',
  },
  {
    kind: 'segmented',
    start: SEGMENTED,
    advice: 'starts as a file that needs a key does: use --key-file or --key-env, without --cipher',
  },
];

/**
 * @param {import('./formats.js').Format['kind']} kind
 * @param {import('./formats.js').Input} input
 */
async function refuseOtherFormat(kind, { name, reader }) {
  const firstBytes = await reader.peek(Math.max(...SIGNS.map(({ start }) => start.length)));
  const sign = SIGNS.find(({ start }) => firstBytes.toString('latin1', 0, start.length) === start);
  if (!sign || sign.kind === kind) return;
  // One bare ciphertext in 256 starts with that byte.
  if (kind === 'raw' && sign.kind === 'segmented') return;
  throw new Failure('notAuthentic', `${name} ${sign.advice}`);
}

module.exports = { SALTED, refuseOtherFormat };
