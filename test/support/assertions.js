'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { decrypt, encrypt } = require('./messages');
const { referenceEncrypt } = require('./reference');

/** Reports the first difference only: a diff of megabytes is slow and unreadable. */
function assertSameBytes(actual, expected, what = 'output') {
  if (Buffer.compare(actual, expected) === 0) return;
  assert.equal(
    actual.length,
    expected.length,
    `${what} has ${actual.length} bytes, expected ${expected.length}`,
  );
  const at = actual.findIndex((byte, index) => byte !== expected[index]);
  const excerpt = (data) => Buffer.from(data.subarray(at, at + 16)).toString('hex');
  assert.fail(
    `${what} differs from byte ${at} (block ${at >> 4}): ${excerpt(actual)}, expected ${excerpt(expected)}`,
  );
}

function summarize({ cipher, iv, plaintext, aad = [], tagLength }) {
  const aadLengths = [aad].flat().map((piece) => piece.length);
  const authentication = cipher.authenticated
    ? `, AAD of [${aadLengths}] bytes, tag of ${tagLength}`
    : '';
  return `${cipher.name}, ${plaintext.length} bytes, IV '${iv.toString('hex')}'${authentication}`;
}

/**
 * Checks both directions of the package against `expected`. `split` cuts the input into updates.
 */
function assertEncryptsTo(message, expected, split) {
  try {
    const actual = encrypt(aesni, message, split);
    assertSameBytes(actual.ciphertext, expected.ciphertext, 'ciphertext');
    if (expected.tag) assertSameBytes(actual.tag, expected.tag, 'tag');
    assertSameBytes(decrypt(aesni, message, expected, split), message.plaintext, 'plaintext');
  } catch (cause) {
    throw new Error(`${summarize(message)}: ${cause.message}`, { cause });
  }
}

function assertMatchesReference(message, split) {
  assertEncryptsTo(message, referenceEncrypt(message), split);
}

function outcomeOf(scenario, api) {
  try {
    return { returned: scenario(api) };
  } catch (error) {
    // A missing variable in the scenario would otherwise fail equally on both sides, and pass.
    if (error instanceof ReferenceError || error instanceof assert.AssertionError) throw error;
    const { name, code, message, library, reason } = error;
    return { threw: { name, code, message, library, reason } };
  }
}

/**
 * `scenario(api)` returns the same, or throws the same, for the package and for the running
 * node:crypto.
 */
function assertBehavesLikeNode(scenario) {
  assert.deepEqual(outcomeOf(scenario, aesni), outcomeOf(scenario, crypto));
}

function assertReturnsLikeNode(scenario) {
  assert.deepEqual(scenario(aesni), scenario(crypto));
}

function assertThrowsLikeNode(scenario) {
  assert.throws(() => scenario(crypto));
  assertBehavesLikeNode(scenario);
}

module.exports = {
  assertBehavesLikeNode,
  assertEncryptsTo,
  assertMatchesReference,
  assertReturnsLikeNode,
  assertSameBytes,
  assertThrowsLikeNode,
};
