'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const dns = require('node:dns/promises');
const { getEventListeners } = require('node:events');
const fs = require('node:fs/promises');
const { setImmediate } = require('node:timers/promises');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { DATA_REFUSED } = require('../../support/errors');
const { ABORTED, blockPool } = require('../../support/jobs');
const {
  assertNoPlaintext,
  assertOwnsItsMemory,
  coded,
  filled,
  inPlace,
  randomCase,
  referenceSealed,
  restoreThreadsAfterEach,
} = require('../../support/keys');
const { encrypt, flipBit, startCipher, startDecipher } = require('../../support/messages');
const { KIB, MIB, cipherOf, describeModes, everyMode, range } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const caseOf = (mode, length, overrides) =>
  randomCase(createRandom(`async ${mode} ${length}`), cipherOf(mode), length, overrides);
/** One that is done inline, and one that goes to a thread. */
const lengthsFor = ({ longestBytes }) => [40, Math.min(longestBytes, 800 * KIB) + 3];

describe('asynchronous calls', () => {
  restoreThreadsAfterEach();

  describeModes(everyMode, (cipher) => {
    it('of a key equal the synchronous ones, apart and in place', async () => {
      aesni.configure({ threads: 5 });
      for (const length of lengthsFor(cipher)) {
        const { key, iv, plaintext, aad } = caseOf(cipher.mode, length);
        const sealed = key.encrypt(iv, plaintext, { aad });
        for (const [method, from, to] of [
          ['encryptAsync', plaintext, sealed],
          ['decryptAsync', sealed, plaintext],
        ]) {
          const { data, output } = inPlace(from, to.length);
          const results = await Promise.all(
            [undefined, filled(to.length)].map((apart) =>
              key[method](iv, from, { aad, output: apart }),
            ),
          );
          assertOwnsItsMemory(results[0]);
          for (const result of [...results, await key[method](iv, data, { aad, output })])
            assertSameBytes(result, to, method);
        }
      }
    });

    it('of a cipher equal update', async () => {
      for (const length of lengthsFor(cipher)) {
        const { message, plaintext } = caseOf(cipher.mode, length);
        const expected = encrypt(aesni, message);
        const runs = [
          [startCipher(aesni, message), plaintext, expected.ciphertext],
          [startDecipher(aesni, message, expected), expected.ciphertext, plaintext],
        ];
        for (const [instance, from, to] of runs) {
          const outputs = [];
          for (const piece of cipher.oneShot ? [from] : [from.subarray(0, 5), from.subarray(5)])
            outputs.push(await instance.updateAsync(piece));
          assertSameBytes(Buffer.concat([...outputs, instance.final()]), to);
        }
        if (expected.tag) assertSameBytes(runs[0][0].getAuthTag(), expected.tag);
      }
    });
  });

  it('take a position, a string and a long AAD', async () => {
    const ctr = caseOf('ctr', MIB);
    const position = 2n ** 40n + 3n;
    assertSameBytes(
      await ctr.key.encryptAsync(ctr.iv, ctr.plaintext, { position }),
      ctr.key.encrypt(ctr.iv, ctr.plaintext, { position }),
    );
    const { message, key, iv, aad } = caseOf('gcm', 0, {
      aad: ctr.plaintext,
      plaintext: Buffer.from('text'),
    });
    assertSameBytes(await key.encryptAsync(iv, 'text', { aad }), referenceSealed(message));
  });

  it('reject, and never throw', async () => {
    const { key, iv, plaintext } = caseOf('gcm', MIB);
    const output = filled(MIB + 32);
    await assert.rejects(key.encryptAsync(null, plaintext), coded('INVALID_IV'));
    await assert.rejects(
      key.encryptAsync(iv, plaintext, { signal: {} }),
      coded('INVALID_ARGUMENT'),
    );
    await assert.rejects(
      key.encryptAsync(iv, output.subarray(1, MIB), { output }),
      coded('OVERLAP'),
    );
    await assert.rejects(
      key.decryptAsync(iv, flipBit(key.encrypt(iv, plaintext), 99), { output }),
      coded('AUTH_FAILED'),
    );
    assertNoPlaintext(output);
  });

  it('keep the context of AsyncLocalStorage', async () => {
    const storage = new AsyncLocalStorage();
    const { message, key, iv, plaintext } = caseOf('gcm', MIB);
    const stores = await Promise.all(
      range(0, 5).map((id) =>
        storage.run(id, () =>
          (id % 2
            ? key.encryptAsync(iv, plaintext)
            : startCipher(aesni, message).updateAsync(plaintext)
          ).then(() => storage.getStore()),
        ),
      ),
    );
    assert.deepEqual(stores, range(0, 5));
  });

  for (const length of [16, MIB]) {
    it(`keep a cipher busy until an update of ${length} bytes settles`, async () => {
      const { message, plaintext } = caseOf('gcm', length);
      const cipher = startCipher(aesni, message);
      const update = cipher.updateAsync(plaintext);
      const second = cipher.updateAsync(plaintext);
      for (const method of [
        'update',
        'updateInto',
        'final',
        'setAAD',
        'setAutoPadding',
        'getAuthTag',
      ]) {
        assert.throws(() => cipher[method](plaintext, filled(length)), coded('INVALID_STATE'));
      }
      await assert.rejects(second, coded('INVALID_STATE'));
      assertSameBytes(
        Buffer.concat([await update, cipher.final(), cipher.getAuthTag()]),
        referenceSealed(message),
      );
    });
  }

  it('leave fs, dns and short inputs free during a flood', async () => {
    const { message, key, iv, plaintext, aad } = caseOf('gcm', 40);
    const unblock = blockPool();
    let outcomes;
    try {
      await Promise.all([fs.readFile(__filename), dns.lookup('localhost')]);
      assertSameBytes(await key.encryptAsync(iv, plaintext, { aad }), referenceSealed(message));
    } finally {
      outcomes = await unblock();
    }
    // On a shared queue they would have waited for the whole flood.
    assert.ok(outcomes.filter(({ status }) => status === 'rejected').length > 100);
  });

  describe('with a signal', () => {
    it('do nothing if it is already aborted', async () => {
      const { message, key, iv, plaintext } = caseOf('ctr', 40);
      const signal = AbortSignal.abort('why');
      const cipher = startCipher(aesni, message);
      await assert.rejects(key.encryptAsync(iv, plaintext, { signal }), {
        ...ABORTED,
        cause: 'why',
      });
      await assert.rejects(cipher.updateAsync(plaintext, { signal }), ABORTED);
      assertSameBytes(cipher.update(plaintext), referenceSealed(message));
    });

    it('leave the queue, which ends a cipher but not a key', async () => {
      const { message, key, iv, plaintext } = caseOf('ctr', MIB);
      const [controller, output, cipher] = [
        new AbortController(),
        filled(MIB),
        startCipher(aesni, message),
      ];
      const { signal } = controller;
      const unblock = blockPool();
      const jobs = [
        key.encryptAsync(iv, plaintext, { output, signal }),
        cipher.updateAsync(plaintext, { signal }),
      ];
      controller.abort();
      await Promise.all(jobs.map((job) => assert.rejects(job, ABORTED))).finally(unblock);
      assertSameBytes(output, filled(MIB));
      assert.throws(() => cipher.update(plaintext), DATA_REFUSED);
      assertSameBytes(await key.encryptAsync(iv, plaintext), referenceSealed(message));
    });

    it('stop in mid-job, and wipe what was written', async () => {
      const { key, iv } = caseOf('ofb', 0);
      const [controller, output] = [new AbortController(), Buffer.alloc(128 * MIB)];
      const job = key.decryptAsync(iv, output, { output, signal: controller.signal });
      while (output.readBigUInt64LE() === 0n) await setImmediate();
      controller.abort();
      // On a crowded machine the job may win the race, and must then be whole.
      await job.then(
        () => assertSameBytes(output, key.decrypt(iv, Buffer.alloc(output.length))),
        (error) =>
          assert.deepEqual(
            [error.code, output.equals(Buffer.alloc(output.length))],
            [ABORTED.code, true],
          ),
      );
    });

    it('leave no listener on it', async () => {
      const { key, iv, plaintext } = caseOf('ctr', MIB);
      const { signal } = new AbortController();
      await key.encryptAsync(iv, plaintext, { signal });
      assert.deepEqual(getEventListeners(signal, 'abort'), []);
    });
  });
});
