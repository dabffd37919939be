'use strict';
// Synchronous calls, batches, jobs, aborts and abandoned objects at once, each result compared with
// node:crypto's.
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { setImmediate: turn } = require('node:timers/promises');
const aesni = require('../../../lib/index.js');

const SAMPLES = 24;
const NOISE_MIB = 16;
const IV_BYTES = { ecb: 0, cbc: 16, ctr: 16, cfb: 16, ofb: 16, xts: 16, gcm: 12, ocb: 12, ccm: 11 };
const source = crypto.randomBytes(2 << 20);

/**
 * @template T
 * @param {T[]} choices
 */
const pick = (choices) => choices[crypto.randomInt(choices.length)];

/**
 * @param {any} api
 * @param {{ name: string, secret: Buffer, iv: Buffer, tagged: boolean }} message
 */
const start = (api, { name, secret, iv, tagged }) =>
  api.createCipheriv(name, secret, iv, tagged ? { authTagLength: 16 } : {});

/**
 * @param {any} cipher
 * @param {Buffer} first
 * @param {boolean} tagged
 */
const finish = (cipher, first, tagged) =>
  Buffer.concat([first, cipher.final(), ...(tagged ? [cipher.getAuthTag()] : [])]);

function randomMessage() {
  const [mode, ivBytes] = pick(Object.entries(IV_BYTES));
  const bits = pick(mode === 'xts' ? [128, 256] : [128, 192, 256]);
  const offset = crypto.randomInt(4096);
  const message = {
    name: `aes-${bits}-${mode}`,
    secret: crypto.randomBytes(bits / (mode === 'xts' ? 4 : 8)),
    iv: crypto.randomBytes(ivBytes),
    data: source.subarray(
      offset,
      offset + crypto.randomInt(16, pick([64, 64, 300, 300, 2000, 20_000, 100_000, 1_500_000])),
    ),
    tagged: ['gcm', 'ocb', 'ccm'].includes(mode),
  };
  const cipher = start(crypto, message);
  const sealed = finish(cipher, cipher.update(message.data), message.tagged);
  return { ...message, sealed, key: aesni.createKey(message.name, message.secret) };
}

/**
 * @param {Uint8Array | Error} actual
 * @param {Buffer} expected
 */
const check = (actual, expected) =>
  assert.ok(!(actual instanceof Error) && expected.equals(actual), 'a wrong byte');

/** @type {((message: ReturnType<typeof randomMessage>) => unknown)[]} */
const USES = [
  async (message) => {
    const cipher = start(aesni, message);
    const first = await cipher[pick(['update', 'updateAsync'])](message.data);
    await turn();
    check(finish(cipher, first, message.tagged), message.sealed);
  },
  (message) => start(aesni, message).update(message.data),
  ({ key, iv, data, sealed }) => {
    check(key.encrypt(iv, data), sealed);
    const output = Buffer.from(sealed);
    check(key.decrypt(iv, output, { output }), data);
    key.destroy();
  },
  async ({ key, iv, data, sealed }) => {
    const jobs = [key.encryptAsync(iv, data), key.decryptAsync(iv, sealed)];
    key.destroy();
    check(Buffer.concat(await Promise.all(jobs)), Buffer.concat([sealed, data]));
  },
  async ({ key, iv, data, sealed }) => {
    const controller = new AbortController();
    setImmediate(() => controller.abort());
    await key.encryptAsync(iv, data, { signal: controller.signal }).then(
      (result) => check(result, sealed),
      (error) => assert.equal(error.code, 'ABORT_ERR'),
    );
  },
  (message) => {
    const messages = [message, randomMessage(), message];
    aesni
      .encryptMany(messages.map(({ key, iv, data }) => ({ key, iv, data })))
      .forEach((result, index) => check(result, messages[index].sealed));
    aesni
      .decryptMany(messages.map(({ key, iv, sealed }) => ({ key, iv, data: sealed })))
      .forEach((result, index) => check(result, messages[index].data));
  },
];

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {number} seconds */
async function main(seconds) {
  let uses = 0;
  /** @type {number[]} */
  const samples = [];
  while (samples.length < SAMPLES) {
    const end = Date.now() + (1000 * seconds) / SAMPLES;
    await Promise.all(
      Array.from({ length: 8 }, async () => {
        for (; Date.now() < end; uses++) await pick(USES)(randomMessage());
      }),
    );
    global.gc?.();
    await turn();
    samples.push(process.memoryUsage.rss() / 2 ** 20);
  }
  // The first third is for the heaps to reach their working size.
  const [middle, last] = [1, 2].map((third) =>
    median(samples.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3)),
  );
  console.log(
    `${uses} uses, no wrong byte; resident: ${middle.toFixed(0)} MiB in the middle third, ${last.toFixed(0)} MiB in the last`,
  );
  assert.ok(last <= middle + NOISE_MIB, 'memory went on growing');
}

main(Number(process.argv[2]));
