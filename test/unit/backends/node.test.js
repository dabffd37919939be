'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const path = require('node:path');
const { evaluateInChild } = require('../../support/child');
const { runMochaOnTier } = require('../../support/tiers');

const ON_NODE = { env: { AESNI_BACKEND: 'node' } };
const SPECS = [
  'keys',
  'dropin/update-into.test.js',
  'dropin/padding.test.js',
  'dropin/encodings.test.js',
  'dropin/take-over.test.js',
  'keys/async.test.js',
  'dropin/async-streams.test.js',
  '../tiers/keys.spec.js',
  '../tiers/batches.spec.js',
  'files',
  'cli/formats.test.js',
];

describe('the node backend', () => {
  // Whole suites run in this one test, so it needs more than one test's time.
  it('passes the tests of keys, batches and asynchronous calls', () => {
    const files = SPECS.map((name) => path.join(__dirname, '..', name));
    const { status, stdout, stderr } = runMochaOnTier('node', [
      '--expose-gc',
      '--reporter',
      'dot',
      '--no-color',
      ...files,
    ]);
    assert.ok(status === 0, `${stdout}${stderr}`);
  }).timeout(300000);

  it('says why it cannot provide a mode', function () {
    if (crypto.getCiphers().includes('aes-128-siv')) this.skip();
    const errors = evaluateInChild(
      () =>
        ['createKey', 'createCipheriv'].map((name) => {
          try {
            return require('aesni')[name]('aes-128-siv', Buffer.alloc(32), null);
          } catch ({ code, message }) {
            return `${code} ${message}`;
          }
        }),
      ON_NODE,
    );
    for (const error of errors)
      assert.match(
        error,
        /^ERR_AESNI_UNSUPPORTED aes-128-siv .*node:crypto lacks it.*AESNI_BACKEND=node/,
      );
  });

  it('keeps the AAD of GCM-SIV when an empty piece follows', function () {
    if (!crypto.getCiphers().includes('aes-128-gcm-siv')) this.skip();
    const [whole, inPieces] = evaluateInChild(
      () =>
        [['ab'], ['a', '', 'b', '']].map((pieces) => {
          const cipher = require('aesni').createCipheriv(
            'aes-128-gcm-siv',
            Buffer.alloc(16),
            Buffer.alloc(12),
          );
          for (const piece of pieces) cipher.setAAD(piece);
          return Buffer.concat([
            cipher.update('text'),
            cipher.final(),
            cipher.getAuthTag(),
          ]).toString('hex');
        }),
      ON_NODE,
    );
    assert.equal(inPieces, whole);
  });

  for (const [name, ivBytes] of [
    ['aes-256-gcm', 12],
    ['aes-256-ccm', 11],
  ]) {
    it(`runs a long ${name} message asynchronously`, () => {
      const { turns, same, restored, forged } = evaluateInChild(
        async (cipher, length) => {
          const key = require('aesni').createKey(cipher, Buffer.alloc(32, 1));
          const [iv, data] = [Buffer.alloc(length, 2), Buffer.alloc(8 << 20, 3)];
          let count = 0;
          const turn = () => count++ < 100 && setImmediate(turn);
          turn();
          const sealed = await key.encryptAsync(iv, data, { aad: 'header' });
          return {
            turns: count,
            same: sealed.equals(key.encrypt(iv, data, { aad: 'header' })),
            restored: data.equals(await key.decryptAsync(iv, sealed, { aad: 'header' })),
            forged: await key.decryptAsync(iv, sealed).catch(({ code }) => code),
          };
        },
        { ...ON_NODE, args: [name, ivBytes] },
      );
      // node:crypto takes a CCM message in one call.
      assert.ok(turns > (name.endsWith('ccm') ? 1 : 20), `${turns} turns`);
      assert.deepEqual(
        { same, restored, forged },
        { same: true, restored: true, forged: 'ERR_AESNI_AUTH_FAILED' },
      );
    });
  }
});
