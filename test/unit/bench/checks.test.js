'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { WrongOutputError } = require('../../../bench/harness/checks.js');
const { parseOptions } = require('../../../bench/harness/options.js');
const { timeLoops } = require('../../../bench/harness/loops.js');
const { PEERS, messageContenders, plan } = require('../../../bench/suites/ciphers.js');

describe("the benchmark's checks of outputs", () => {
  for (const async of [false, true]) {
    it(`refuses a wrong ${async ? 'async' : 'sync'} contender before timing anything`, async () => {
      let calls = 0;
      const contender = (name, value) => ({
        name,
        async,
        call() {
          calls++;
          return async ? Promise.resolve(value) : value;
        },
        isCorrect: (output) => output === 1,
      });
      await assert.rejects(
        timeLoops([contender('right', 1), contender('faulty', 2)], 1),
        (error) => error instanceof WrongOutputError && error.message.includes('faulty'),
      );
      assert.equal(calls, 2);
    });
  }

  it('refuses a cipher whose tag is wrong or missing', async () => {
    const gcm = { mode: 'gcm', bits: 256, direction: 'encrypt', size: 64 };
    const [{ call, isCorrect }] = await messageContenders([PEERS.node], gcm);
    const [head, tail, tag] = /** @type {Buffer[]} */ (call());
    assert.equal(isCorrect([head, tail, tag]), true);
    assert.equal(isCorrect([head, tail, crypto.randomBytes(tag.length)]), false);
    assert.equal(isCorrect([head, tail]), false);
  });

  it('accepts every mode that the package offers', async () => {
    const { cases } = plan(parseOptions(['--all', '--size', '5,16,40']), () => false);
    for (const { group, label, contenders } of cases) {
      for (const { name, call, isCorrect } of await contenders()) {
        assert.ok(isCorrect(await call()), `${name}: ${group}, ${label}`);
      }
    }
  });
});
