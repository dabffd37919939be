'use strict';

// Ends workers while they load the package, fill the mailbox, run jobs or take their results; then
// exits in mid-job.

const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');

function keepBusy(onResult) {
  const aesni = require('aesni');
  const [secret, iv, data] = [Buffer.alloc(32), Buffer.alloc(12), Buffer.alloc(2 << 20)];
  const key = aesni.createKey('aes-256-gcm', secret);
  const next = () => key.encryptAsync(iv, data).then(onResult).then(next);
  for (let job = 0; job < 4; job++) next();
  aesni.createCipheriv('aes-256-gcm', secret, iv).updateAsync(data);
  return { aesni, key, secret, iv, data };
}

function spin(call) {
  parentPort.postMessage('now');
  for (;;) call();
}

const MOMENTS = {
  loading: () =>
    spin(() => require('../../../../lib/backends/native/load').loadAddon().addon.selectTier(0)),
  opening() {
    const { aesni, secret, iv } = keepBusy();
    spin(() => aesni.createCipheriv('aes-256-gcm', secret, iv));
  },
  splitting() {
    const { key, iv, data } = keepBusy();
    spin(() => key.encrypt(iv, data));
  },
  batching() {
    const { aesni, key, iv, data } = keepBusy();
    spin(() => aesni.encryptMany(Array(500).fill({ key, iv, data: data.subarray(0, 200) })));
  },
  delivering: () => keepBusy(() => parentPort.postMessage('now')),
  exiting: () => keepBusy(() => process.exit()),
  exitingInAGetter() {
    const { key, iv, data } = keepBusy();
    key.encryptAsync(iv, data, {
      signal: { aborted: false, addEventListener: () => process.exit() },
    });
  },
};

async function main() {
  for (const moment of [...Object.keys(MOMENTS), 'loading', 'loading']) {
    const worker = new Worker(__filename, { workerData: moment });
    worker.once('message', () => setTimeout(() => worker.terminate(), 3));
    await once(worker, 'exit');
  }
  await once(new Worker(__filename, { workerData: 'splitting' }), 'message');
  keepBusy(() => {
    require('node:fs').writeSync(1, 'true');
    process.exit();
  });
}

if (isMainThread) main();
else MOMENTS[workerData]();
