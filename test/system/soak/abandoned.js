'use strict';
// Abandons ciphers in a loop that never yields, and, if the young generation is fixed, goes on to
// ten times as many.
const assert = require('node:assert/strict');
const { createCipheriv } = require('../../../lib/index.js');

const MOST_MIB = 64;
/** The collector's timing moves the peak by about this much. */
const NOISE_MIB = 8;

const count = Number(process.argv[2]);
const [key, iv, block] = [Buffer.alloc(32, 1), Buffer.alloc(12, 2), Buffer.alloc(16, 3)];
const start = process.memoryUsage.rss();
let peak = start;

/**
 * The peak growth so far, in MiB.
 * @param {number} ciphers
 */
function abandon(ciphers) {
  for (let made = 0; made < ciphers; made++) {
    createCipheriv('aes-256-gcm', key, iv).update(block);
    if (made % 4096 === 0) peak = Math.max(peak, process.memoryUsage.rss());
  }
  return (peak - start) / 2 ** 20;
}

const first = abandon(count);
console.log(`peak growth: ${first.toFixed(1)} MiB after ${count} ciphers`);
assert.ok(first <= MOST_MIB, `memory grew by more than ${MOST_MIB} MiB`);
if (process.execArgv.some((flag) => flag.startsWith('--max-semi-space-size'))) {
  const second = abandon(9 * count);
  console.log(`peak growth: ${second.toFixed(1)} MiB after ${10 * count} ciphers`);
  assert.ok(second <= first + NOISE_MIB, 'memory went on growing');
}
