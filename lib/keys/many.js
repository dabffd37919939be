'use strict';
// encryptMany and decryptMany. A short message takes so little time that each closure, array and
// pass over the items shows, hence the plain loops.
const { backendOf } = require('../backends/index.js');
const { errorForStatus, invalidArgument } = require('../core/errors.js');
const { readKnownOptions } = require('../core/options.js');
const { decrypts } = require('../core/request.js');
const { backendKeyOf } = require('./key.js');
const { checkMessage, discard, resultOf, toRequest } = require('./request.js');

/** @import { Outcome, Request } from '../backends/types.js' */

const ITEM_FIELDS = ['key', 'iv', 'data', 'aad', 'output', 'position'];

/**
 * @param {unknown} thrown
 * @param {number} index
 */
function itemError(thrown, index) {
  const error = /** @type {Error} */ (thrown);
  error.message = `items[${index}]: ${error.message}`;
  return error;
}

/**
 * @param {Request} request
 * @param {Outcome} outcome
 * @param {number} index
 */
function itemResult(request, outcome, index) {
  discard(request);
  try {
    return resultOf(outcome, request.callersOutput);
  } catch (thrown) {
    if (!decrypts(request.flags)) throw thrown;
    return itemError(thrown, index);
  }
}

/**
 * @param {unknown} items
 * @param {unknown} options
 * @param {boolean} decrypt
 */
function runMany(items, options, decrypt) {
  readKnownOptions(options, []);
  if (!Array.isArray(items)) throw invalidArgument('items', 'an array');
  const count = Number(items.length);
  /** @type {(Uint8Array | Error)[]} */
  const results = new Array(count);
  // Every item is read before any is checked, so that no getter can change what was.
  const fields = new Array(count);
  for (let i = 0; i < count; i++) {
    const item = items[i];
    try {
      readKnownOptions(item, ITEM_FIELDS, 'item');
    } catch (thrown) {
      results[i] = itemError(thrown, i);
      if (decrypt) continue;
      throw results[i];
    }
    const { key, iv, data, aad, output, position } = item ?? {};
    fields[i] = { key, iv, data, aad, output, position };
  }

  /** @type {Request[]} */
  const requests = new Array(count);
  let accepted = 0;
  try {
    for (let i = 0; i < count; i++) {
      if (fields[i] === undefined) continue;
      try {
        const { key, iv, data } = fields[i];
        requests[accepted] = checkMessage(
          backendKeyOf(key),
          decrypt,
          iv,
          data,
          fields[i],
          toRequest,
        );
        accepted++;
      } catch (thrown) {
        if (!decrypt) throw itemError(thrown, i);
        results[i] = itemError(thrown, i);
        fields[i] = undefined;
      }
    }
    if (accepted < count) requests.length = accepted;
    const outcomes = backendOf(requests).runBatch(requests, decrypt);
    if (typeof outcomes === 'number') throw errorForStatus(outcomes);
    for (let i = 0, next = 0; i < count; i++) {
      if (fields[i] === undefined) continue;
      results[i] = itemResult(requests[next], outcomes[next], i);
      next++;
    }
    return results;
  } catch (error) {
    for (let i = 0; i < accepted; i++) discard(requests[i]);
    throw error;
  }
}

/** @type {(items: unknown, options?: unknown) => (Uint8Array | Error)[]} */
const encryptMany = (items, options) => runMany(items, options, false);

/** @type {(items: unknown, options?: unknown) => (Uint8Array | Error)[]} */
const decryptMany = (items, options) => runMany(items, options, true);

module.exports = { decryptMany, encryptMany };
