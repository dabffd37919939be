'use strict';

const assert = require('node:assert/strict');
const { COMMAND, succeeded, useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');

const BYTES = 5 * 1024 * MIB;
const MAX_MEMORY_MIB = 200;

/** Preloaded into each process of the pipe. */
function recordPeak() {
  process.on('exit', () =>
    require('node:fs').appendFileSync('peaks', `${process.resourceUsage().maxRSS}\n`),
  );
}

function pipeThroughStream() {
  const stream = require(process.argv[2])[process.argv[3]](Buffer.alloc(32, 1));
  require('node:stream/promises').pipeline(process.stdin, stream, process.stdout);
}

describe('5 GiB through a pipe', () => {
  const { read, shell, write } = useWorkspace();
  const command = (flags) =>
    ['encrypt', 'decrypt'].map((direction) => `"${COMMAND}" ${direction} --key-file key${flags}`);

  for (const [title, stages] of Object.entries({
    'the command, segmented': command(''),
    'the command, CTR': command(` --quiet --cipher aes-256-ctr --iv ${'00'.repeat(16)}`),
    'the streams': ['createEncryptStream', 'createDecryptStream'].map(
      (name) => `stream.js "${require.resolve('aesni')}" ${name}`,
    ),
  })) {
    it(`comes back whole from ${title}, in under ${MAX_MEMORY_MIB} MiB`, function () {
      write('peak.js', `(${recordPeak})()`);
      write('stream.js', `(${pipeThroughStream})()`);
      const processes = stages
        .map((stage) => `"${process.execPath}" --require ./peak.js ${stage}`)
        .join(' | ');
      const zeros = `head -c ${BYTES} /dev/zero`;
      succeeded(
        shell(`mkfifo expected; ${zeros} >expected & ${zeros} | ${processes} | cmp - expected`),
      );
      const peaks = String(read('peaks'))
        .trim()
        .split('\n')
        .map((kib) => Math.ceil(kib / 1024));
      this.test.title += ` (${peaks.join(' and ')} MiB)`;
      assert.equal(peaks.length, 2);
      assert.ok(Math.max(...peaks) < MAX_MEMORY_MIB, `${peaks} MiB`);
    });
  }
});
