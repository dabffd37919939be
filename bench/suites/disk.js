'use strict';
// Each contender has a process of its own, so that none pays for another's garbage.

const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');
const aesni = require('../../lib/index.js');
const harness = require('../harness/index.js');

const { BOTH, HEAPS, MiB, alternate, collectYoungGarbage, cpuMs, demand, formatSize } = harness;

const ROUNDS = 5;
const PEER = 'node:crypto';
const [KEY, IV] = [Buffer.alloc(32, 0xa5), Buffer.alloc(12, 0xc3)];
/** @type {Record<string, string[]>} */
const CALLS = {
  encrypt: ['encryptFile', 'createEncryptStream'],
  decrypt: ['decryptFile', 'createDecryptStream'],
};

/** @type {(name: string, params: Bench.Params, input: string, output: string, tag: Buffer) => Promise<number>} */
async function runOnce(name, { call, direction, heap }, input, output, tag) {
  harness.fillHeap(heap);
  const ours = /** @type {any} */ (aesni)[call];
  const theirs = () =>
    direction === 'encrypt'
      ? crypto.createCipheriv('aes-256-gcm', KEY, IV)
      : crypto.createDecipheriv('aes-256-gcm', KEY, IV).setAuthTag(tag);
  const start = cpuMs();
  if (name !== PEER && call.endsWith('File')) await ours(input, output, KEY);
  else {
    const cipher = name === PEER ? theirs() : ours(KEY);
    await pipeline(fs.createReadStream(input), cipher, fs.createWriteStream(output));
    const handle = await fs.promises.open(output, 'r+');
    await handle.sync().finally(() => handle.close());
  }
  await collectYoungGarbage();
  return cpuMs() - start;
}

/** @type {Bench.Measure} checks every output */
async function measure(scope, params) {
  const folder = scope.folder();
  const [plain, ours, theirs, output] = ['plain', 'ours', 'theirs', 'out'].map((name) =>
    path.join(folder, name),
  );
  const encrypts = params.direction === 'encrypt';
  const plaintext = crypto.randomBytes(params.size);
  const cipher = crypto.createCipheriv('aes-256-gcm', KEY, IV);
  const [ciphertext] = [cipher.update(plaintext), cipher.final()];
  fs.writeFileSync(plain, plaintext, { flush: true });
  if (!encrypts) {
    fs.writeFileSync(theirs, ciphertext, { flush: true });
    await aesni.encryptFile(plain, ours, KEY);
  }
  const contenders = {
    aesni: { input: encrypts ? plain : ours, expected: plaintext },
    [PEER]: { input: encrypts ? plain : theirs, expected: encrypts ? ciphertext : plaintext },
  };
  const runners = harness.mapValues(contenders, ({ input, expected }, name) => async () => {
    const args = [name, params, input, output, cipher.getAuthTag()];
    const spentMs = await scope.node(name)(__filename, 'runOnce', ...args);
    if (encrypts && name !== PEER)
      await aesni.decryptFile(output, output, KEY, { overwrite: true });
    demand(fs.readFileSync(output).equals(expected), name);
    fs.rmSync(output);
    return spentMs;
  });
  return { timings: await alternate(runners, ROUNDS, 1) };
}

/** @type {Bench.Planner} */
function plan({ sizes = [256 * MiB], directions = BOTH }) {
  const node = parseInt(process.versions.node);
  const cases = [];
  for (const heap of Object.keys(HEAPS))
    for (const direction of directions)
      for (const call of CALLS[direction])
        for (const size of sizes) {
          const [group, label] = [`${call}, ${HEAPS[heap]}`, formatSize(size)];
          cases.push({ group, label, params: { call, direction, heap, node, size }, bytes: size });
        }
  const note = `The CPU time of a whole process, from a cached file to a new one, which is synced. ${PEER} is a pipeline through AES-256-GCM.`;
  return { cases, columns: ['aesni', PEER], measure, notes: [note] };
}

module.exports = { plan, runOnce };
