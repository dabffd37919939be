'use strict';

const assert = require('node:assert/strict');
const { setImmediate } = require('node:timers/promises');
const aesni = require('aesni');
const { assertSameBytes } = require('../../../support/assertions');
const { spawnNode } = require('../../../support/child');
const { blockPool } = require('../../../support/jobs');
const {
  coded,
  keyFor,
  referenceSealed,
  restoreThreadsAfterEach,
} = require('../../../support/keys');
const { sampleMessage, startCipher } = require('../../../support/messages');
const { MIB, cipherOf, range } = require('../../../support/modes');

const message = sampleMessage(cipherOf('gcm'), MIB, { aad: Buffer.alloc(1000, 7) });
const { iv, plaintext, aad } = message;

/** Starts a job, and runs `meanwhile` before any thread can take it. */
async function whileQueued(start, meanwhile) {
  const unblock = blockPool();
  try {
    const job = start();
    await meanwhile();
    return job;
  } finally {
    unblock();
  }
}

/** Would take over any memory or key slot that had been freed. */
const litter = () =>
  range(1, 40).map(() => [Buffer.alloc(MIB, 1), aesni.createKey('aes-256-gcm', Buffer.alloc(32))]);

function assertChildEnds(main, expected) {
  const { status, signal, stdout, stderr } = spawnNode(['--eval', `(${main})(${startJobs})`]);
  assert.deepEqual(
    { status, signal, stdout: stdout.trim(), stderr },
    { status: 0, signal: null, stdout: '', stderr: '', ...expected },
  );
}

/** Runs in a child or its worker. Settles when the first job is under way, with more queued. */
async function startJobs() {
  const aesni = require('aesni');
  aesni.configure({ threads: 3 });
  const [secret, iv, output] = [16, 16, 16 << 20].map((length) => Buffer.alloc(length));
  const jobs = [aesni.createKey('aes-128-ofb', secret).encryptAsync(iv, output, { output })];
  for (let i = 0; i < 4; i++)
    jobs.push(aesni.createCipheriv('aes-128-gcm', secret, iv).updateAsync(Buffer.alloc(8 << 20)));
  // Where jobs work on copies, this waits for the first to end, and a slow one then takes its place.
  jobs.push(aesni.createKey('aes-128-cfb8', secret).encryptAsync(iv, Buffer.alloc(4 << 20)));
  while (output[0] === 0) await new Promise(setImmediate);
  return { finished: Promise.all(jobs) };
}

describe('a background job', () => {
  restoreThreadsAfterEach();
  const sealed = referenceSealed(message);

  it('keeps its key, cipher and buffers through garbage collection', async () => {
    const start = () =>
      Promise.all([
        keyFor(message).encryptAsync(Buffer.from(iv), Buffer.from(plaintext), {
          aad: Uint8Array.from(aad),
        }),
        startCipher(aesni, message).updateAsync(Buffer.from(plaintext)),
      ]);
    const [fromKey, fromCipher] = await whileQueued(start, async () => {
      for (let round = 0; round < 3; round++) {
        globalThis.gc();
        await setImmediate();
        litter();
      }
    });
    assertSameBytes(fromKey, sealed);
    assertSameBytes(fromCipher, sealed.subarray(0, -16));
  });

  it('outlives key.destroy(), and has its own copy of the IV', async () => {
    const [key, ownIv] = [keyFor(message), Buffer.from(iv)];
    assertSameBytes(
      await whileQueued(
        () => key.encryptAsync(ownIv, plaintext, { aad }),
        () => {
          key.destroy();
          ownIv.fill(0);
          litter();
        },
      ),
      sealed,
    );
  });

  const resizable = (bytes) => {
    const view = new Uint8Array(new ArrayBuffer(bytes.length, { maxByteLength: bytes.length }));
    view.set(bytes);
    return view;
  };

  it('copies resizable input', async () => {
    const views = [plaintext, aad].map(resizable);
    const start = () => keyFor(message).encryptAsync(iv, views[0], { aad: views[1] });
    assertSameBytes(
      await whileQueued(start, () => views.forEach((view) => view.buffer.resize(0))),
      sealed,
    );
  });

  it('refuses resizable output', async () => {
    await assert.rejects(
      keyFor(message).encryptAsync(iv, plaintext, { output: resizable(sealed) }),
      coded('INVALID_ARGUMENT'),
    );
  });

  it('works in shared memory', async () => {
    const output = new Uint8Array(new SharedArrayBuffer(sealed.length));
    output.set(plaintext);
    assertSameBytes(
      await keyFor(message).encryptAsync(iv, output.subarray(0, MIB), { aad, output }),
      sealed,
    );
  });

  it('leaves its own result free to be transferred', async () => {
    const { buffer } = await keyFor(message).encryptAsync(iv, plaintext, { aad });
    assertSameBytes(Buffer.from(structuredClone(buffer, { transfer: [buffer] })), sealed);
    assert.equal(buffer.byteLength, 0);
  });

  it('keeps the process alive, and its thread does not', () => {
    assertChildEnds(
      (start) => start().then(async ({ finished }) => console.log((await finished).length)),
      {
        stdout: '6',
      },
    );
  });

  it('lets process.exit() through', () => {
    assertChildEnds(
      async (start) => {
        await start();
        process.exit(7);
      },
      { status: 7 },
    );
  });

  it('ends with its worker, which may be the only one to have loaded the addon', () => {
    assertChildEnds(
      async (start) => {
        const { once } = require('node:events');
        const { Worker } = require('node:worker_threads');
        for (const ending of [
          'require("node:worker_threads").parentPort.postMessage(0); for (;;);',
          'process.exit(3)',
        ]) {
          const worker = new Worker(`(${start})().then(() => { ${ending} })`, { eval: true });
          worker.on('message', () => worker.terminate());
          console.log(String(await once(worker, 'exit')));
        }
        console.log(String((await (await start()).finished).length));
      },
      { stdout: '1\n3\n6' },
    );
  });
});
