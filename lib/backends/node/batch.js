'use strict';
// A batch on node:crypto: the check for overlaps, then one message after another.
const { bufferOf, lengthOf, offsetOf, overlapsBadly } = require('../../core/bytes.js');
const { status } = require('../../core/interface.js');
const { runAtOnce } = require('../../core/request.js');

/** @import { Request } from '../types.js' */
/** @typedef {{ start: number, end: number, item: number, written: boolean }} Span */

/**
 * Whether one item's output touches another's memory.
 * @param {Request[]} requests
 */
function itemsCollide(requests) {
  /** @type {Map<ArrayBufferLike, Span[]>} */
  const byBuffer = new Map();
  requests.forEach(({ callersOutput, data, aad, iv }, item) =>
    [callersOutput, data, aad, iv].forEach((bytes, index) => {
      if (!bytes || lengthOf(bytes) === 0) return;
      const spans = byBuffer.get(bufferOf(bytes)) ?? [];
      byBuffer.set(bufferOf(bytes), spans);
      const start = offsetOf(bytes);
      spans.push({ start, end: start + lengthOf(bytes), item, written: index === 0 });
    }),
  );
  for (const spans of byBuffer.values()) {
    /** @type {Span[]} */
    let reads = [];
    let output;
    for (const span of spans.sort((a, b) => a.start - b.start)) {
      if (output && output.end > span.start && output.item !== span.item) return true;
      if (!span.written) reads.push(span);
      else {
        output = span;
        reads = reads.filter(({ end }) => end > span.start);
        if (reads.some(({ item }) => item !== span.item)) return true;
      }
    }
  }
  return false;
}

/**
 * @param {Request[]} requests
 * @param {boolean} decrypt
 */
function runBatch(requests, decrypt) {
  if (requests.some(({ callersOutput }) => callersOutput)) {
    const sound = requests.filter(({ data, output }) => !output || !overlapsBadly(data, output));
    if (!decrypt && sound.length < requests.length) return status.OVERLAP;
    if (itemsCollide(sound)) return status.OVERLAP;
  }
  return requests.map(runAtOnce);
}

module.exports = { runBatch };
