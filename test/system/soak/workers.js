'use strict';
// Ends workers while their jobs run, and checks that the threads they shared still give right
// answers.
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const aesni = require('../../../lib/index.js');

const MODES = ['ctr', 'cbc', 'gcm', 'xts', 'cfb8'];
const iv = Buffer.alloc(16, 1);
const data = Buffer.alloc(1 << 20, 2);

/**
 * Each job starts another, so some are always unfinished.
 * @param {number} number
 */
function work(number) {
  const mode = MODES[number % MODES.length];
  const key = aesni.createKey(`aes-256-${mode}`, crypto.randomBytes(mode === 'xts' ? 64 : 32));
  const input = mode === 'cfb8' ? data.subarray(0, 1 << 16) : data;
  /** @returns {Promise<unknown>} */
  const next = () => key.encryptAsync(iv, input).then(next);
  for (let job = 0; job < 4; job++) next();
  if (number % 3 === 0) setTimeout(() => process.exit(), number % 4);
  else parentPort?.postMessage('busy');
}

/** @param {number} count */
async function endWorkers(count) {
  const secret = crypto.randomBytes(32);
  const key = aesni.createKey('aes-256-ctr', secret);
  const expected = crypto.createCipheriv('aes-256-ctr', secret, iv).update(data);
  let started = 0;
  async function oneAfterAnother() {
    while (started < count) {
      const number = started++;
      const worker = new Worker(__filename, { workerData: number });
      worker.once('message', () => setTimeout(() => worker.terminate(), number % 4));
      await once(worker, 'exit');
      assert.ok(expected.equals(await key.encryptAsync(iv, data)), 'a job gave a wrong byte');
    }
  }
  await Promise.all([oneAfterAnother(), oneAfterAnother()]);
  console.log(
    `${started} workers ended in mid-job; ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MiB resident`,
  );
}

if (isMainThread) endWorkers(Number(process.argv[2]));
else work(workerData);
