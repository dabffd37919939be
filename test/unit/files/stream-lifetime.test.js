'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const { setImmediate } = require('node:timers/promises');
const { createEncryptStream, encryptedSize } = require('aesni');
const { secret } = require('./stored');

const options = { segmentSize: 1 << 17 };
const detach = ({ buffer }) => structuredClone(buffer, { transfer: [buffer] });

describe('a segmented stream', () => {
  for (const [when, arrange] of Object.entries({
    'before it is read': (_, chunk) => detach(chunk),
    'while it is read': (stream, chunk) => stream.once('data', () => detach(chunk)),
  })) {
    it(`fails if a chunk is detached ${when}`, async () => {
      const chunk = new Uint8Array(1 << 20);
      const stream = createEncryptStream(secret, options).end(chunk);
      arrange(stream, chunk);
      await assert.rejects(stream.toArray(), { code: 'ERR_AESNI_INVALID_STATE' });
    });
  }

  it('goes on after its reader has put a chunk back', async () => {
    const stream = createEncryptStream(secret, options);
    stream.write(Buffer.alloc(150_000));
    await once(stream, 'readable');
    stream.unshift(stream.read());
    await setImmediate();
    const output = Buffer.concat(await stream.end(Buffer.alloc(150_000)).toArray());
    assert.equal(output.length, encryptedSize(300_000, options));
  });

  it("calls a write back in the writer's context", async () => {
    const storage = new AsyncLocalStorage();
    const stream = createEncryptStream(secret);
    const store = await new Promise((resolve) =>
      storage.run('writer', () => stream.write('text', () => resolve(storage.getStore()))),
    );
    storage.disable();
    assert.equal(store, 'writer');
  });

  it('fails its unfinished writes, and does not finish, once destroyed', async () => {
    const stream = createEncryptStream(secret, options).on('finish', assert.fail);
    const outcomes = ['write', 'write', 'end'].map(
      (method) => new Promise((resolve) => stream[method](Buffer.alloc(1 << 20), resolve)),
    );
    await once(stream, 'readable');
    stream.destroy();
    for (const outcome of outcomes) assert.ok((await outcome) instanceof Error);
  });

  it('lets go of a written chunk, and is collected once dropped', async () => {
    async function isCollected(reference) {
      for (let tries = 0; tries < 20; tries++) {
        await setImmediate();
        globalThis.gc();
        if (!reference.deref()) return true;
      }
      return false;
    }
    const held = { stream: createEncryptStream(secret), chunk: Buffer.alloc(100_000) };
    const [stream, chunk] = [new WeakRef(held.stream), new WeakRef(held.chunk.buffer)];
    await new Promise((resolve) => held.stream.write(held.chunk, resolve));
    delete held.chunk;
    assert.ok(await isCollected(chunk));
    delete held.stream;
    assert.ok(await isCollected(stream));
  });
});
