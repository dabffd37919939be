'use strict';

const assert = require('node:assert/strict');
const vm = require('node:vm');
const aesni = require('aesni');
const { coded } = require('../../support/keys');
const { createRandom } = require('../../support/random');

const { createKey, createKeyring } = aesni;
const [secret, iv, data] = [32, 12, 40].map(createRandom('mistakes').bytes);
const key = createKey('aes-256-gcm', secret);
const ring = createKeyring([{ id: 7, key }]);
const cipher = () => aesni.createCipheriv('aes-256-gcm', secret, iv);
const refuses = (call, message) =>
  assert.rejects(async () => call(), { ...coded('INVALID_ARGUMENT'), message });

function decryptItem(item) {
  const [result] = aesni.decryptMany([item]);
  if (result instanceof Error) throw result;
}

describe('options', () => {
  const sealed = key.encrypt(iv, data);
  const MESSAGE = 'only aad, output, position, sectorSize';
  const ITEM = 'only key, iv, data, aad, output, position';
  const calls = [
    [
      'createKey',
      'only authTagLength, padding, ctsMode',
      (o) => createKey('aes-256-gcm', secret, o),
    ],
    ['encrypt', MESSAGE, (o) => key.encrypt(iv, data, o)],
    ['decrypt', MESSAGE, (o) => key.decrypt(iv, sealed, o)],
    ['encryptAsync', `${MESSAGE}, signal`, (o) => key.encryptAsync(iv, data, o)],
    ['decryptAsync', `${MESSAGE}, signal`, (o) => key.decryptAsync(iv, sealed, o)],
    ...Object.entries({ key, ring }).flatMap(([name, holder]) => [
      [`${name}.seal`, 'only aad', (o) => holder.seal(data, o)],
      [`${name}.open`, 'only aad', (o) => holder.open(holder.seal(data), o)],
      [`${name}.sealText`, 'only aad, encoding', (o) => holder.sealText('a', o)],
      [`${name}.openText`, 'only aad, encoding', (o) => holder.openText(holder.sealText('a'), o)],
    ]),
    ['idOf', 'only encoding', (o) => ring.idOf(data, o)],
    ['createKeyring', 'no option', (o) => createKeyring([{ id: 1, key }], o)],
    ['encryptMany', 'no option', (o) => aesni.encryptMany([], o)],
    ['decryptMany', 'no option', (o) => aesni.decryptMany([], o)],
    ['cmac', 'no option', (o) => aesni.cmac(secret, data, o)],
    ['updateInto', 'no option', (o) => cipher().updateInto(data, Buffer.alloc(99), o)],
    ['updateAsync', 'only signal', (o) => cipher().updateAsync(data, o)],
    [
      'createEncryptStream',
      'only aad, segmentSize, signal',
      (o) => aesni.createEncryptStream(secret, o),
    ],
    [
      'createDecryptStream',
      'only aad, segmentSize, signal',
      (o) => aesni.createDecryptStream(secret, o),
    ],
    ['encryptedSize', 'only segmentSize', (o) => aesni.encryptedSize(1, o)],
    ['configure', 'only threads', (o) => aesni.configure(o)],
  ];

  for (const [name, taken, call] of calls) {
    it(`of ${name} are all known, each time, and in an object`, async () => {
      const message = `options.context must be left out: ${taken} can be given`;
      const unknown = { context: 'a' };
      for (const options of [unknown, unknown, { context: undefined }, Object.create(unknown)])
        await refuses(() => call(options), message);
      const others = [new Map([['aad', 'a']]), [], data, new ArrayBuffer(1), Promise.resolve({})];
      for (const options of [...others, 'aad', 0, false, () => {}])
        await refuses(() => call(options), /^options must be /);
      const empty = [{}, Object.create(null), new (class {})(), vm.runInNewContext('({})')];
      for (const options of [undefined, null, ...empty]) await call(options);
    });
  }

  it('of an item or an entry are all known', async () => {
    const message = `items[0]: item.context must be left out: ${ITEM} can be given`;
    await refuses(() => aesni.encryptMany([{ key, iv, data, context: 'a' }]), message);
    await refuses(() => decryptItem({ key, iv, data: sealed, context: 'a' }), message);
    await refuses(
      () => createKeyring([{ id: 1, key, aad: 'a' }]),
      /^entries\[0\]\.aad .* id, key /,
    );
  });

  it('are refused where they would have no effect, unless they are undefined', async () => {
    for (const [mode, option, value] of [
      ['cbc', 'authTagLength', 16],
      ['gcm', 'padding', true],
      ['ctr', 'ctsMode', 'CS3'],
      ['cbc', 'ctsMode', 'CS3'],
    ]) {
      const name = `aes-256-${mode}`;
      const message = `${option} must be left out: it has no effect in ${name}`;
      await refuses(() => createKey(name, secret, { [option]: value }), message);
      createKey(name, secret, { [option]: undefined });
    }
    const { signal } = new AbortController();
    await refuses(() => key.encrypt(iv, data, { signal }), /^options\.signal /);
    await refuses(() => key.encryptAsync(iv, data, signal), /^options must be /);
  });

  it('are named in a message briefly, and with no control character', () =>
    refuses(
      () => key.seal(data, { ['\n\x1b\u202e'.padEnd(1e4, 'x')]: 1 }),
      /^options\.\?{3}x{37} must/,
    ));

  it('do not include what a library adds to Object.prototype', () => {
    Object.prototype.added = 1;
    try {
      assert.deepEqual(key.encrypt(iv, data, {}), sealed);
      assert.throws(() => key.encrypt(iv, data, { added: 1 }), coded('INVALID_ARGUMENT'));
    } finally {
      delete Object.prototype.added;
    }
  });
});

describe('text', () => {
  const calls = [
    (text) => key.encrypt(iv, text),
    (aad) => key.encrypt(iv, data, { aad }),
    (aad) => key.decrypt(iv, key.encrypt(iv, data, { aad: Buffer.from(aad) }), { aad }),
    (text) => key.encryptAsync(iv, text),
    (aad) => key.encryptAsync(iv, data, { aad }),
    (text) => aesni.encryptMany([{ key, iv, data: text }]),
    (aad) => decryptItem({ key, iv, data: key.encrypt(iv, data, { aad: Buffer.from(aad) }), aad }),
    (text) => aesni.cmac(secret, text),
    (aad) => aesni.createEncryptStream(secret, { aad }),
    (aad) => aesni.createDecryptStream(secret, { aad }),
    ...[key, ring].flatMap((holder) => [
      (text) => holder.seal(text),
      (text) => holder.sealText(text),
      (aad) => holder.seal(data, { aad }),
      (aad) => holder.sealText('a', { aad }),
      (aad) => holder.open(holder.seal(data, { aad: Buffer.from(aad) }), { aad }),
      (aad) => holder.openText(holder.sealText('a', { aad: Buffer.from(aad) }), { aad }),
    ]),
  ];

  it('is refused with a lone surrogate, as data and as AAD, and taken with U+FFFD', async () => {
    for (const call of calls) {
      for (const text of ['a\ud83d', '\ude00a', '\ude00\ud83d', `${'a'.repeat(1e5)}\ud83d`])
        await refuses(() => call(text), /(data|text|aad) must .* lone surrogate/);
      await call('a\ufffd😀');
    }
  });

  it('comes from openText only if the sealed bytes are UTF-8', async () => {
    for (const holder of [key, ring]) {
      for (const hex of [
        'ff',
        '61c3',
        'c080',
        'eda0bd',
        'f4908080',
        'efbfbd80',
        `${'61'.repeat(1e5)}ff`,
      ]) {
        const token = holder.seal(Buffer.from(hex, 'hex')).toString('hex');
        await refuses(
          () => holder.openText(token, { encoding: 'hex' }),
          /use open\(Buffer.from\(token, 'hex'\)\)/,
        );
      }
      for (const text of ['\ufffd', '\ufeff\ufffd', '\ufffd'.repeat(1e5)])
        assert.equal(holder.openText(holder.sealText(text)), text);
    }
  });
});

describe('the error of a box or token', () => {
  it('has the id that a ring lacks, and no other', () => {
    const other = createKeyring([{ id: 0, key }]);
    assert.throws(() => ring.open(other.seal(data)), { ...coded('AUTH_FAILED'), keyId: 0 });
    assert.throws(() => other.openText(ring.sealText('a')), { ...coded('AUTH_FAILED'), keyId: 7 });
    for (const holder of [key, ring]) {
      assert.throws(
        () => holder.open(ring.seal(data), { aad: 'other' }),
        (error) => error.code === 'ERR_AESNI_AUTH_FAILED' && !('keyId' in error),
      );
    }
  });

  it('says what is wrong with its spelling', () => {
    const box = Buffer.alloc(40, 0xfb);
    const [url, base64, hex] = ['base64url', 'base64', 'hex'].map((name) => box.toString(name));
    for (const [token, encoding, message] of [
      [`${url}==`, undefined, /not base64url .*remove its = padding/],
      [`${url}\n`, undefined, /white space/],
      [base64, undefined, /the encoding 'base64' /],
      [url, 'base64', /the encoding 'base64url' /],
      [base64.slice(0, -2), 'base64', /lacks its = padding/],
      [hex.toUpperCase(), 'hex', /lower case/],
      [url, 'hex', /another encoding/],
    ]) {
      assert.throws(() => key.openText(token, { encoding }), { ...coded('AUTH_FAILED'), message });
    }
  });
});
