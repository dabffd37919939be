'use strict';

// The steps of CHANGELOG.md, on data that version 0.1.0 wrote. The fixture must never be rewritten.

const assert = require('node:assert/strict');
const { buffer } = require('node:stream/consumers');
const aesni = require('aesni');
const fixture = require('../../fixtures/0.1.0.json');
const { coded } = require('../../support/keys');

const { createDecryptStream, createEncryptStream, createKey, createKeyring, parseKey } = aesni;
const fromHex = (hex) => Buffer.from(hex, 'hex');
const written = (name) => fromHex(fixture.written[name]);
const [secret, iv, text] = [
  fromHex(fixture.secret),
  fromHex(fixture.iv),
  Buffer.from(fixture.text),
];
const blockIv = Buffer.alloc(16, 7);
const key = createKey('aes-256-gcm', secret);
const ring = createKeyring([{ id: 1, key }]);
const decrypt = (data, ...args) => buffer(createDecryptStream(...args).end(data));

describe('data that version 0.1.0 wrote', () => {
  describe('with an ignored option opens without it', () => {
    const decryptItem = (item) => {
      const [result] = aesni.decryptMany([item]);
      if (result instanceof Error) throw result;
      return result;
    };
    const alice = { associatedData: 'alice' };
    for (const [name, ignored, open] of [
      ['boxWithAssociatedData', alice, (data, options) => key.open(data, options)],
      [
        'messageWithContext',
        { context: 'alice' },
        (data, options) => key.decrypt(iv, data, options),
      ],
      [
        'itemWithAssociatedData',
        alice,
        (data, options) => decryptItem({ key, iv, data, ...options }),
      ],
      [
        'boxOfRingWithAad',
        { aad: 'alice' },
        (data, options) => createKeyring([{ id: 1, key }], options).open(data),
      ],
      [
        'streamWithAssociatedData',
        { ...alice, chunkSize: 64 },
        (data, options) => decrypt(data, secret, options),
      ],
      [
        'ctrWithOffset',
        { offset: 4096 },
        (data, options) => createKey('aes-256-ctr', secret).decrypt(blockIv, data, options),
      ],
      [
        'boxWithTagLength',
        { tagLength: 12 },
        (data, options) => createKey('aes-256-gcm', secret, options).open(data),
      ],
      [
        'cbcWithAuthTagLength',
        { authTagLength: 12 },
        (data, options) => createKey('aes-256-cbc', secret, options).decrypt(blockIv, data),
      ],
    ]) {
      it(name, async () => {
        await assert.rejects(async () => open(written(name), ignored), coded('INVALID_ARGUMENT'));
        assert.deepEqual(await open(written(name)), text);
      });
    }

    it('and not with the right name', () => {
      const box = written('boxWithAssociatedData');
      assert.throws(() => key.open(box, { aad: 'alice' }), coded('AUTH_FAILED'));
    });
  });

  it('with a lone surrogate opens with Buffer.from', async () => {
    const aad = Buffer.from('a\ud83d');
    const token = written('tokenWithSurrogateAad').toString('base64url');
    assert.deepEqual(key.open(written('boxWithSurrogateAad'), { aad }), text);
    assert.equal(ring.openText(token, { aad }), fixture.text);
    assert.deepEqual(await decrypt(written('streamWithSurrogateAad'), secret, { aad }), text);
    assert.deepEqual(aesni.cmac(secret, aad), written('cmacOfSurrogate'));
    assert.equal(key.openText(written('tokenOfSurrogate').toString('base64url')), 'a\ufffd');
  });

  it('as a token of bytes opens with open, and is sealed again unchanged', () => {
    const token = written('boxOfSecret').toString('base64url');
    assert.throws(() => ring.openText(token), coded('INVALID_ARGUMENT'));
    const next = ring.seal(ring.open(Buffer.from(token, 'base64url'))).toString('base64url');
    assert.deepEqual(ring.open(Buffer.from(next, 'base64url')), secret);
  });

  it("under a key file's text opens with that text, alone or later in a list", async () => {
    const keyFile = Buffer.from(fixture.keyFile);
    const secrets = [parseKey(keyFile), keyFile];
    assert.deepEqual(await decrypt(written('streamUnderKeyFile'), keyFile), text);
    assert.deepEqual(await decrypt(written('streamUnderKeyFile'), secrets), text);
    const rewritten = await buffer(createEncryptStream(secrets).end(text));
    assert.deepEqual(await decrypt(rewritten, secret), text);
  });

  it('under a sentence opens with its base64, and under other text with its bytes', () => {
    for (const [name, bytes] of [
      ['boxUnderSentence', Buffer.from(fixture.sentence, 'base64')],
      ['boxUnderRussian', Buffer.from(fixture.russian)],
    ]) {
      assert.deepEqual(createKey('aes-256-gcm', bytes).open(written(name)), text);
    }
  });
});
