'use strict';
// Packs many messages into one call, so that those of a serial mode can share lanes, and so that the
// addon can compare the addresses of callers' outputs. src/binding/batches.cc reads the table.
const { BufferView, EMPTY, allocate, lengthOf, shrink } = require('../../core/bytes.js');
const { AS_ARGUMENT, BATCH_RECORD, FLAG, wordOf } = require('../../core/interface.js');
const { runAtOnce } = require('../../core/request.js');
const { addon, address, putRecordCount, putThreads, result } = require('./mailbox.js');

/** @import { Outcome, Request } from '../types.js' */

const { fields } = BATCH_RECORD;
const RECORD_WORDS = BATCH_RECORD.bytes / 4;
const [HANDLE, FLAGS, POSITION, RESULT] = [
  fields.handle,
  fields.flags,
  fields.position,
  fields.result,
].map(wordOf);
const [IV, AAD, DATA, OUTPUT] = [fields.iv, fields.aad, fields.data, fields.output].map(wordOf);
const DESTINATION = wordOf(fields.destination);
/** Up to these lengths a copy into the table is cheaper than an argument. An IV always is. */
const MAX_ENCLOSED_AAD = 128;
const MAX_ENCLOSED_TEXT = 288;
const MAX_ITEM_BYTES = 4 * RECORD_WORDS + 2 * MAX_ENCLOSED_AAD + 2 * MAX_ENCLOSED_TEXT;
/** A new table costs as much as several messages, so a zeroed one of this size is kept. */
const SPARE_BYTES = 1 << 17;
/** Fewer messages than this do not repay the table, unless they can share lanes. */
const MIN_PACKED = 6;
const MIN_LANE_BYTES = 2048;
/** The addon reads an argument far sooner than an array's element, but each takes stack. */
const MAX_ARGUMENTS = 2048;

/** A view of the table for each result would cost more than moving the result to these. */
const stage = new Int32Array(new ArrayBuffer(MAX_ENCLOSED_TEXT));
/** @type {(Uint8Array | undefined)[]} */
const stageViews = Array(MAX_ENCLOSED_TEXT + 1).fill(undefined);

/**
 * Each field starts at a whole word.
 * @param {number} length
 */
const padded = (length) => (length + 3) & ~3;

/**
 * @param {number} length
 * @param {number} most
 */
const enclosedBytes = (length, most) => (length > most ? 0 : padded(length));

class Table {
  used = 0;
  /** @type {Uint8Array[]} */
  elements = [];

  /** @param {number} size */
  constructor(size) {
    const memory = new ArrayBuffer(8 * Math.ceil(size / 8));
    this.bytes = new Uint8Array(memory);
    this.words = new Int32Array(memory);
    this.results = new Float64Array(memory);
  }

  clear() {
    this.bytes.fill(0, 0, this.used);
    if (this.elements.length > 0) this.elements = [];
  }

  /**
   * @param {number} field
   * @param {number} length
   * @returns {number} its place
   */
  reserve(field, length) {
    const place = this.used;
    this.words[field] = place;
    this.words[field + 1] = length;
    this.used = place + padded(length);
    return place;
  }

  /**
   * @param {number} field
   * @param {Uint8Array} bytes
   */
  pass(field, bytes) {
    this.words[field] = this.elements.push(bytes) - 1;
    this.words[field + 1] = AS_ARGUMENT;
  }

  /**
   * @param {number} field
   * @param {Uint8Array} bytes
   * @param {number} most to copy
   */
  add(field, bytes, most) {
    const length = lengthOf(bytes);
    if (length > most) return this.pass(field, bytes);
    const place = this.reserve(field, length);
    if (length === 12 || length === 16) {
      // For the usual IVs this is quicker than a general copy.
      const { words } = this;
      for (let i = 0, to = place >>> 2; i < length; i += 4, to++) {
        words[to] = bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24);
      }
    } else if (length > 0) {
      this.bytes.set(bytes, place);
    }
  }

  /**
   * @param {number} field
   * @param {number} length
   */
  take(field, length) {
    const { words } = this;
    const from = words[field] >>> 2;
    for (let i = (length + 3) >> 2; i-- > 0;) stage[i] = words[from + i];
    return new BufferView((stageViews[length] ??= new Uint8Array(stage.buffer, 0, length)));
  }

  /**
   * @param {number} record
   * @param {Request} request
   * @param {boolean} allFresh
   */
  write(record, { key, iv, aad, data, position, size, output, callersOutput }, allFresh) {
    const { words } = this;
    words[record + HANDLE] = /** @type {{ handle?: number }} */ (key).handle ?? -1;
    words[record + FLAGS] =
      (aad === undefined ? 0 : FLAG.hasAad) | (output === undefined ? FLAG.freshOutput : 0);
    if (position !== undefined) {
      words[record + POSITION] = Number(BigInt.asIntN(32, position));
      words[record + POSITION + 1] = Number(position >> 32n);
    }
    if (allFresh) {
      this.add(record + IV, iv, MAX_ENCLOSED_AAD);
      if (aad !== undefined) this.add(record + AAD, aad, MAX_ENCLOSED_AAD);
      this.add(record + DATA, data, MAX_ENCLOSED_TEXT);
    } else {
      // To find overlaps the addon needs each input's own address, and not a copy's.
      this.pass(record + IV, iv);
      if (aad !== undefined) this.pass(record + AAD, aad);
      this.pass(record + DATA, data);
    }
    if (callersOutput && callersOutput !== output) this.pass(record + DESTINATION, callersOutput);
    if (output !== undefined) this.pass(record + OUTPUT, output);
    else if (size > MAX_ENCLOSED_TEXT) this.pass(record + OUTPUT, allocate(size));
    else this.reserve(record + OUTPUT, size);
  }

  /**
   * @param {number} record
   * @param {Request} request
   * @returns {Outcome}
   */
  read(record, { output, size }) {
    const written = this.results[(record + RESULT) / 2];
    if (written < 0 || output !== undefined) return written;
    if (size <= MAX_ENCLOSED_TEXT) return this.take(record + OUTPUT, written | 0);
    return shrink(/** @type {Buffer} */ (this.elements[this.words[record + OUTPUT]]), written);
  }
}

/** @type {Table | undefined} */
let spare;

/** @param {Request[]} requests */
function tableBytes(requests) {
  let bytes = 4 * RECORD_WORDS * requests.length;
  for (let i = 0; i < requests.length; i++) {
    const { iv, aad = EMPTY, data, size } = requests[i];
    bytes +=
      padded(lengthOf(iv)) +
      enclosedBytes(lengthOf(aad), MAX_ENCLOSED_AAD) +
      enclosedBytes(lengthOf(data), MAX_ENCLOSED_TEXT) +
      enclosedBytes(size, MAX_ENCLOSED_TEXT);
  }
  return bytes;
}

/** @param {Request[]} requests */
function tableFor(requests) {
  const most = MAX_ITEM_BYTES * requests.length;
  const bytes = most <= SPARE_BYTES ? most : tableBytes(requests);
  if (bytes > SPARE_BYTES) return new Table(bytes);
  const table = spare ?? new Table(SPARE_BYTES);
  spare = undefined;
  return table;
}

/**
 * @param {Request[]} requests
 * @param {boolean} decrypt
 * @param {boolean} allFresh
 * @param {number} largest
 * @returns {Outcome[] | number}
 */
function runPacked(requests, decrypt, allFresh, largest) {
  const count = requests.length;
  const table = tableFor(requests);
  try {
    table.used = 4 * RECORD_WORDS * count;
    for (let i = 0; i < count; i++) table.write(RECORD_WORDS * i, requests[i], allFresh);
    const { bytes, elements } = table;
    const fits = elements.length <= MAX_ARGUMENTS;
    const passed = fits ? elements : elements.slice(0, MAX_ARGUMENTS);
    const listed = fits ? [] : elements.slice(MAX_ARGUMENTS);
    putThreads(largest);
    address(0, (decrypt ? FLAG.decrypt : 0) | (allFresh ? FLAG.freshOutput : 0));
    putRecordCount(count);
    addon.cryptMany(bytes, listed, ...passed);
    if (result() < 0) return result();
    const outcomes = new Array(count);
    for (let i = 0; i < count; i++) outcomes[i] = table.read(RECORD_WORDS * i, requests[i]);
    return outcomes;
  } finally {
    for (let i = (Math.min(largest, MAX_ENCLOSED_TEXT) + 3) >> 2; i-- > 0;) stage[i] = 0;
    table.clear();
    if (table.bytes.length === SPARE_BYTES) spare = table;
  }
}

/**
 * A guess, from the mode's cost: the addon decides what shares lanes.
 * @param {Request} request
 */
const maybeSerial = ({ key }) => key.setup.algorithm.mode.cost > 2;

/**
 * @param {Request[]} requests
 * @param {boolean} decrypt
 * @returns {Outcome[] | number}
 */
function runBatch(requests, decrypt) {
  const count = requests.length;
  let allFresh = true;
  let largest = 0;
  for (let i = 0; i < count; i++) {
    const { callersOutput, size } = requests[i];
    if (callersOutput !== undefined) allFresh = false;
    if (size > largest) largest = size;
  }
  const packs =
    !allFresh ||
    count >= MIN_PACKED ||
    (largest * count >= MIN_LANE_BYTES && requests.some(maybeSerial));
  if (packs) return runPacked(requests, decrypt, allFresh, largest);
  const outcomes = new Array(count);
  for (let i = 0; i < count; i++) outcomes[i] = runAtOnce(requests[i]);
  return outcomes;
}

module.exports = { runBatch };
