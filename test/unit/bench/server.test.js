'use strict';

const assert = require('node:assert/strict');
const { WrongOutputError } = require('../../../bench/harness/checks.js');
const { CALLS, callContenders } = require('../../../bench/suites/server/calls.js');
const { measureSparse } = require('../../../bench/suites/server/cpu.js');
const { info } = require('../../../lib/index.js');
const { bench } = require('./command.js');

describe("the benchmark's --server", () => {
  it('prints a ratio for each call and size, CPU times, and no targets', () => {
    const { status, stdout, stderr } = bench('--server');
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^Whole messages in a loop +64 B +200 B +1000 B +4000 B$/m);
    assert.equal(stdout.match(/^\w.*?( +[\d.]+× +±\d+%){4}$/gm).length, Object.keys(CALLS).length);
    assert.match(stdout, /^A Buffer every 3 ms/m);
    for (const row of ['node:http', '@hapi/iron']) {
      assert.match(stdout, RegExp(`^${row}.*( +[\\d.]+ .?s +±\\d+%){2} +[\\d.]+×$`, 'm'));
    }
    assert.doesNotMatch(stdout, /NaN|undefined|target/i);
  });

  it("prints the backend's own targets under --targets", () => {
    const args = '--server --targets --size 64';
    const fallback = /^each loop on the node backend +node:crypto +0\.93×/m;
    const native = /^Buffers, 64 B +node:crypto +5×/m;
    assert.match(bench(args).stdout, info().backend === 'node' ? fallback : native);
    assert.match(bench(args, { AESNI_BACKEND: 'node' }).stdout, fallback);
  });

  it("accepts a call's own output, and no other", () => {
    for (const call of Object.keys(CALLS)) {
      const [[ours], [other]] = [
        callContenders({ call, size: 64 }),
        callContenders({ call, size: 64 }),
      ];
      assert.deepEqual([ours.call(), other.call()].map(ours.isCorrect), [true, false], call);
    }
  });

  it('refuses a paced contender that goes wrong after its first call', async () => {
    let calls = 0;
    const faulty = { name: 'faulty', call: () => calls++, isCorrect: (output) => output === 0 };
    await assert.rejects(measureSparse([faulty], 1), WrongOutputError);
  });
});
