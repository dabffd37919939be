'use strict';

const assert = require('node:assert/strict');
const { formatReport } = require('../../../bench/harness/report.js');
const { benchJson } = require('./command.js');

describe("the benchmark's suites", () => {
  for (const [suite, peer] of Object.entries({
    keys: 'node:crypto',
    heap: 'node:crypto',
    threads: 'one thread',
    stall: 'node:crypto',
    batch: 'one by one',
    disk: 'node:crypto',
  })) {
    it(`compares with ${peer} under --${suite}`, () => {
      const report = benchJson(`--${suite} --size 1KiB`);
      const { results } = report.suites[0];
      assert.ok(results.length > 0);
      for (const { ratios } of results) assert.ok(Number.isFinite(ratios[peer]));
      const text = formatReport(report, { targets: false });
      assert.match(text, /[\ds] +±\d+%/);
      assert.doesNotMatch(text, /NaN|undefined/);
    });
  }

  it('has a summary that fits a screen, and names its losses', () => {
    const report = benchJson('--summary');
    report.suites[0].results[0].ratios['node:crypto'] = 0.9;
    const text = formatReport(report, { targets: false });
    const lines = text.slice(text.indexOf('\n\n') + 2).split('\n');
    assert.ok(lines.length <= 24 && lines.every((line) => line.length <= 80), text);
    assert.match(text, /^Unchanged code, 64 B +0\.90× +SLOWER$/m);
    assert.match(text, /^Unchanged code, 16 KiB, large heap \* +[\d.]+×/m);
    assert.match(text, /^A prepared key with `output`, 16 KiB, large heap \* +[\d.]+×/m);
    for (const { params } of report.suites[0].results) assert.notEqual(params.direction, 'decrypt');
  });

  it('holds the longest stall against 10 ms', () => {
    const [{ timings, ratios }] = benchJson('--stall --size 1KiB').suites[0].results;
    assert.equal(ratios['10 ms'], 10e6 / timings.encryptAsync.medianNs);
  });

  it('measures every target of --tokens', () => {
    const report = benchJson('--tokens --targets');
    assert.equal(report.targets.length, 8);
    for (const { ratio, cellCount } of report.targets) assert.ok(ratio > 0 && cellCount === 1);
    const text = formatReport(report, { targets: true });
    assert.match(text, /^key\.sealText, 200 B +node:crypto +10×/m);
    assert.match(text, /^ring\.openText, 1000 B +one key +0\.87×/m);
    assert.doesNotMatch(text, /NaN|undefined/);
  });

  it('times both entry points under --load, and judges aesni/register against its budget', () => {
    const report = benchJson('--load');
    const [first, second, payback, key] = report.suites[0].results;
    const [main, register] = [first, second].map(({ timings }) => timings.aesni.medianNs);
    assert.ok(main > 0 && register > 0);
    assert.deepEqual(
      report.targets.map(({ title, ratio }) => [title, ratio]),
      [["require('aesni/register')", 15e6 / register]],
    );
    assert.match(
      formatReport(report, { targets: false }),
      /^require\('aesni\/register'\) .*±\d+%/m,
    );
    const { loading, stock, aesni } = payback.timings;
    const savingNs = stock.medianNs - aesni.medianNs;
    assert.equal(payback.figures.cost, savingNs > 0 ? loading.medianNs / savingNs : null);
    assert.ok(Number.isFinite(key.figures.cost));
  });

  it('holds the worst of five runs against stock under --live, and judges no smaller run', () => {
    const report = benchJson('--live');
    const [{ label, timings, ratios }] = report.suites[0].results;
    assert.equal(label, '100 ciphers, then 1000 three times');
    assert.equal(timings.aesni.roundsNs.length, 5);
    assert.equal(ratios.stock, timings.stock.medianNs / Math.max(...timings.aesni.roundsNs));
    assert.equal(report.targets[0].status, 'not measured');
    assert.match(
      formatReport(report, { targets: false }),
      /our worst \/ its median\n.*\n.* \d+\.\d\d\n/,
    );
  });
});
