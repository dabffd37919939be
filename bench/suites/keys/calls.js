'use strict';

// The timed calls of prepared keys. Each function is copied by `unshared`, so it may use only its
// parameters.

/**
 * @typedef {import('../../../lib/index.js').AesKey} AesKey
 * @typedef {{ key: AesKey, iv: Buffer | null, data: Buffer, output: Buffer }} Item
 */

/**
 * @type {Record<import('../../peers/implementations.js').Direction, (item: Item) => () => Buffer>}
 */
const KEY_CALLS = {
  encrypt:
    ({ key, iv, data, output }) =>
    () =>
      key.encrypt(iv, data, { output }),
  decrypt:
    ({ key, iv, data, output }) =>
    () =>
      key.decrypt(iv, data, { output }),
};

/**
 * @template T
 * @param {(items: T[]) => unknown[]} many `encryptMany` or `decryptMany`
 * @param {T[]} items
 */
function manyCall(many, items) {
  return () => many(items);
}

/**
 * @param {import('../../peers/implementations.js').Direction} direction
 * @param {Item[]} items
 */
function oneByOneCall(direction, items) {
  return () => items.map(({ key, iv, data, output }) => key[direction](iv, data, { output }));
}

/**
 * @param {import('../../peers/implementations.js').Direction} direction
 * @param {Omit<Item, 'output'>[]} items
 */
function allocatingLoopCall(direction, items) {
  return () => items.map(({ key, iv, data }) => key[direction](iv, data));
}

module.exports = { KEY_CALLS, allocatingLoopCall, manyCall, oneByOneCall };
