'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { createCipherSpec } = require('../../../bench/harness/cipher-spec.js');
const { messageContenders } = require('../../../bench/suites/ciphers/contenders.js');
const { PEERS } = require('../../../bench/peers/implementations.js');
const { MODES } = require('../../../bench/harness/modes.js');
const { createResponseCheck } = require('../../../bench/suites/http/client.js');
const { WrongOutputError, measure } = require('../../../bench/harness/measure.js');
const { parseOptions } = require('../../../bench/harness/options.js');
const { plan } = require('../../../bench/suites/ciphers/index.js');

describe("the benchmark's checks of outputs", () => {
  it('refuses a wrong HTTP response, however it is cut', () => {
    /** @param {string} response */
    const feed = (response) => {
      const check = createResponseCheck(Buffer.from('body'));
      return [...Buffer.from(response)].map((byte) => check(Buffer.of(byte))).at(-1);
    };
    const head = 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\n';
    assert.equal(feed(`${head}body`), true);
    assert.equal(feed(`${head}bod`), false);
    for (const wrong of [`${head}bodY`, `${head}body!`, `${head.replace('200', '500')}body`]) {
      assert.throws(() => feed(wrong), WrongOutputError);
    }
  });

  for (const async of [false, true]) {
    it(`refuses a wrong ${async ? 'async' : 'sync'} contender before timing anything`, async () => {
      let calls = 0;
      /**
       * @type {(name: string, value: number) =>
       *   import('../../../bench/harness/measure.js').Contender}
       */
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
        measure([contender('right', 1), contender('faulty', 2)], { timeMs: 1 }),
        (error) => error instanceof WrongOutputError && error.message.includes('faulty'),
      );
      assert.equal(calls, 2);
    });
  }

  it('refuses a cipher whose tag is wrong or missing', async () => {
    const gcm = createCipherSpec(MODES[0], 256);
    const [{ call, isCorrect }] = await messageContenders([PEERS.node], gcm, 'encrypt', 64);
    const [head, tail, tag] = /** @type {Buffer[]} */ (call());
    assert.equal(isCorrect([head, tail, tag]), true);
    assert.equal(isCorrect([head, tail, crypto.randomBytes(tag.length)]), false);
    assert.equal(isCorrect([head, tail]), false);
  });

  it('accepts every mode that the package offers', async () => {
    for (const { group, label, createContenders } of plan(
      parseOptions(['--all', '--size', '5,16,40']),
    ).cells) {
      for (const { name, call, isCorrect } of await createContenders()) {
        assert.ok(isCorrect(await call()), `${name}: ${group}, ${label}`);
      }
    }
  });
});
