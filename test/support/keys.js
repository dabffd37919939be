'use strict';

// The messages of messages.js, as a prepared key takes them.

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { randomMessage } = require('./messages');
const { SUBSTITUTES, referenceEncrypt } = require('./reference');

/** What an output holds before a call. */
const FILLER = 0xa5;

const filled = (length) => Buffer.alloc(length, FILLER);
const coded = (suffix) => ({ code: `ERR_AESNI_${suffix}` });

const keyFor = ({ cipher, key, tagLength, padding, ctsMode }) =>
  aesni.createKey(cipher.name, key, { authTagLength: tagLength, padding, ctsMode });

/** What `key.encrypt` must return, worked out without the package. */
function referenceSealed(message) {
  const {
    cipher: { mode },
    aad,
    iv,
  } = message;
  if (mode === 'siv') {
    const { ciphertext, tag } = SUBSTITUTES.siv({
      ...message,
      aad: [...(aad ? [aad] : []), ...(iv.length > 0 ? [iv] : [])],
    });
    return Buffer.concat([tag, ciphertext]);
  }
  const { ciphertext, tag } = (SUBSTITUTES[mode] ?? referenceEncrypt)(message);
  return tag ? Buffer.concat([ciphertext, tag]) : ciphertext;
}

/** The nearest length, from `length` up, that the cipher takes. */
const fitLength = ({ minBytes, stepBytes }, length) =>
  Math.ceil(Math.max(length, minBytes) / stepBytes) * stepBytes;

/** A random message of about this length, with its prepared key. */
function randomCase(random, cipher, length, overrides) {
  const message = randomMessage(random, cipher, fitLength(cipher, length), overrides);
  return { ...message, message, key: keyFor(message) };
}

/** A copy of `bytes` as `data`, at the start of an `output` with at least this much room. */
function inPlace(bytes, room) {
  const output = filled(Math.max(room, bytes.length));
  output.set(bytes);
  return { data: output.subarray(0, bytes.length), output };
}

function assertOwnsItsMemory(result) {
  assert.ok(Buffer.isBuffer(result));
  assert.deepEqual([result.byteOffset, result.buffer.byteLength], [0, result.length]);
}

function assertNoPlaintext(output) {
  assert.equal(
    output.findIndex((byte) => byte !== 0 && byte !== FILLER),
    -1,
    'output holds more than zeros and what it held',
  );
}

/** Puts the thread count back after each test of the suite. */
function restoreThreadsAfterEach() {
  const { threads } = aesni.info();
  afterEach(() => aesni.configure({ threads }));
}

module.exports = {
  assertNoPlaintext,
  assertOwnsItsMemory,
  coded,
  filled,
  fitLength,
  inPlace,
  keyFor,
  randomCase,
  referenceSealed,
  restoreThreadsAfterEach,
};
