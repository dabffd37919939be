'use strict';
// The four file formats, each as a coder.
const { pbkdf2, randomBytes } = require('node:crypto');
const { promisify } = require('node:util');
const { configure } = require('../core/threads.js');
const { createCipheriv, createDecipheriv } = require('../dropin/cipheriv.js');
const { SegmentedCoder } = require('../files/coder.js');
const { Segments, notAuthentic, readAad, sizesToTry } = require('../files/format.js');
const { passphraseCoder } = require('../files/passphrase.js');
const { SALTED, refuseOtherFormat } = require('./recognize.js');

/** @import { Coder } from '../files/pump.js' */
/** @typedef {ReturnType<typeof import('./arguments.js').readFormat>} Format */
/** @typedef {Pick<import('./input.js').Input, 'name' | 'reader'>} Input */
/** @typedef {() => Promise<Buffer>} GetSecret called last, so a bad header fails before a prompt */
/**
 * @template {Format['kind']} Kind
 * @typedef {(format: Extract<Format, { kind: Kind }>, decrypt: boolean, getSecret: GetSecret,
 *   input: Input) => Promise<Coder>} Start
 */
/** @import { Algorithm } from '../core/modes.js' */

const CHUNK_BYTES = 1 << 20;
const SALT_BYTES = 8;
const OUTDATED =
  'has version 1 of the passphrase format, which cannot tell a wrong ' +
  'passphrase from damage; "aesni rekey" renews it (--quiet hides this)';

/**
 * @param {unknown} error
 * @param {string} suspects
 */
function explain(error, suspects) {
  const { code } = /** @type {NodeJS.ErrnoException} */ (error);
  if (code === 'ERR_OSSL_BAD_DECRYPT')
    return notAuthentic(`the padding is invalid: ${suspects}, or the data is damaged`);
  if (code !== 'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH') return error;
  return notAuthentic(
    'the data is not whole blocks of 16 bytes: it is cut off, the cipher is wrong, or ' +
      'it is base64 from "openssl enc -a"',
  );
}

/**
 * @param {Algorithm} algorithm
 * @param {boolean} decrypt
 * @param {{ key: Buffer, iv: Buffer, suspects: string, header?: Buffer }} setup
 * @param {Input['reader']} reader
 * @returns {Coder}
 */
function raw({ name, mode }, decrypt, { key, iv, suspects, header }, reader) {
  // Writing, on a thread of its own, takes longer than reading and the cipher together.
  if (!process.env.AESNI_THREADS) configure({ threads: 1 });
  // A whole chunk of CFB8 or CFB1 would keep signals and the progress bar waiting.
  const chunkBytes = Math.min(CHUNK_BYTES, 16 * Math.ceil(CHUNK_BYTES / mode.cost));
  // With `async`, the cipher has updateInto in FIPS mode too, and destroy wipes it.
  const cipher = (decrypt ? createDecipheriv : createCipheriv)(name, key, iv, { async: true });
  return {
    async *chunks(memory) {
      for (let isFirst = true, isLast = false; !isLast; isFirst = false) {
        const input = await reader.peek(chunkBytes);
        isLast = reader.hasEnded;
        if (header && isFirst) yield header;
        const output = await memory.next(input.length + 32);
        let written;
        try {
          written = cipher.updateInto(input, output);
          if (isLast) written += cipher.final().copy(output, written);
        } catch (error) {
          throw explain(error, suspects);
        }
        reader.skip(input.length);
        yield output.subarray(0, written);
      }
    },
    end: () => cipher.destroy(),
  };
}

/**
 * `openssl enc -K -iv`.
 * @type {Start<'raw'>}
 */
async function bare({ algorithm, iv }, decrypt, getSecret, { reader }) {
  const suspects = 'the key or the cipher is wrong, it is base64 from "openssl enc -a"';
  return raw(algorithm, decrypt, { key: await getSecret(), iv, suspects }, reader);
}

/**
 * `openssl enc -pbkdf2`.
 * @type {Start<'salted'>}
 */
async function salted({ algorithm, iterations }, decrypt, getSecret, input) {
  const headerBytes = SALTED.length + SALT_BYTES;
  const header = decrypt
    ? await input.reader.take(headerBytes)
    : Buffer.concat([Buffer.from(SALTED), randomBytes(SALT_BYTES)]);
  if (header.length < headerBytes || header.toString('latin1', 0, SALTED.length) !== SALTED) {
    throw notAuthentic(
      `${input.name} does not start with "Salted__" and a salt, as a file made with a password does`,
    );
  }
  const { keyBytes, mode } = algorithm;
  // Off the main thread, so that Ctrl-C is heard however many iterations there are.
  const salt = header.subarray(SALTED.length);
  const length = keyBytes + mode.maxIv;
  const derived = await promisify(pbkdf2)(await getSecret(), salt, iterations, length, 'sha256');
  const suspects =
    'the password, --iter or the cipher is wrong, "openssl enc" ran without -pbkdf2 or ' +
    'with another -md (than sha256) or -saltlen (than 8)';
  const [key, iv] = [derived.subarray(0, keyBytes), derived.subarray(keyBytes)];
  const coder = raw(
    algorithm,
    decrypt,
    { key, iv, suspects, header: decrypt ? undefined : header },
    input.reader,
  );
  derived.fill(0);
  return coder;
}

/** @type {Start<Format['kind']>} */
async function startCoder(format, decrypt, getSecret, input) {
  if (decrypt) await refuseOtherFormat(format.kind, input);
  if (format.kind === 'salted') return salted(format, decrypt, getSecret, input);
  if (format.kind === 'raw') return bare(format, decrypt, getSecret, input);
  const [aad, { segmentSize }] = [readAad(format.aad), format];
  if (format.kind === 'passphrase')
    return passphraseCoder(decrypt, input.reader, getSecret, { aad, segmentSize });
  const segments = new Segments(decrypt, await getSecret(), aad, sizesToTry(decrypt, segmentSize));
  return new SegmentedCoder(input.reader, [segments]);
}

module.exports = { OUTDATED, startCoder };
