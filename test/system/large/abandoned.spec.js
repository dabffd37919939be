'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');
const { MIB } = require('../../support/modes');

// The round keys of a million ciphers alone would take 229 MiB.
const MAX_GROWTH_BYTES = 200 * MIB;

function measureGrowth() {
  const { createCipheriv } = require('aesni');
  const [key, block] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2)];
  const startBytes = process.memoryUsage.rss();
  for (let count = 0; count < 1e6; count++) createCipheriv('aes-256-ctr', key, block).update(block);
  return process.memoryUsage.rss() - startBytes;
}

describe('a million ciphers abandoned in one loop', () => {
  it('are reclaimed without a turn of the event loop', () => {
    const growthBytes = evaluateInChild(measureGrowth);
    assert.ok(
      growthBytes < MAX_GROWTH_BYTES,
      `memory grew by ${Math.round(growthBytes / MIB)} MiB`,
    );
  });
});
