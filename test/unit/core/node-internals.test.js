'use strict';
// Each test takes away or changes something that docs/contributing/architecture.md lists as
// undocumented or experimental, before the package loads.

const assert = require('node:assert/strict');
const { spawnNode } = require('../../support/child');

async function program() {
  const { deepStrictEqual, strictEqual } = require('node:assert');
  const crypto = require('node:crypto');
  const { buffer, text } = require('node:stream/consumers');
  const aesni = require('aesni');
  const secret = Buffer.alloc(32, 1);
  const iv = Buffer.alloc(16, 2);
  const key = aesni.createKey('aes-256-ctr', secret);
  const expected = (data) => crypto.createCipheriv('aes-256-ctr', secret, iv).update(data);

  for (const length of [0, 5, 200, 5000, 1 << 20]) {
    const data = Buffer.alloc(length, 3);
    for (const result of [
      aesni.createCipheriv('aes-256-ctr', secret, iv).update(data),
      key.encrypt(iv, data),
      await key.encryptAsync(iv, data),
      ...aesni.encryptMany(Array(8).fill({ key, iv, data })),
    ]) {
      deepStrictEqual(result, expected(data));
      strictEqual(result.buffer.byteLength, length);
    }
    const sealed = aesni.createEncryptStream(secret).end(data);
    deepStrictEqual(await buffer(sealed.pipe(aesni.createDecryptStream(secret))), data);
  }
  const options = { defaultEncoding: 'hex', encoding: 'base64' };
  strictEqual(
    await text(aesni.createCipheriv('aes-256-ctr', secret, iv, options).end('010203')),
    expected(Buffer.of(1, 2, 3)).toString('base64'),
  );
}

function renameStreamOptions() {
  const lazy = Object.getPrototypeOf(require('node:crypto').Cipheriv.prototype);
  for (const name of ['_readableState', '_writableState']) {
    Object.defineProperty(lazy, name, {
      get() {
        require('node:stream').Transform.call(this, this._renamed);
        return this[name];
      },
    });
  }
}

const setSpecies = (value) =>
  `Object.defineProperty(Buffer, Symbol.species, { value: ${value}, configurable: true })`;

const run = (change, backend) =>
  spawnNode(
    ['--throw-deprecation', '--pending-deprecation', '--eval', `${change}; (${program})()`],
    {
      env: { AESNI_BACKEND: backend },
    },
  );

describe("a change in Node's undocumented parts", () => {
  for (const [name, change] of [
    ["Buffer's species being Buffer", 'delete Buffer[Symbol.species]'],
    ["Buffer's species being Uint8Array", setSpecies('Uint8Array')],
    ["a cipher's stream taking its options from another field", `(${renameStreamOptions})()`],
  ]) {
    it(`leaves every byte right: ${name}`, () => {
      for (const backend of [undefined, 'node']) {
        const { status, stderr } = run(change, backend);
        assert.equal(status, 0, stderr);
      }
    });
  }

  it('stops the package from loading, if it cannot tell whether a snapshot is being built', () => {
    const { status, stderr } = run("delete require('node:v8').startupSnapshot");
    assert.equal(status, 1);
    assert.match(stderr, /TypeError.*isBuildingSnapshot/);
  });
});
