'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { evaluateInChild } = require('../../support/child');
const { describeCiphers, everyMode } = require('../../support/modes');
const { nodeHas } = require('../../support/reference');

const EXPORTED_NAMES = [
  'Cipheriv',
  'Decipheriv',
  'cmac',
  'configure',
  'createCipheriv',
  'createDecipheriv',
  'createDecryptStream',
  'createEncryptStream',
  'createKey',
  'createKeyring',
  'decryptFile',
  'decryptMany',
  'encryptFile',
  'encryptMany',
  'getCipherInfo',
  'getCiphers',
  'info',
  'encryptedSize',
  'openEncrypted',
  'parseKey',
];

describe('exports', () => {
  it('are exactly the public functions, in CommonJS', () => {
    assert.deepEqual(Object.keys(aesni).sort(), EXPORTED_NAMES.toSorted());
    for (const name of EXPORTED_NAMES)
      assert.deepEqual([typeof aesni[name], aesni[name].name], ['function', name]);
  });

  it('are the same objects in an ES module, by name and as the default', async () => {
    const { default: defaultExport, ...named } = await import('aesni');
    assert.deepEqual(named, { ...aesni });
    assert.deepEqual({ ...defaultExport }, { ...aesni });
  });

  it('leave out internal files', () => {
    assert.throws(() => require('aesni/lib/index.js'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
  });

  it('patch nothing in node:crypto', () => {
    const changed = evaluateInChild(() => {
      const node = require('node:crypto');
      const snapshot = () =>
        [node, node.Cipheriv.prototype, node.Decipheriv.prototype].flatMap((owner) =>
          Object.entries(Object.getOwnPropertyDescriptors(owner)),
        );
      const before = snapshot();
      require('aesni');
      return snapshot()
        .filter(([, { value }], index) => value !== before[index]?.[1].value)
        .map(([name]) => name);
    });
    assert.deepEqual(changed, []);
  });
});

describe('getCiphers()', () => {
  it('lists all that node:crypto lists, sorted and once each', () => {
    const names = aesni.getCiphers();
    assert.deepEqual(names, [...new Set([...names, ...crypto.getCiphers()])].sort());
  });

  it('returns a list that the caller may change', () => {
    aesni.getCiphers().length = 0;
    assert.ok(aesni.getCiphers().includes('aes-256-gcm'));
  });
});

describe('getCipherInfo()', () => {
  it('answers as node:crypto does', () => {
    const queries = [
      ...crypto.getCiphers().map((name) => [name]),
      [crypto.getCipherInfo('aes-128-cbc').nid],
      ['no-such-cipher'],
      ['aes-128-gcm', { ivLength: 16 }],
      ['aes-128-cbc', { keyLength: 16 }],
    ];
    for (const query of queries)
      assert.deepEqual(aesni.getCipherInfo(...query), crypto.getCipherInfo(...query));
  });

  it('returns nothing for a length that does not fit', () => {
    // In a process of its own: this leaves an OpenSSL error behind, which a later call of
    // node:crypto would throw.
    assert.ok(
      evaluateInChild(
        () => require('aesni').getCipherInfo('aes-128-cbc', { keyLength: 17 }) === undefined,
      ),
    );
  });

  describeCiphers(everyMode, (cipher) => {
    it('describes the cipher', () => {
      assert.equal(aesni.getCipherInfo(cipher.name).keyLength, cipher.keyBytes);
      if (!nodeHas(cipher)) assert.ok(aesni.getCiphers().includes(cipher.name));
    });
  });
});
