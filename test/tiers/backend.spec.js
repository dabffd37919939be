'use strict';

// Without this, a package that fell back on node:crypto would pass every comparison with
// node:crypto.

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { mock } = require('node:test');
const aesni = require('aesni');
const { assertEncryptsTo } = require('../support/assertions');
const { sampleMessage } = require('../support/messages');
const { describeCiphers, everyMode } = require('../support/modes');
const { referenceEncrypt } = require('../support/reference');

describe('the backend under test', () => {
  afterEach(() => mock.restoreAll());

  it('is the native tier that was asked for', () => {
    const { backend } = aesni.info();
    assert.notEqual(backend, 'node');
    if (process.env.AESNI_BACKEND) assert.equal(backend, process.env.AESNI_BACKEND);
  });

  describeCiphers(everyMode, (cipher) => {
    it('does not pass data to node:crypto', () => {
      const message = sampleMessage(cipher, 1024);
      const expected = referenceEncrypt(message);
      // The package may probe node:crypto's behaviour once, on first use.
      assertEncryptsTo(message, expected);
      const spies = [crypto.Cipheriv, crypto.Decipheriv].map(({ prototype }) =>
        mock.method(prototype, 'update'),
      );
      assertEncryptsTo(message, expected);
      assert.deepEqual(
        spies.map((spy) => spy.mock.callCount()),
        [0, 0],
      );
    });
  });
});
