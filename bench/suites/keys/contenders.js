'use strict';

const { randomBytes } = require('node:crypto');
const aesni = require('../../../lib/index.js');
const { createCipherSpec } = require('../../harness/cipher-spec.js');
const { hasBytes } = require('../ciphers/contenders.js');
const { referenceEncrypt } = require('../ciphers/reference.js');
const { unshared } = require('../../harness/unshared.js');
const { KEY_CALLS, allocatingLoopCall, manyCall, oneByOneCall } = require('./calls.js');

/**
 * @typedef {import('../../harness/measure.js').Contender} Contender
 * @typedef {import('../../harness/grid.js').Point} Point
 * @typedef {Awaited<ReturnType<typeof createMessage>>} Message
 */

/**
 * A prepared key with an input, room for the output, and the output that a reference gives.
 * @param {Omit<Point, 'row'>} point
 * @param {{ padding?: boolean }} [options]
 */
async function createMessage({ spec, direction, size }, { padding = true } = {}) {
  const { mode } = spec;
  const plaintext = randomBytes(size);
  let sealed = await referenceEncrypt(spec, plaintext);
  if (mode.padded && !padding) sealed = sealed.subarray(0, size);
  if (mode.name === 'siv')
    sealed = Buffer.concat([sealed.subarray(size), sealed.subarray(0, size)]);
  const [input, expected] = direction === 'encrypt' ? [plaintext, sealed] : [sealed, plaintext];
  // Until it is decrypted, a padded message may be as long as its ciphertext.
  const room = direction === 'decrypt' && mode.tagLength === 0 ? input.length : expected.length;
  const item = {
    key: aesni.createKey(spec.name, spec.key, { padding }),
    iv: mode.ivLength > 0 ? Buffer.from(spec.iv) : null,
    data: Buffer.from(input),
    output: Buffer.allocUnsafe(room),
  };
  return { direction, item, expected };
}

/**
 * @param {Omit<Point, 'row'>} point
 * @param {number} count
 * @param {{ padding?: boolean }} [options]
 * @returns {Promise<Message[]>} each under a key of its own
 */
function createMessages({ spec: { mode, bits }, direction, size }, count, options) {
  return Promise.all(
    Array.from({ length: count }, () =>
      createMessage({ spec: createCipherSpec(mode, bits), direction, size }, options),
    ),
  );
}

/**
 * Contenders share their buffers, so the check clears the output: the next one must fill it for
 * itself.
 * @param {Message[]} messages
 * @returns {Contender['isCorrect']}
 */
function fillsOutputs(messages) {
  const isExpected = hasBytes(Buffer.concat(messages.map(({ expected }) => expected)));
  return (result) => {
    const correct = isExpected(result);
    for (const { item } of messages) item.output.fill(0);
    return correct;
  };
}

/** @param {number} threads */
const useThreads = (threads) => () => aesni.configure({ threads });

/**
 * @param {string} name
 * @param {Message} message
 * @param {number} [threads]
 * @returns {Contender}
 */
function keyContender(name, message, threads) {
  const call = unshared(KEY_CALLS[message.direction])(message.item);
  return {
    name,
    call,
    isCorrect: fillsOutputs([message]),
    prepare: threads ? useThreads(threads) : undefined,
  };
}

/**
 * @param {string} name
 * @param {Message[]} messages
 * @param {number} threads
 * @returns {Contender}
 */
function manyContender(name, messages, threads) {
  const many = messages[0].direction === 'encrypt' ? aesni.encryptMany : aesni.decryptMany;
  const call = unshared(manyCall)(
    many,
    messages.map(({ item }) => item),
  );
  return { name, call, isCorrect: fillsOutputs(messages), prepare: useThreads(threads) };
}

/**
 * @param {string} name
 * @param {Message[]} messages
 * @returns {Contender}
 */
function oneByOneContender(name, messages) {
  const call = unshared(oneByOneCall)(
    messages[0].direction,
    messages.map(({ item }) => item),
  );
  return { name, call, isCorrect: fillsOutputs(messages), prepare: useThreads(1) };
}

/**
 * A batch and a loop as they are most often written: under one key, and without `output`.
 * @param {[string, string]} names of the batch and of the loop
 * @param {Omit<Point, 'row'>} point
 * @param {number} count
 * @returns {Promise<Contender[]>}
 */
async function oneKeyContenders([batchName, loopName], point, count) {
  const messages = await Promise.all(Array.from({ length: count }, () => createMessage(point)));
  const { key } = messages[0].item;
  const items = messages.map(({ item: { iv, data } }) => ({ key, iv, data }));
  const many = point.direction === 'encrypt' ? aesni.encryptMany : aesni.decryptMany;
  const isCorrect = hasBytes(Buffer.concat(messages.map(({ expected }) => expected)));
  return [
    { name: batchName, call: unshared(manyCall)(many, items) },
    { name: loopName, call: unshared(allocatingLoopCall)(point.direction, items) },
  ].map((contender) => ({ ...contender, isCorrect, prepare: useThreads(1) }));
}

module.exports = {
  createMessage,
  createMessages,
  fillsOutputs,
  keyContender,
  manyContender,
  oneByOneContender,
  oneKeyContenders,
  useThreads,
};
