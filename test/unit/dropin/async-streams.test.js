'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { setImmediate } = require('node:timers/promises');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { DATA_REFUSED, NOT_AUTHENTIC } = require('../../support/errors');
const { ABORTED, blockPool } = require('../../support/jobs');
const { coded, restoreThreadsAfterEach } = require('../../support/keys');
const { flipBit, sampleMessage } = require('../../support/messages');
const { KIB, MIB, cipherOf, describeModes } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const open = (create, { cipher, key, iv, tagLength }) =>
  create(cipher.name, key, iv, { async: true, authTagLength: tagLength });
/** Short chunks between long ones must keep their place. */
const chunksOf = (data) =>
  [0, 7, 300 * KIB, 300 * KIB + 9, 900 * KIB].map((start, index, all) =>
    data.subarray(start, all[index + 1]),
  );
const through = (stream, data) => pipeline(Readable.from(chunksOf(data)), stream, buffer);

describe('a stream with { async: true }', () => {
  restoreThreadsAfterEach();
  const gcm = sampleMessage(cipherOf('gcm'), MIB);

  describeModes(['ecb', 'cbc', 'cfb', 'ofb', 'ctr', 'gcm', 'ocb'], (cipher) => {
    it('matches node:crypto', async () => {
      const message = sampleMessage(cipher, MIB + 5);
      const { ciphertext, tag } = referenceEncrypt(message);
      const [encryption, decryption] = [
        open(aesni.createCipheriv, message),
        open(aesni.createDecipheriv, message),
      ];
      assertSameBytes(await through(encryption, message.plaintext), ciphertext);
      if (tag) decryption.setAuthTag(encryption.getAuthTag());
      assertSameBytes(await through(decryption, ciphertext), message.plaintext);
    });
  });

  it('fails on a wrong tag, and on data that the mode refuses', async () => {
    const { ciphertext, tag } = referenceEncrypt(gcm);
    await assert.rejects(
      through(open(aesni.createDecipheriv, gcm).setAuthTag(flipBit(tag, 0)), ciphertext),
      NOT_AUTHENTIC,
    );
    await assert.rejects(
      through(open(aesni.createCipheriv, sampleMessage(cipherOf('xts'))), ciphertext),
      DATA_REFUSED,
    );
  });

  it('takes no more while its output is not read', async () => {
    const stream = open(aesni.createCipheriv, gcm);
    for (let i = 0; i < 4; i++) assert.equal(stream.write(gcm.plaintext), false);
    while (stream.readableLength === 0) await setImmediate();
    // With one thread, this job settles after any that the stream has started.
    aesni.configure({ threads: 1 });
    await open(aesni.createCipheriv, gcm).updateAsync(gcm.plaintext);
    await setImmediate();
    assert.equal(stream.readableLength, MIB);
    assert.equal((await buffer(stream.end())).length, 4 * MIB);
  });

  it('calls back in the context of the write', async () => {
    const storage = new AsyncLocalStorage();
    const store = await new Promise((resolve) => {
      storage.run('mine', () =>
        open(aesni.createCipheriv, gcm)
          .resume()
          .write(gcm.plaintext, () => resolve(storage.getStore())),
      );
    });
    assert.equal(store, 'mine');
  });

  it('is busy during a job, which destroy stops', async () => {
    const unblock = blockPool();
    try {
      const stream = open(aesni.createCipheriv, gcm);
      const written = new Promise((resolve) => stream.write(gcm.plaintext, resolve));
      assert.throws(() => stream.final(), coded('INVALID_STATE'));
      await once(stream.destroy(), 'close');
      assert.equal((await written).code, ABORTED.code);
      assert.throws(() => stream.update('more'), DATA_REFUSED);
    } finally {
      await unblock();
    }
  });

  it("stops at a pipeline's signal", async () => {
    const [controller, stream] = [new AbortController(), open(aesni.createCipheriv, gcm)];
    const endless = new Readable({
      read() {
        this.push(gcm.plaintext);
      },
    });
    stream.once('data', () => controller.abort());
    await assert.rejects(pipeline(endless, stream, buffer, { signal: controller.signal }), ABORTED);
    assert.ok(stream.destroyed);
  });
});
