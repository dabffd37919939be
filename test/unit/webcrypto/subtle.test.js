'use strict';

const assert = require('node:assert/strict');
const { evaluateInChild, spawnNode } = require('../../support/child');

describe('aesni/register-webcrypto', () => {
  for (const backend of ['native', 'node']) {
    it(`gives the bytes and errors of stock crypto.subtle, and no warning, on the ${backend} backend`, () => {
      const args = [require.resolve('./compare.js'), process.env.TEST_STORIES ?? '2000'];
      const { status, stdout, stderr } = spawnNode(args, { env: { AESNI_BACKEND: backend } });
      assert.equal(status, 0, stderr.slice(0, 4000));
      const { results, errors, warnings, messages } = JSON.parse(stdout);
      assert.ok(results > 1000 && errors > 1000, stdout);
      assert.deepEqual(warnings, []);
      assert.ok(backend === 'node' ? messages === 0 : messages > 500, stdout);
    });
  }

  for (const kind of [
    'another realm',
    'a shifting JWK',
    "the empty message's tag",
    'a key edited during a call',
    'usages edited during a call',
  ]) {
    it(`does as stock crypto.subtle does with ${kind}`, () => {
      const { status, stderr } = spawnNode([require.resolve('./compare.js'), '100', kind]);
      assert.equal(status, 0, stderr.slice(0, 4000));
    });
  }

  it('opens no MessageChannel for each key that is not extractable', () => {
    const ports = evaluateInChild(async () => {
      require('aesni/register-webcrypto');
      const { subtle } = require('node:crypto');
      const gcm = { name: 'AES-GCM', length: 128, iv: new Uint8Array(12) };
      const useNewKey = async () =>
        subtle.encrypt(gcm, await subtle.generateKey(gcm, false, ['encrypt']), new Uint8Array(1));
      await useNewKey();
      let count = 0;
      const init = (_id, type) => (count += type === 'MESSAGEPORT');
      require('node:async_hooks').createHook({ init }).enable();
      for (let i = 0; i < 5; i++) await useNewKey();
      return count;
    });
    assert.equal(ports, 0);
  });

  it('does not read the algorithm of a failing unwrapKey again later', () => {
    const outcome = evaluateInChild(async () => {
      require('aesni/register-webcrypto');
      const { subtle } = require('node:crypto');
      const uses = ['wrapKey', 'unwrapKey'];
      const key = await subtle.importKey('raw', new Uint8Array(16), 'AES-KW', true, uses);
      const wrapped = await subtle.wrapKey('raw', key, key, 'AES-KW');
      const kind = { name: 'HMAC', hash: { name: 'none' } };
      const unwrapping = subtle.unwrapKey('raw', wrapped, key, 'AES-KW', kind, true, ['sign']);
      kind.hash.name = 'SHA-256';
      return unwrapping.catch(({ name }) => name);
    });
    assert.equal(outcome, 'NotSupportedError');
  });

  for (const change of ['replaced', 'deleted']) {
    it(`takes imported and generated keys after the web's globals were ${change}`, () => {
      const seen = evaluateInChild(
        async (isDeleted) => {
          const { subtle } = require('node:crypto');
          const imitations = {
            CryptoKey: class {
              get algorithm() {
                throw new Error('a polyfill');
              }
              get usages() {
                return [];
              }
              get extractable() {
                return false;
              }
            },
            SubtleCrypto: class {},
            crypto: {},
            structuredClone: (value) => JSON.parse(JSON.stringify(value)),
          };
          for (const [name, value] of Object.entries(imitations)) {
            if (isDeleted) delete globalThis[name];
            else Object.defineProperty(globalThis, name, { value });
          }
          require('aesni/register-webcrypto');
          const gcm = { name: 'AES-GCM', length: 256, iv: new Uint8Array(12) };
          const encrypt = async (key) => subtle.encrypt(gcm, await key, new Uint8Array(0));
          await encrypt(subtle.generateKey(gcm, true, ['encrypt']));
          const tag = await encrypt(
            subtle.importKey('raw', new Uint8Array(32), gcm.name, false, ['encrypt']),
          );
          return [Buffer.from(tag).toString('hex'), require('aesni').info().messages];
        },
        { args: [change === 'deleted'] },
      );
      assert.deepEqual(seen, ['530f8afbc74536b9a963b4f1c4cb738b', 2]);
    });
  }

  for (const [entry, frozen] of [
    ['aesni/register-webcrypto', 'SubtleCrypto.prototype'],
    ['aesni/register-webcrypto', 'node:crypto'],
    ['aesni/register', 'node:crypto'],
  ]) {
    it(`${entry} says that ${frozen} is frozen, and replaces nothing`, () => {
      const seen = evaluateInChild(
        (name, isModule) => {
          const node = require('node:crypto');
          const functions = () => [node.subtle.encrypt, node.createCipheriv];
          const before = functions();
          Object.freeze(isModule ? node : Object.getPrototypeOf(node.subtle));
          try {
            return require(name);
          } catch ({ code, message }) {
            return [code, message, functions().every((each, index) => each === before[index])];
          }
        },
        { args: [entry, frozen === 'node:crypto'] },
      );
      assert.deepEqual(seen, [
        'ERR_AESNI_UNSUPPORTED',
        `${frozen} is frozen: register aesni before whatever freezes it`,
        true,
      ]);
    });
  }

  it('decrypts long CBC as stock does, with each length of padding and a damaged end', () => {
    const { stock, ours } = evaluateInChild(async () => {
      const { createHash, subtle } = require('node:crypto');
      const algorithm = { name: 'AES-CBC', iv: Buffer.alloc(16, 1) };
      const uses = ['encrypt', 'decrypt'];
      const importKey = () => subtle.importKey('raw', Buffer.alloc(32, 2), 'AES-CBC', true, uses);
      const inputs = [];
      for (let extra = -17; extra <= 16; extra++) {
        const text = Buffer.alloc((1 << 18) + extra, 'no period of sixteen');
        const sealed = Buffer.from(await subtle.encrypt(algorithm, await importKey(), text));
        const damaged = Buffer.from(sealed);
        damaged[damaged.length - 17] ^= 0x80;
        inputs.push(sealed, damaged, sealed.subarray(1));
      }
      const decryptAll = async () => {
        const key = await importKey();
        return Promise.all(
          inputs.map((input) => {
            const copy = Buffer.from(input);
            const result = subtle.decrypt(algorithm, key, copy);
            copy.fill(0);
            return result.then(
              (text) => createHash('sha256').update(Buffer.from(text)).digest('hex'),
              ({ name, message }) => `${name}: ${message}`,
            );
          }),
        );
      };
      const before = await decryptAll();
      require('aesni/register-webcrypto');
      return { stock: before, ours: await decryptAll() };
    });
    assert.equal(stock.filter((seen) => seen.startsWith('OperationError')).length, 68);
    assert.deepEqual(ours, stock);
  });

  it('lets timers run during an await loop, keeps the context, and stands back in FIPS mode', () => {
    const seen = evaluateInChild(async () => {
      const crypto = require('node:crypto');
      const { info } = require('aesni');
      const shape = () =>
        ['encrypt', 'unwrapKey'].map(
          (name) => `${crypto.subtle[name].name} ${crypto.subtle[name].length}`,
        );
      const before = [info().registered, shape()];
      require('aesni/register-webcrypto');
      const key = await crypto.subtle.importKey('raw', new Uint8Array(32), 'AES-GCM', false, [
        'encrypt',
      ]);
      const encrypt = (length) =>
        crypto.subtle.encrypt(
          { name: 'AES-GCM', iv: new Uint8Array(12) },
          key,
          new Uint8Array(length),
        );
      const state = { fired: false };
      setTimeout(() => (state.fired = true), 1);
      for (let count = 0; count < 1e5 && !state.fired; count++) await encrypt(16);
      const storage = new (require('node:async_hooks').AsyncLocalStorage)();
      const start = info().messages;
      const stores = await Promise.all(
        [16, 1 << 20].map((length) =>
          storage.run(length, () => encrypt(length).then(() => storage.getStore())),
        ),
      );
      crypto.getFips = () => 1;
      await encrypt(16);
      return {
        before,
        after: [info().registered, shape()],
        ...state,
        stores,
        taken: info().messages - start,
      };
    });
    assert.deepEqual(seen, {
      before: [{ crypto: false, webcrypto: false }, ['encrypt 3', 'unwrapKey 7']],
      after: [{ crypto: false, webcrypto: true }, ['encrypt 3', 'unwrapKey 7']],
      fired: true,
      stores: [16, 1 << 20],
      taken: 2,
    });
  });
});

describe('info()', () => {
  it('counts each message that the addon begins, and sees aesni/register', () => {
    const { counts, registered } = evaluateInChild(async () => {
      const aesni = require('aesni');
      require('aesni/register');
      const [secret, iv] = [Buffer.alloc(32), Buffer.alloc(12)];
      const key = aesni.createKey('aes-256-gcm', secret);
      const found = [aesni.info().messages];
      for (const call of [
        () => require('node:crypto').createCipheriv('aes-256-gcm', secret, iv).final(),
        () => require('node:crypto').createCipheriv('chacha20', secret, Buffer.alloc(16)).final(),
        () => key.openText(key.sealText('text')),
        () => key.encryptAsync(iv, Buffer.alloc(1 << 20)),
        () => aesni.encryptMany(Array(10).fill({ key, iv, data: 'text' })),
      ]) {
        await call();
        found.push(aesni.info().messages);
      }
      return { counts: found, registered: aesni.info().registered };
    });
    assert.deepEqual(counts, [0, 1, 1, 3, 4, 14]);
    assert.deepEqual(registered, { crypto: true, webcrypto: false });
  });
});
