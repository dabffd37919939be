'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { coded, filled } = require('../../../support/keys');
const { createRandom } = require('../../../support/random');

const NAME = 'aes-256-gcm';
const random = createRandom('hostile arguments');
const [secret, otherSecret, iv, short, long] = [32, 32, 12, 24, 1 << 18].map(random.bytes);

const finish = (cipher, data) =>
  Buffer.concat([cipher.update(data), cipher.final(), cipher.getAuthTag()]);
const reference = (data, key = secret) => finish(crypto.createCipheriv(NAME, key, iv), data);
const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });
const signalThat = (addEventListener, removeEventListener = () => {}) => ({
  aborted: false,
  addEventListener,
  removeEventListener,
});
const trap = { get: () => assert.fail('a faked property was read') };

function resizable(bytes) {
  const view = new Uint8Array(new ArrayBuffer(bytes.length, { maxByteLength: 2 * bytes.length }));
  view.set(bytes);
  return view;
}

/** The same bytes, with a trap on everything that a careless reader would ask. */
function faked(bytes) {
  const view = new Uint8Array(bytes);
  Object.defineProperties(view.buffer, { byteLength: trap, constructor: trap, resizable: trap });
  return Object.defineProperties(
    view,
    Object.fromEntries(
      [
        'length',
        'byteLength',
        'byteOffset',
        'buffer',
        'constructor',
        'set',
        'fill',
        'subarray',
      ].map((name) => [name, trap]),
    ),
  );
}

function shared(bytes) {
  const view = new Uint8Array(new SharedArrayBuffer(bytes.length));
  view.set(bytes);
  return view;
}

describe('hostile arguments', () => {
  const key = aesni.createKey(NAME, secret);

  for (const disguise of [faked, resizable, shared]) {
    it(`are read for what they hold: ${disguise.name} buffers`, async () => {
      for (const data of [short, long]) {
        const expected = reference(data);
        const made = aesni.createKey(NAME, disguise(secret));
        assert.deepEqual(
          finish(aesni.createCipheriv(NAME, disguise(secret), disguise(iv)), disguise(data)),
          expected,
        );
        assert.deepEqual(
          made.encrypt(disguise(iv), disguise(data), {
            output: disguise(filled(data.length + 20)),
          }),
          expected,
        );
        assert.deepEqual(await made.encryptAsync(disguise(iv), disguise(data)), expected);
        assert.deepEqual(aesni.encryptMany([{ key, iv: disguise(iv), data: disguise(data) }]), [
          expected,
        ]);
        assert.deepEqual(made.open(disguise(key.seal(data))), data);
        assert.deepEqual(aesni.cmac(disguise(secret), disguise(data)), aesni.cmac(secret, data));
      }
    });
  }

  it('of any type, in any place, leave other ciphers alone', async () => {
    const gone = new Uint8Array(32);
    detach(gone);
    const revoked = Proxy.revocable({}, {});
    revoked.revoke();
    const values = [
      undefined,
      null,
      -1,
      1n,
      NaN,
      'text',
      Symbol('odd'),
      {},
      [],
      [null],
      detach,
      gone,
      gone.buffer,
      revoked.proxy,
      key,
      new Proxy(secret, {}),
      Object.create(Buffer.prototype),
      Object.create(key),
      { length: 1e9 },
      NAME,
      secret,
      iv,
      short,
    ];
    let refusals = 0;
    for (let call = 0; call < 3000; call++) {
      const [cipher, decipher] = [
        aesni.createCipheriv(NAME, secret, iv),
        aesni.createDecipheriv(NAME, secret, iv),
      ];
      const [owner, names] = random.pick([
        [
          aesni,
          ['createCipheriv', 'createDecipheriv', 'createKey', 'cmac', 'encryptMany', 'decryptMany'],
        ],
        [
          cipher,
          [
            'update',
            'updateInto',
            'updateAsync',
            'final',
            'setAAD',
            'getAuthTag',
            'setAutoPadding',
          ],
        ],
        [decipher, ['update', 'final', 'setAuthTag']],
        [key, ['encrypt', 'decrypt', 'encryptAsync', 'decryptAsync', 'seal', 'open']],
      ]);
      const pickValue = () => {
        const value = random.pick(values);
        return [secret, iv, short].includes(value) ? Buffer.from(value) : value;
      };
      const waiting = aesni.createCipheriv(NAME, otherSecret, iv);
      try {
        await Reflect.apply(
          owner[random.pick(names)],
          call % 5 === 0 ? pickValue() : owner,
          Array.from({ length: 4 }, pickValue),
        );
      } catch (error) {
        assert.ok(error instanceof Error);
        refusals++;
      }
      assert.deepEqual(finish(waiting, short), reference(short, otherSecret));
    }
    assert.ok(refusals > 1000 && refusals < 3000);
  });

  it('cannot shorten a key after it was measured', () => {
    const shrinking = resizable(secret);
    const options = {
      get position() {
        return void shrinking.buffer.resize(16);
      },
    };
    assert.throws(() => aesni.createCipheriv(NAME, shrinking, iv, options), {
      code: 'ERR_CRYPTO_INVALID_KEYLEN',
    });
  });

  it('cannot get past a check by detaching the output or destroying the key in a getter', () => {
    const output = new Uint8Array(100);
    assert.throws(
      () =>
        key.encrypt(iv, short, {
          output,
          get position() {
            return void detach(output);
          },
        }),
      coded('OUTPUT_TOO_SMALL'),
    );
    const doomed = aesni.createKey(NAME, secret);
    const destroy = () => {
      doomed.destroy();
      return aesni.createKey(NAME, otherSecret); // Takes its slot.
    };
    assert.throws(
      () =>
        aesni.encryptMany([
          { key: doomed, iv, data: short },
          {
            get key() {
              return destroy();
            },
            iv,
            data: short,
          },
        ]),
      coded('KEY_DESTROYED'),
    );
    assert.throws(() => doomed.encrypt(iv, short, { output: filled(40) }), coded('KEY_DESTROYED'));
  });

  it('can use the package from a getter while a key waits for its first call', () => {
    const inner = [];
    const reenter = () => void inner.push(aesni.createCipheriv(NAME, otherSecret, iv));
    const outer = aesni.createCipheriv(NAME, secret, iv, {
      get authTagLength() {
        return reenter();
      },
    });
    outer.setAAD('', {
      get encoding() {
        return reenter();
      },
    });
    assert.deepEqual(finish(outer, short), reference(short));
    assert.equal(inner.length, 2);
    for (const cipher of inner)
      assert.deepEqual(finish(cipher, short), reference(short, otherSecret));
  });

  it("on WebAssembly's memory leave it free to grow after a job", async () => {
    const memory = new WebAssembly.Memory({ initial: 4 });
    new Uint8Array(memory.buffer).set(long);
    assert.deepEqual(await key.encryptAsync(iv, memory.buffer), reference(long));
    assert.equal(memory.grow(1), 4);
  });

  describe('as a signal', () => {
    it('cannot change the IV of a job', async () => {
      const shrinking = resizable(iv);
      assert.deepEqual(
        await key.encryptAsync(shrinking, long, {
          signal: signalThat(() => shrinking.buffer.resize(1)),
        }),
        reference(long),
      );
    });

    it('cannot start a job on data that it took away', async () => {
      const memory = new WebAssembly.Memory({ initial: 4 });
      const output = filled(long.length + 16);
      const job = key.encryptAsync(iv, new Uint8Array(memory.buffer), {
        output,
        signal: signalThat(() => memory.grow(1)),
      });
      await assert.rejects(job, coded('INVALID_STATE'));
      assert.ok(output.equals(filled(output.length)));
    });

    it('cannot start a job under the key that took the slot of a destroyed one', async () => {
      const doomed = aesni.createKey(NAME, secret);
      const signal = signalThat(() => [doomed.destroy(), aesni.createKey(NAME, otherSecret)]);
      assert.deepEqual(await doomed.encryptAsync(iv, long, { signal }), reference(long));
    });

    it('cannot make a cipher skip part of its message by throwing', async () => {
      const cipher = aesni.createCipheriv(NAME, secret, iv);
      await assert.rejects(
        cipher.updateAsync(long, {
          signal: signalThat(
            () => {},
            () => assert.fail('thrown'),
          ),
        }),
        /thrown/,
      );
      assert.throws(() => cipher.update(long), coded('INVALID_STATE'));
      assert.throws(() => cipher.final(), coded('INVALID_STATE'));
    });

    it('cannot start a second job on a cipher', async () => {
      const cipher = aesni.createCipheriv(NAME, secret, iv);
      let inner;
      const signal = {
        ...signalThat(() => {}),
        get aborted() {
          return void (inner ??= cipher.updateAsync(long));
        },
      };
      await assert.rejects(cipher.updateAsync(long, { signal }), coded('INVALID_STATE'));
      assert.deepEqual(
        Buffer.concat([await inner, cipher.final(), cipher.getAuthTag()]),
        reference(long),
      );
    });
  });
});
