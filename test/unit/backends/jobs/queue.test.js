'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { getEventListeners, once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const aesni = require('aesni');
const { ROOT, evaluateInChild } = require('../../../support/child');
const { blockPool } = require('../../../support/jobs');
const { restoreThreadsAfterEach } = require('../../../support/keys');

const [iv, data] = [Buffer.alloc(16), Buffer.alloc(1 << 18)];
const newKey = () => aesni.createKey('aes-128-ctr', Buffer.alloc(16));

describe('aborting many jobs', () => {
  restoreThreadsAfterEach();

  it('takes one listener on their signal, and spares the others', async () => {
    const [key, controller, unblock] = [newKey(), new AbortController(), blockPool()];
    const { signal } = controller;
    const jobs = Array.from({ length: 200 }, () => key.encryptAsync(iv, data, { signal }));
    const spared = key.encryptAsync(iv, data);
    await require('node:timers/promises').setImmediate(); // Some hosts copy the data first.
    const listeners = getEventListeners(signal, 'abort').length;
    controller.abort();
    const outcomes = await Promise.allSettled(jobs);
    await unblock();
    assert.equal(listeners, 1);
    assert.deepEqual(new Set(outcomes.map(({ reason }) => reason?.code)), new Set(['ABORT_ERR']));
    assert.ok(key.encrypt(iv, data).equals(await spared));
  });

  it('works on a signal whose earlier jobs have settled', async () => {
    const [key, controller] = [newKey(), new AbortController()];
    const start = () => key.encryptAsync(iv, data, { signal: controller.signal });
    await Promise.all([start(), start()]);
    assert.equal(getEventListeners(controller.signal, 'abort').length, 0);
    aesni.configure({ threads: 1 });
    const [first, unblock, last] = [start(), blockPool(), start()];
    await first;
    controller.abort();
    await assert.rejects(last, { code: 'ABORT_ERR' }).finally(unblock);
  });

  it('finds each with one comparison', function () {
    if (process.platform !== 'linux' || spawnSync('c++', ['--version']).status !== 0) this.skip();
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-'));
    try {
      const [source, program] = [path.join(__dirname, 'job-table.cc'), path.join(folder, 'table')];
      execFileSync('c++', ['-std=c++17', '-I', path.join(ROOT, 'src'), source, '-o', program]);
      assert.equal(execFileSync(program, { encoding: 'utf8' }), '20000');
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  });
});

describe("a Worker's limit of one thread", () => {
  restoreThreadsAfterEach();

  it("does not make another thread's job wait for the Worker's", async () => {
    // Each job works in place and lasts seconds, so the memory shows which have begun.
    const buffers = [0, 1].map(() => new Uint8Array(new SharedArrayBuffer(8 << 20)));
    const worker = new Worker(
      `
      const { parentPort, workerData } = require('node:worker_threads');
      const aesni = require(${JSON.stringify(require.resolve('aesni'))});
      aesni.configure({ threads: 1 });
      const key = aesni.createKey('aes-256-cfb1', Buffer.alloc(32));
      for (const output of workerData) key.encryptAsync(Buffer.alloc(16), output, { output });
      parentPort.postMessage('queued');`,
      { eval: true, workerData: buffers },
    );
    try {
      await once(worker, 'message');
      aesni.configure({ threads: 4 });
      await newKey().encryptAsync(iv, data);
      assert.ok(
        buffers[1].subarray(0, 16).every((byte) => byte === 0),
        'the second job went first',
      );
    } finally {
      await worker.terminate();
    }
  });
});

describe('once its jobs have settled, the package', () => {
  const inChild = (task) => evaluateInChild(task, { env: { NODE_OPTIONS: '--expose-gc' } });

  it('holds neither their AsyncLocalStorage store nor its own modules', () => {
    assert.deepEqual(
      inChild(async () => {
        const { setImmediate: turn } = require('node:timers/promises');
        const storage = new (require('node:async_hooks').AsyncLocalStorage)();
        const held = {};
        await storage.run({}, async () => {
          const key = require('aesni').createKey('aes-128-ctr', Buffer.alloc(16));
          await key.encryptAsync(Buffer.alloc(16), Buffer.alloc(1 << 20));
          key.destroy();
          held.store = new WeakRef(storage.getStore());
          held.addon = new WeakRef(require('./lib/backends/native/mailbox.js').addon);
        });
        require.cache[require.resolve('aesni')].parent.children.length = 0;
        for (const name of Object.keys(require.cache)) delete require.cache[name];
        for (let round = 0; round < 10; round++) {
          await turn();
          globalThis.gc();
        }
        return Object.keys(held).filter((name) => held[name].deref());
      }),
      [],
    );
  });

  it('has no handle open, having used one for jobs that came back to back', () => {
    assert.deepEqual(
      inChild(async () => {
        const { setImmediate: turn } = require('node:timers/promises');
        const open = new Set();
        let made = 0;
        require('node:async_hooks')
          .createHook({
            init: (id, type) => type === 'aesni' && open.add(id) && made++,
            destroy: (id) => open.delete(id),
          })
          .enable();
        const key = require('aesni').createKey('aes-128-ctr', Buffer.alloc(16));
        const counts = [];
        for (let burst = 0; burst < 2; burst++) {
          for (let job = 0; job < 20; job++)
            await key.encryptAsync(Buffer.alloc(16), Buffer.alloc(1 << 18));
          for (let round = 0; round < 5; round++) await turn();
          counts.push({ made, open: open.size });
        }
        return counts;
      }),
      [
        { made: 1, open: 0 },
        { made: 2, open: 0 },
      ],
    );
  });
});
