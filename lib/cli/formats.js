'use strict';
// The three file formats, each as a header and a way to turn one chunk into another in place.
const { pbkdf2, randomBytes } = require('node:crypto');
const { promisify } = require('node:util');
const { Failure } = require('./failure.js');
const { createCipheriv, createDecipheriv } = require('../dropin/cipheriv.js');
const { HEADER_BYTES, Segments } = require('../files/format.js');

/**
 * @typedef {object} Coder
 * @property {Uint8Array} [header] to be written first
 * @property {number} bufferBytes room for any chunk, before and after
 * @property {number} firstBytes the input in the first chunk
 * @property {number} laterBytes and in each one after it
 * @property {(buffer: Buffer, length: number, isLast: boolean) => Uint8Array} crypt
 * @property {() => void} end wipes the key
 */
/** @typedef {ReturnType<typeof import('./arguments.js').readFormat>} Format */
/** @typedef {InstanceType<typeof import('./input.js').Input>} Input */
/** @import { Algorithm } from '../core/modes.js' */

const CHUNK_BYTES = 1 << 20;
const SALTED = Buffer.from('Salted__');
const SALT_BYTES = 8;

/**
 * @param {Extract<Format, { kind: 'segmented' }>} format
 * @param {boolean} decrypt
 * @param {Buffer} secret
 * @param {Input} input
 * @returns {Promise<Coder>}
 */
async function segmented({ aad, segmentSize }, decrypt, secret, input) {
  const segments = new Segments(decrypt, secret, { aad, segmentSize });
  if (decrypt) {
    const header = await input.readHeader(HEADER_BYTES);
    if (header.subarray(0, SALTED.length).equals(SALTED)) {
      throw new Failure(
        'notAuthentic',
        `${input.name} was made by "openssl enc" with a password; use --cipher and --password-file`,
      );
    }
    segments.readHeader(header);
  }
  return {
    header: decrypt ? undefined : segments.makeHeader(),
    bufferBytes: segments.segmentBytes,
    firstBytes: segments.nextInputBytes,
    laterBytes: segments.nextInputBytes + HEADER_BYTES,
    crypt: (buffer, length, isLast) => segments.cryptInPlace(buffer, length, isLast),
    end: () => segments.destroy(),
  };
}

/**
 * @param {unknown} error
 * @param {string} suspects
 */
function explain(error, suspects) {
  const { code } = /** @type {NodeJS.ErrnoException} */ (error);
  if (code === 'ERR_OSSL_BAD_DECRYPT')
    return new Failure(
      'notAuthentic',
      `the padding is invalid: ${suspects} is wrong, or the data is damaged`,
    );
  if (code !== 'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH') return error;
  return new Failure(
    'notAuthentic',
    'the data is not whole blocks of 16 bytes: it is cut off, or the cipher is wrong',
  );
}

/**
 * @param {Algorithm} algorithm
 * @param {boolean} decrypt
 * @param {Buffer} key
 * @param {Buffer} iv
 * @param {string} suspects
 * @returns {Coder}
 */
function raw({ name }, decrypt, key, iv, suspects) {
  // With `async`, the cipher has updateInto in FIPS mode too, and destroy wipes it.
  const cipher = (decrypt ? createDecipheriv : createCipheriv)(name, key, iv, { async: true });
  return {
    bufferBytes: CHUNK_BYTES + 32,
    firstBytes: CHUNK_BYTES,
    laterBytes: CHUNK_BYTES,
    crypt(buffer, length, isLast) {
      try {
        const written = cipher.updateInto(buffer.subarray(0, length), buffer);
        return buffer.subarray(0, written + (isLast ? cipher.final().copy(buffer, written) : 0));
      } catch (error) {
        throw explain(error, suspects);
      }
    },
    end: () => cipher.destroy(),
  };
}

/**
 * `openssl enc -pbkdf2`.
 * @param {Extract<Format, { kind: 'salted' }>} format
 * @param {boolean} decrypt
 * @param {Buffer} password
 * @param {Input} input
 */
async function salted({ algorithm, iterations }, decrypt, password, input) {
  const headerBytes = SALTED.length + SALT_BYTES;
  const header = decrypt
    ? await input.readHeader(headerBytes)
    : Buffer.concat([SALTED, randomBytes(SALT_BYTES)]);
  if (header.length < headerBytes || !header.subarray(0, SALTED.length).equals(SALTED)) {
    throw new Failure(
      'notAuthentic',
      `${input.name} does not start with "Salted__" and a salt, as a file made with a password does`,
    );
  }
  const { keyBytes, mode } = algorithm;
  // Off the main thread, so that Ctrl-C is heard however many iterations there are.
  const salt = header.subarray(SALTED.length);
  const derived = await promisify(pbkdf2)(
    password,
    salt,
    iterations,
    keyBytes + mode.maxIv,
    'sha256',
  );
  const coder = raw(
    algorithm,
    decrypt,
    derived.subarray(0, keyBytes),
    derived.subarray(keyBytes),
    'the password, --iter or the cipher',
  );
  derived.fill(0);
  return { ...coder, header: decrypt ? undefined : header };
}

/**
 * Reads the header, if there is one to read.
 * @param {Format} format
 * @param {boolean} decrypt
 * @param {Buffer} secret
 * @param {Input} input
 * @returns {Promise<Coder>}
 */
async function startCoder(format, decrypt, secret, input) {
  if (format.kind === 'segmented') return segmented(format, decrypt, secret, input);
  if (format.kind === 'salted') return salted(format, decrypt, secret, input);
  return raw(format.algorithm, decrypt, secret, format.iv, 'the key or the cipher');
}

module.exports = { startCoder };
