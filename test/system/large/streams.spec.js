'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');
const { MIB } = require('../../support/modes');

/** Each download's reader takes one chunk, and never asks for another. */
async function stalledGrowth() {
  const { Readable, Writable } = require('node:stream');
  const { createDecryptStream, createEncryptStream } = require('aesni');
  const secret = Buffer.alloc(32, 1);
  const sealed = Buffer.concat(
    await createEncryptStream(secret)
      .end(Buffer.alloc(16 << 20))
      .toArray(),
  );
  let chunks = 0;
  function* pieces() {
    for (let at = 0; at < sealed.length; at += 65536, chunks++)
      yield sealed.subarray(at, at + 65536);
  }
  const before = process.memoryUsage.rss();
  const held = [];
  const downloads = Array.from({ length: 200 }, () =>
    Readable.from(pieces(), { objectMode: false })
      .pipe(createDecryptStream(secret))
      .pipe(new Writable({ write: (chunk) => void held.push(chunk) })),
  );
  for (let seen; seen !== chunks || held.length < downloads.length;) {
    seen = chunks;
    await require('node:timers/promises').setTimeout(300);
  }
  return process.memoryUsage.rss() - before;
}

async function smallGrowth() {
  const { createDecryptStream, createEncryptStream } = require('aesni');
  const secret = Buffer.alloc(32, 1);
  const sealed = Buffer.concat(await createEncryptStream(secret).end(Buffer.alloc(100)).toArray());
  const before = process.memoryUsage().arrayBuffers;
  const streams = Array.from({ length: 1000 }, (_, index) =>
    (index % 2 ? createEncryptStream : createDecryptStream)(secret),
  );
  await Promise.all(
    streams.map((stream) => new Promise((resolve) => stream.write(sealed, resolve))),
  );
  return process.memoryUsage().arrayBuffers - before;
}

describe("streams' memory", () => {
  for (const [what, measure, limit] of [
    ['200 stalled downloads', stalledGrowth, 500],
    ['1,000 open streams of 100 bytes', smallGrowth, 32],
  ]) {
    it(`grows by at most ${limit} MiB for ${what}`, function () {
      const growth = evaluateInChild(measure) / MIB;
      this.test.title += `: ${growth.toFixed(1)} MiB`;
      assert.ok(growth <= limit, `${growth} MiB`);
    });
  }
});
