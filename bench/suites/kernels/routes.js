'use strict';

// The ways to reach a kernel through the public API: one thread, `output` given, padding off.

const { createKey } = require('../../../lib/index.js');
const { hasBytes } = require('../ciphers/contenders.js');
const {
  createMessage,
  createMessages,
  fillsOutputs,
  keyContender,
  manyContender,
  useThreads,
} = require('../keys/contenders.js');
const { specFor } = require('../../harness/grid.js');
const { unshared } = require('../../harness/unshared.js');

/**
 * @typedef {import('../../peers/implementations.js').Direction} Direction
 * @typedef {import('../keys/calls.js').Item} Item
 * @typedef {import('../index.js').Row['params']} Params
 * @typedef {(name: string, params: Params) =>
 *   Promise<import('../../harness/measure.js').Contender>} Route
 */

const UNPADDED = { padding: false };

/** @param {Params} params */
function pointOf({ mode, bits, direction, size }) {
  return {
    spec: specFor(String(mode), Number(bits)),
    direction: /** @type {Direction} */ (direction),
    size: Number(size),
  };
}

/** @type {Route} */
const prepared = async (name, params) =>
  keyContender(name, await createMessage(pointOf(params), UNPADDED), 1);

/** @type {Route} */
const batch = async (name, params) =>
  manyContender(name, await createMessages(pointOf(params), Number(params.streams), UNPADDED), 1);

/**
 * @param {typeof createKey} create
 * @param {import('../../harness/cipher-spec.js').CipherSpec} spec
 * @param {Direction} direction
 * @param {Item} item
 */
function freshKeyCall(create, { name, key: secret }, direction, { iv, data, output }) {
  return () => {
    const key = create(name, secret, { padding: false });
    const result = key[direction](iv, data, { output });
    key.destroy();
    return result;
  };
}

/** @type {Route} */
const freshKey = async (name, params) => {
  const point = pointOf(params);
  const message = await createMessage(point, UNPADDED);
  const call = unshared(freshKeyCall)(createKey, point.spec, point.direction, message.item);
  return { name, call, isCorrect: fillsOutputs([message]), prepare: useThreads(1) };
};

/**
 * @param {Item} item
 * @param {number} size
 */
function encryptInPlaceCall({ key, iv, data: plaintext, output }, size) {
  output.set(plaintext);
  const data = output.subarray(0, size);
  return () => key.encrypt(iv, data, { output });
}

/**
 * Each call turns the text back into what it was before the last one, so two tags in turn keep
 * every call authentic.
 * @param {Item} item
 * @param {number} size
 */
function decryptInPlaceCall({ key, iv, data }, size) {
  const output = data.subarray(0, size);
  const tags = [data, key.encrypt(iv, output)].map((sealed) => Buffer.from(sealed.subarray(size)));
  let turn = 1;
  return () => {
    data.set(tags[(turn ^= 1)], size);
    return key.decrypt(iv, data, { output });
  };
}

/** @type {Route} for GCM only */
const inPlace = async (name, params) => {
  const point = pointOf(params);
  const { item, expected } = await createMessage(point);
  const call = unshared(point.direction === 'encrypt' ? encryptInPlaceCall : decryptInPlaceCall)(
    item,
    point.size,
  );
  return { name, call, isCorrect: hasBytes(expected), prepare: useThreads(1) };
};

/** @type {Record<string, Route>} */
const ROUTES = { prepared, batch, freshKey, inPlace };

module.exports = { ROUTES, UNPADDED, pointOf };
