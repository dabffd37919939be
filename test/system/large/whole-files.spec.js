'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild } = require('../../support/child');
const { useWorkspace } = require('../../support/command');
const { MIB } = require('../../support/modes');

const BYTES = 5 * 1024 * MIB;
const MAX_MEMORY_MIB = 100;

async function peakOf(call, file) {
  await require('aesni')[call](file, file, Buffer.alloc(32, 1), { overwrite: true });
  return Math.ceil(process.resourceUsage().maxRSS / 1024);
}

describe('a file of 5 GiB', () => {
  const { at, shell } = useWorkspace();

  it(`comes back whole from encryptFile and decryptFile, in ${MAX_MEMORY_MIB} MiB`, function () {
    // Sparse, with words at its start and past 4 GiB.
    const make = (name) => `echo start >${name}; truncate -s ${BYTES} ${name}; echo end >>${name}`;
    assert.equal(shell(`${make('file')}; ${make('expected')}`).status, 0);
    const peaks = ['encryptFile', 'decryptFile'].map((call) =>
      evaluateInChild(peakOf, { args: [call, at('file')] }),
    );
    this.test.title += ` (${peaks.join(' and ')} MiB)`;
    assert.equal(shell('cmp file expected').status, 0);
    assert.ok(Math.max(...peaks) <= MAX_MEMORY_MIB, `${peaks} MiB`);
  });
});
