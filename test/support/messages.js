'use strict';

// A message is { cipher, key, iv, plaintext, aad?, tagLength?, padding?, ctsMode? }; `aad` may be a
// list of pieces. Its encryption is { ciphertext, tag? }. `api` is the package or node:crypto.

const { createRandom } = require('./random');

const inOnePiece = (data) => [data];

function randomMessage(random, cipher, length, overrides = {}) {
  return {
    cipher,
    key: random.bytes(cipher.keyBytes),
    iv: random.bytes(cipher.ivBytes),
    plaintext: random.bytes(length),
    ...(cipher.authenticated && {
      aad: random.bytes(random.pick([0, 5, 13, 16, 40])),
      tagLength: 16,
    }),
    ...overrides,
  };
}

/** A message without AAD, for tests in which the bytes do not matter. */
function sampleMessage(cipher, length = 48, overrides = {}) {
  return randomMessage(createRandom(cipher.name), cipher, length, { aad: undefined, ...overrides });
}

function configure(instance, { aad = [], padding }, plaintextLength) {
  if (padding !== undefined) instance.setAutoPadding(padding);
  for (const piece of [aad].flat()) instance.setAAD(piece, { plaintextLength });
  return instance;
}

const optionsOf = ({ tagLength, ctsMode }) => ({
  authTagLength: tagLength,
  ...(ctsMode && { ctsMode }),
});

/** A Cipheriv that is ready for the plaintext. */
function startCipher(api, message) {
  const instance = api.createCipheriv(
    message.cipher.name,
    message.key,
    message.iv,
    optionsOf(message),
  );
  return configure(instance, message, message.plaintext?.length);
}

/** A Decipheriv that is ready for the ciphertext. */
function startDecipher(api, message, { ciphertext, tag } = {}) {
  const instance = api.createDecipheriv(
    message.cipher.name,
    message.key,
    message.iv,
    optionsOf(message),
  );
  if (tag) instance.setAuthTag(tag);
  return configure(instance, message, ciphertext?.length);
}

/** Feeds `pieces` to a cipher, ends it and returns all its output. */
function finish(instance, ...pieces) {
  return Buffer.concat([...pieces.map((piece) => instance.update(piece)), instance.final()]);
}

function encrypt(api, message, split = inOnePiece) {
  const instance = startCipher(api, message);
  const ciphertext = finish(instance, ...split(message.plaintext));
  return { ciphertext, tag: message.cipher.authenticated ? instance.getAuthTag() : undefined };
}

function decrypt(api, message, encrypted, split = inOnePiece) {
  return finish(startDecipher(api, message, encrypted), ...split(encrypted.ciphertext));
}

/** A copy of `data` with one bit changed. */
function flipBit(data, bit) {
  const copy = Buffer.from(data);
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

module.exports = {
  decrypt,
  encrypt,
  finish,
  flipBit,
  randomMessage,
  sampleMessage,
  startCipher,
  startDecipher,
};
