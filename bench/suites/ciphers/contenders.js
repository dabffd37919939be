'use strict';

const { randomBytes } = require('node:crypto');
const { unshared } = require('../../harness/unshared.js');
const { updateCall } = require('../../peers/calls.js');
const { referenceEncrypt } = require('./reference.js');

/**
 * @typedef {import('../../harness/measure.js').Contender} Contender
 * @typedef {import('../../harness/cipher-spec.js').CipherSpec} CipherSpec
 * @typedef {import('../../peers/implementations.js').Direction} Direction
 * @typedef {import('../../peers/implementations.js').Implementation} Implementation
 */

const UPDATE_SIZE = 16;

/**
 * @param {Buffer} expected
 * @returns {(output: Uint8Array | Uint8Array[] | ArrayBuffer) => boolean}
 */
function hasBytes(expected) {
  return (output) => {
    let offset = 0;
    for (const piece of output instanceof ArrayBuffer
      ? [new Uint8Array(output)]
      : [output].flat()) {
      if (!expected.subarray(offset, offset + piece.length).equals(piece)) return false;
      offset += piece.length;
    }
    return offset === expected.length;
  };
}

/**
 * @param {CipherSpec} spec
 * @param {Direction} direction
 * @param {number} size of the plaintext
 */
async function createVector(spec, direction, size) {
  const plaintext = randomBytes(size);
  const sealed = await referenceEncrypt(spec, plaintext);
  return direction === 'encrypt'
    ? { input: plaintext, output: sealed }
    : { input: sealed, output: plaintext };
}

/**
 * Each call handles a whole message, from the key to the tag.
 * @param {Implementation[]} implementations
 * @param {CipherSpec} spec
 * @param {Direction} direction
 * @param {number} size
 * @returns {Promise<Contender[]>}
 */
async function messageContenders(implementations, spec, direction, size) {
  const { input, output } = await createVector(spec, direction, size);
  return Promise.all(
    implementations.map(async ({ name, async, createMessageCall }) => ({
      name,
      async,
      call: await createMessageCall(spec, direction, input),
      isCorrect: hasBytes(output),
    })),
  );
}

/**
 * Each call passes one more block to a cipher that is never finished.
 * @param {Implementation[]} implementations
 * @param {CipherSpec} spec
 * @param {Direction} direction
 * @returns {Promise<Contender[]>}
 */
async function updateContenders(implementations, spec, direction) {
  const { input, output } = await createVector(spec, direction, 2 * UPDATE_SIZE);
  /** @type {(bytes: Buffer, index: number) => Buffer} */
  const block = (bytes, index) => bytes.subarray(index * UPDATE_SIZE, (index + 1) * UPDATE_SIZE);
  const holdsBackBlock = direction === 'decrypt' && spec.mode.padded;
  const isCorrect = hasBytes(block(output, holdsBackBlock ? 0 : 1));
  return implementations.flatMap(({ name, library }) => {
    if (!library) return [];
    const create = direction === 'encrypt' ? library.createCipheriv : library.createDecipheriv;
    return {
      name,
      call: unshared(updateCall)(create, spec, block(input, 0), block(input, 1)),
      isCorrect,
    };
  });
}

module.exports = { UPDATE_SIZE, createVector, hasBytes, messageContenders, updateContenders };
