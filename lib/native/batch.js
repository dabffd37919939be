'use strict';
// Packs many messages into one call. src/binding/batches.cc reads the table.
const { EMPTY, allocate, lengthOf, shrink } = require('../bytes.js');
const { AS_ARGUMENT, FLAG, MAX_SMALL_OUTPUT, addon, address, putRecordCount, putThreads, result } = require('./mailbox.js');

/** @import { Outcome, Request } from '../types.js' */

const RECORD_WORDS = 14;
const [HANDLE, FLAGS, POSITION, IV, AAD, DATA, OUTPUT, RESULT] = [0, 1, 2, 4, 6, 8, 10, 12];
/** Up to here a copy into the table is cheaper than an argument. An IV always fits. */
const MAX_ENCLOSED = 128;

/** @param {number} length */
const enclosedBytes = (length) => (length > MAX_ENCLOSED ? 0 : length);

/** @param {number} size */
function makeViews(size) {
  const memory = new ArrayBuffer(8 * Math.ceil(size / 8));
  return { bytes: new Uint8Array(memory), words: new Uint32Array(memory), results: new Float64Array(memory) };
}

/**
 * A new buffer costs as much as several messages, so a zeroed one is kept.
 * @type {ReturnType<typeof makeViews> | undefined}
 */
let spare;
const SPARE_BYTES = 16384;

class Table {
  /** @type {Uint8Array[]} */
  elements = [];

  /** @param {Request[]} requests */
  constructor(requests) {
    this.used = 4 * RECORD_WORDS * requests.length;
    let size = this.used;
    for (const { iv, aad = EMPTY, data, size: outputBytes } of requests) {
      size += lengthOf(iv) + enclosedBytes(lengthOf(aad)) + enclosedBytes(lengthOf(data)) + enclosedBytes(outputBytes);
    }
    this.size = size;
    const { bytes, words, results } = size <= SPARE_BYTES ? spare ?? makeViews(SPARE_BYTES) : makeViews(size);
    if (bytes === spare?.bytes) spare = undefined;
    this.bytes = bytes;
    this.words = words;
    this.results = results;
  }

  release() {
    const { bytes, words, results } = this;
    bytes.fill(0, 0, this.size);
    if (bytes.length === SPARE_BYTES) spare = { bytes, words, results };
  }

  /** @param {number} field @param {number} length */
  reserve(field, length) {
    this.words[field] = this.used;
    this.words[field + 1] = length;
    this.used += length;
  }

  /** @param {number} field @param {Uint8Array} bytes */
  pass(field, bytes) {
    this.words[field] = this.elements.push(bytes) - 1;
    this.words[field + 1] = AS_ARGUMENT;
  }

  /** @param {number} field @param {Uint8Array} bytes */
  add(field, bytes) {
    const length = lengthOf(bytes);
    if (length > MAX_ENCLOSED) return this.pass(field, bytes);
    if (length > 0) this.bytes.set(bytes, this.used);
    this.reserve(field, length);
  }

  /** @param {number} field @param {number} length */
  take(field, length) {
    const output = allocate(length);
    for (let i = 0, from = this.words[field]; i < length; i++) output[i] = this.bytes[from + i];
    return output;
  }
}

/** @param {Request[]} requests @param {boolean} decrypt @returns {Outcome[] | number} */
function runBatch(requests, decrypt) {
  const table = new Table(requests);
  try {
    return runTable(table, requests, decrypt);
  } finally {
    table.release();
  }
}

/** @param {Table} table @param {Request[]} requests @param {boolean} decrypt */
function runTable(table, requests, decrypt) {
  const allFresh = requests.every(({ output }) => output === undefined);
  const fresh = requests.map(({ key, iv, aad, data, position = 0n, size, output }, index) => {
    const record = RECORD_WORDS * index;
    table.words[record + HANDLE] = /** @type {{ handle?: number }} */ (key).handle ?? -1;
    table.words[record + FLAGS] = (aad === undefined ? 0 : FLAG.hasAad) | (output === undefined ? FLAG.freshOutput : 0);
    if (position) table.words.set([Number(BigInt.asUintN(32, position)), Number(position >> 32n)], record + POSITION);
    table.add(record + IV, iv);
    table.add(record + AAD, aad ?? EMPTY);
    // To find overlaps the addon needs the data's own address.
    if (allFresh) table.add(record + DATA, data);
    else table.pass(record + DATA, data);
    const made = output === undefined && size > MAX_SMALL_OUTPUT ? allocate(size) : undefined;
    const passed = output ?? made;
    if (passed) table.pass(record + OUTPUT, passed);
    else table.reserve(record + OUTPUT, size);
    return made;
  });

  putThreads(requests.reduce((largest, { size }) => Math.max(largest, size), 0));
  address(0, (decrypt ? FLAG.decrypt : 0) | (allFresh ? FLAG.freshOutput : 0));
  putRecordCount(requests.length);
  addon.cryptMany(table.bytes, table.elements);
  return result() < 0 ? result() : requests.map(({ output }, index) => {
    const record = RECORD_WORDS * index;
    const written = table.results[(record + RESULT) / 2];
    if (written < 0 || output !== undefined) return written;
    const made = fresh[index];
    return made ? shrink(made, written) : table.take(record + OUTPUT, written);
  });
}

module.exports = { runBatch };
