'use strict';

const assert = require('node:assert/strict');
const { parseOptions } = require('../../../bench/harness/options.js');
const { planSuite } = require('../../../bench/harness/run.js');
const { bench, benchJson } = require('./command.js');

describe("the benchmark's flags", () => {
  it('takes lists, repeats and units', () => {
    const options = parseOptions([
      '--mode',
      'GCM,ctr',
      '--mode=gcm',
      '--size',
      '64,16k,1MiB',
      '--peers',
      'none',
    ]);
    assert.deepEqual(options.modes, ['gcm', 'ctr']);
    assert.deepEqual(options.sizes, [64, 16384, 1048576]);
    assert.deepEqual(options.peers, []);
  });

  it('runs the summary, unless a filter asks for rows of --ciphers', () => {
    assert.deepEqual(parseOptions([]).suites, ['summary']);
    assert.deepEqual(parseOptions(['--mode', 'ctr']).suites, ['ciphers']);
  });

  it('chooses a suite by its own flag or by --suite', () => {
    assert.deepEqual(parseOptions(['--ciphers']), parseOptions(['--suite', 'ciphers']));
  });

  for (const flag of ['suite', 'only', 'mode', 'size', 'bits', 'direction', 'peers', 'time']) {
    it(`names the flag and the value in a bad --${flag}`, () => {
      assert.throws(() => parseOptions([`--${flag}`, 'bogus']), {
        message: new RegExp(`^--${flag} .*'bogus'`),
      });
    });
  }

  it('prints help', () => {
    const { status, stdout } = bench('--help');
    assert.equal(status, 0);
    assert.match(stdout, /^Usage: .*--targets/s);
  });

  it('exits with 2 for an unknown flag, and for filters that leave nothing', () => {
    for (const [args, message] of [
      ['--bogus', '--bogus'],
      ['--mode xts --bits 192', 'no such key size'],
    ]) {
      const { status, stdout, stderr } = bench(args);
      assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
      assert.ok(stderr.includes(message), stderr);
    }
  });

  it('leaves out slow rows, and says so, unless --size asks for them', () => {
    const capped = planSuite('ciphers', parseOptions(['--mode', 'gcm']));
    assert.match(capped.omissions.join('\n'), /too slow.*@noble\/ciphers at 64 MiB/);
    assert.deepEqual(
      planSuite('ciphers', parseOptions(['--mode', 'gcm', '--size', '64MiB'])).omissions,
      [],
    );
  });

  it('runs only rows that have a target under --targets', () => {
    const { suites } = benchJson('--targets --size 64 --direction encrypt');
    const rows = suites.flatMap(({ name, results }) =>
      results.map(({ params }) => `${name} ${params.mode}`),
    );
    assert.deepEqual(rows, [
      'server gcm',
      'server gcm',
      'server cbc',
      'server gcm',
      'server gcm',
      'ciphers gcm',
      'ciphers ctr',
      'ciphers cbc',
      'keys gcm',
      'batch cbc',
      'batch gcm',
      'batch cbc',
      'batch gcm',
    ]);
  });

  it('takes every suite that has a target under --targets, unless one is named', () => {
    assert.deepEqual(parseOptions(['--targets']).suites, [
      'server',
      'ciphers',
      'keys',
      'tokens',
      'webcrypto',
      'libraries',
      'threads',
      'stall',
      'batch',
      'files',
      'disk',
      'ranges',
      'load',
      'live',
      'kernels',
    ]);
    assert.deepEqual(parseOptions(['--targets', '--keys']).suites, ['keys']);
  });
});
