'use strict';

const assert = require('node:assert/strict');
const { formatReport } = require('../../../bench/harness/report.js');
const { benchJson } = require('./command.js');

describe("the benchmark's suites", () => {
  for (const [suite, peer] of Object.entries({
    keys: 'node:crypto',
    threads: 'one thread',
    stall: 'node:crypto',
    batch: 'one by one',
    http: 'node:crypto',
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
    const [main, register] = report.suites[0].results.map(({ timings }) => timings.aesni.medianNs);
    assert.ok(main > 0 && register > 0);
    assert.deepEqual(
      report.targets.map(({ title, ratio }) => [title, ratio]),
      [["require('aesni/register')", 15e6 / register]],
    );
    assert.match(
      formatReport(report, { targets: false }),
      /^require\('aesni\/register'\) .*±\d+%/m,
    );
  });
});
