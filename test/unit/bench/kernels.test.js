'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { createMessages, keyContender } = require('../../../bench/contenders/prepared.js');
const { planSuite } = require('../../../bench/harness/run.js');
const { withScope } = require('../../../bench/harness/scope.js');
const { connect } = require('../../../bench/suites/kernels/native/index.js');
const { peerTimer, withFastest } = require('../../../bench/suites/kernels/native/peers.js');
const { parseOptions } = require('../../../bench/harness/options.js');
const { judgeTargets } = require('../../../bench/harness/targets.js');
const { bench, benchJson } = require('./command.js');

describe("the benchmark's --kernels", () => {
  it('refuses --only on its own', () => {
    assert.throws(() => parseOptions(['--only', 'limits']), /--only .*--kernels/);
  });

  it('has a row for every one of its targets', () => {
    const cells = [[], ['--only', 'arm']].flatMap((only) =>
      planSuite('kernels', parseOptions(['--kernels', '--targets', ...only])).steps.flat(),
    );
    const ratios = {
      'nominal rate': 9,
      'latency bound': 9,
      'aws-lc-rs at its best': 9,
      'OpenSSL 4.0': 9,
      'openssl speed': 9,
      OpenSSL: 9,
      'chain of rounds': 9,
    };
    const verdicts = judgeTargets([
      { name: 'kernels', results: cells.map((cell) => ({ ...cell, ratios })) },
    ]);
    assert.deepEqual([...new Set(verdicts.map(({ status }) => status))], ['met']);
  });

  it('models a serial ARM loop beside its chain of rounds', function () {
    if (spawnSync('llvm-mca-19', ['--version']).error) this.skip();
    const { results } = benchJson('--kernels --only arm --mode ofb --bits 128').suites[0];
    assert.deepEqual(
      results.map(({ label, figures }) => [label, figures.limit, Math.round(figures.cycles)]),
      ['n1', 'v1', 'v2'].map((core) => [`neoverse-${core}`, 20, 20]),
    );
  });

  it('holds serial work against the latency bound, and parallel work against the nominal rate', function () {
    const { results } = benchJson('--kernels --only limits --mode cbc').suites[0];
    if (/no x86 tier|not installed/.test(results[0].problems.join())) this.skip();
    assert.deepEqual(
      results.map(({ ratios }) => Object.keys(ratios)),
      [['latency bound'], ['nominal rate']],
    );
    assert.ok(Number.isFinite(results[0].figures.cycleNs));
  });

  it('prints dashes and says why when no tool is installed', () => {
    const { status, stdout, stderr } = bench('--kernels --mode gcm,cbc --bits 128 --size 1KiB', {
      PATH: __dirname,
      CXX: 'no-c++',
    });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^aes-128-gcm encrypt +1 KiB .* - +- +nominal rate +- +-$/m);
    for (const message of [
      /^No cycles .*C\+\+ compiler/m,
      /^No ring: .*cargo/m,
      /^No aws-lc-rs: .*cargo/m,
      /^No OpenSSL 4\.0: .*micromamba/m,
      /^No ipsec-mb/m,
      /openssl is not installed/,
    ]) {
      assert.match(stdout, message);
    }
    assert.doesNotMatch(stdout, /NaN|undefined/);
  });

  it('checks a run of sectors against node:crypto, a sector at a time', async () => {
    for (const direction of ['encrypt', 'decrypt']) {
      const params = { mode: 'xts', bits: 128, direction, size: 300 * 16, sectorSize: 16 };
      const messages = await createMessages(1, params);
      const verdicts = ['sectors', 'single']
        .map((kind) => keyContender('aesni', kind, messages))
        .map(({ call, isCorrect }) => isCorrect(call()));
      assert.deepEqual(verdicts, [true, false]);
    }
  });

  it('takes the faster form of aws-lc-rs, and none while one is missing', () => {
    const ratios = { 'aws-lc-rs': 1.2, 'aws-lc-rs in place': 1.1, ring: 0.9 };
    assert.equal(withFastest(ratios)['aws-lc-rs at its best'], 1.1);
    assert.deepEqual(withFastest({ 'aws-lc-rs': 2 }), { 'aws-lc-rs': 2 });
  });

  it('does not time a native peer whose output is wrong', async () => {
    const liar = [
      process.execPath,
      '--eval',
      "process.stdin.on('data', () => console.log('0 00'))",
    ];
    const params = { mode: 'gcm', bits: 128, direction: 'decrypt', size: 100 };
    await assert.rejects(
      withScope(1, (scope) => peerTimer(connect(scope.program('a liar', liar)), 'a liar', params)),
      /a liar gave a wrong output/,
    );
  });

  it('reports a helper that ends early', async () => {
    for (const ask of [
      (scope) => scope.program('a quitter', [process.execPath, '--eval', ''])('add'),
      (scope) => scope.node('a quitter')('node:process', 'exit'),
    ]) {
      await assert.rejects(withScope(1, ask), /a quitter ended early/);
    }
  });
});
