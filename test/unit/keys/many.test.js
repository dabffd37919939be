'use strict';

const assert = require('node:assert/strict');
const { createKey, decryptMany, encryptMany } = require('aesni');
const { coded, filled } = require('../../support/keys');
const { createRandom } = require('../../support/random');

const [secret, iv, data] = [16, 12, 200].map(createRandom('many').bytes);
const newKey = () => createKey('aes-128-gcm', secret);

describe('encryptMany and decryptMany', () => {
  it('take an array, which may be empty', () => {
    for (const run of [encryptMany, decryptMany]) {
      assert.deepEqual(run([]), []);
      assert.throws(() => run({ length: 0 }), coded('INVALID_ARGUMENT'));
    }
  });

  it('let items share their data, which may be a string', () => {
    const key = newKey();
    const items = [
      { key, iv, data },
      { key, iv, data, output: filled(216) },
      { key, iv, data: 'text', aad: 'é' },
    ];
    assert.deepEqual(
      encryptMany(items),
      items.map((item) => key.encrypt(iv, item.data, { aad: item.aad })),
    );
  });

  const sealed = () => newKey().encrypt(iv, data);
  function faultyItems(bytes) {
    const [key, destroyed, memory] = [newKey(), newKey(), filled(300)];
    destroyed.destroy();
    return [
      ['INVALID_ARGUMENT', null],
      ['INVALID_ARGUMENT', { key: secret, iv, data: bytes }],
      ['KEY_DESTROYED', { key: destroyed, iv, data: bytes }],
      ['INVALID_IV', { key, data: bytes }],
      ['OUTPUT_TOO_SMALL', { key, iv, data: bytes, output: filled(199) }],
      ['OVERLAP', { key, iv, data: memory.subarray(1, 201), output: memory }],
    ];
  }

  it('encrypt nothing if any item is refused', () => {
    for (const [code, item] of faultyItems(data)) {
      const output = filled(216);
      assert.throws(() => encryptMany([{ key: newKey(), iv, data, output }, item]), coded(code));
      assert.deepEqual(output, filled(216));
    }
  });

  it('give the error of a refused decryption in its place', () => {
    for (const [code, item] of faultyItems(sealed())) {
      const good = { key: newKey(), iv, data: sealed() };
      const [before, error, after] = decryptMany([good, item, good]);
      assert.deepEqual([before, error.code, after], [data, coded(code).code, data]);
      assert.match(error.message, /^items\[1\]: /);
    }
  });

  it("refuse the batch if an output overlaps another item's output, data or long AAD", () => {
    const [key, memory] = [newKey(), filled(600)];
    const shared = memory.subarray(199, 499);
    for (const run of [encryptMany, decryptMany]) {
      for (const other of [{ output: shared }, { data: shared }, { aad: shared }]) {
        const items = [
          { key, iv, data: sealed(), output: memory.subarray(0, 240) },
          { key, iv, data: sealed(), ...other },
        ];
        assert.throws(() => run(items), coded('OVERLAP'));
        assert.deepEqual(memory, filled(600));
      }
    }
  });

  it('take more outputs than one call has arguments, and see the last overlap the first', () => {
    const key = newKey();
    const items = Array.from({ length: 1500 }, (_, index) => ({
      key,
      iv,
      data: Buffer.from(`item ${index}`),
      output: filled(32),
    }));
    const overlapping = [...items, { key, iv, data: items[0].output }];
    assert.throws(() => encryptMany(overlapping), coded('OVERLAP'));
    assert.deepEqual(items[1].output, filled(32));
    const oneByOne = items.map((item) => key.encrypt(iv, item.data));
    assert.deepEqual(encryptMany(items), oneByOne);
  });

  it('treat a lone item as any other', () => {
    for (const [code, item] of faultyItems(data)) {
      assert.throws(() => encryptMany([item]), coded(code));
    }
    const forged = ['AUTH_FAILED', { key: newKey(), iv, data }];
    for (const [code, item] of [...faultyItems(sealed()), forged]) {
      const [error] = decryptMany([item]);
      assert.equal(error.code, coded(code).code);
      assert.match(error.message, /^items\[0\]: /);
    }
  });

  it('give exact results of every short length, in batches small and large', () => {
    for (const [name, nonce] of [
      ['aes-128-gcm', iv],
      ['aes-128-cbc', secret],
    ]) {
      const key = createKey(name, secret);
      const random = createRandom(name);
      const texts = Array.from({ length: 1000 }, (_, index) => random.bytes(index % 333));
      const boxes = texts.map((text) => key.encrypt(nonce, text));
      for (const count of [1, 2, 5, 6, 17, 200, 1000]) {
        for (const [run, from, to] of [
          [encryptMany, texts, boxes],
          [decryptMany, boxes, texts],
        ]) {
          const results = run(from.slice(-count).map((bytes) => ({ key, iv: nonce, data: bytes })));
          assert.deepEqual(results, to.slice(-count));
          for (const result of results) assert.equal(result.buffer.byteLength, result.length);
        }
      }
    }
  });

  it('give the error of bad padding in its place, in batches small and large', () => {
    const key = createKey('aes-128-cbc', secret);
    const good = { key, iv: secret, data: key.encrypt(secret, data) };
    const unpadded = createKey('aes-128-cbc', secret, { padding: false });
    const bad = { ...good, data: unpadded.encrypt(secret, Buffer.alloc(96)) };
    for (const count of [1, 20]) {
      const [error, ...rest] = decryptMany([bad, ...Array(count).fill(good)]);
      assert.throws(() => key.decrypt(secret, bad.data), { code: error.code });
      assert.match(error.message, /^items\[0\]: /);
      assert.deepEqual(rest, Array(count).fill(data));
    }
  });

  it("notice a key that a later item's getter destroys", () => {
    const key = newKey();
    const late = {
      key: newKey(),
      iv,
      get data() {
        key.destroy();
        return data;
      },
    };
    assert.throws(() => encryptMany([{ key, iv, data }, late]), coded('KEY_DESTROYED'));
  });
});
