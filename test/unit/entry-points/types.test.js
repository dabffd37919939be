'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');

const TSC = path.join(path.dirname(require.resolve('typescript/package.json')), 'bin', 'tsc');

describe('the type declarations', () => {
  it('accept strict programs written for node:crypto, and refuse misuse', () => {
    const programs = ['program.mts', 'program.cts'].map((name) =>
      path.join(__dirname, 'types', name),
    );
    const flags = [
      '--ignoreConfig',
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      '--types',
      'node',
    ];
    const { status, stdout } = spawnSync(process.execPath, [TSC, ...flags, ...programs], {
      encoding: 'utf8',
    });
    assert.deepEqual({ status, stdout }, { status: 0, stdout: '' });
  });
});
