'use strict';
// encryptMany and decryptMany.
const { engine, fallbackEngine } = require('../engine.js');
const { errorForStatus, invalidArgument } = require('../errors.js');
const { backendKeyOf } = require('./key.js');
const { discard, makeRequest, settle } = require('./request.js');

/** Reads every item before any is checked, so that no getter can change what was. @param {unknown} items */
function readItems(items) {
  if (!Array.isArray(items)) throw invalidArgument('items', 'an array');
  return Array.from(items, (item) => {
    const { key, iv, data, aad, output, position } = item ?? {};
    return { key, iv, data, aad, output, position };
  });
}

/** @template T @param {() => T} attempt @param {number} index @returns {T | Error} */
function resultOrError(attempt, index) {
  try {
    return attempt();
  } catch (thrown) {
    const error = /** @type {Error} */ (thrown);
    error.message = `items[${index}]: ${error.message}`;
    return error;
  }
}

/** @param {unknown} items @param {boolean} decrypt */
function runMany(items, decrypt) {
  const fields = readItems(items);
  const checked = fields.map(({ key, iv, data, aad, output, position }, index) =>
    resultOrError(() => makeRequest(backendKeyOf(key), decrypt, iv, data, aad, output, position), index));
  const requests = checked.filter((each) => 'key' in each);
  try {
    if (!decrypt && requests.length < checked.length) throw checked.find((each) => !('key' in each));
    // Keys made on either side of a change to FIPS mode belong to different engines, and the fallback runs any key.
    const chosen = requests.every(({ key }) => key.runUnchecked) ? engine() : fallbackEngine();
    const outcomes = chosen.runBatch(requests, decrypt);
    if (typeof outcomes === 'number') throw errorForStatus(outcomes);
    let next = 0;
    return checked.map((each, index) => {
      if (!('key' in each)) return each;
      return decrypt ? resultOrError(() => settle(each, outcomes[next++]), index) : settle(each, outcomes[next++]);
    });
  } finally {
    requests.forEach(discard);
  }
}

/** @param {unknown} items */
const encryptMany = (items) => runMany(items, false);

/** @param {unknown} items */
const decryptMany = (items) => runMany(items, true);

module.exports = { decryptMany, encryptMany };
