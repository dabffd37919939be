'use strict';

// Makes allocations fail: a large output by a limit on address space, and the addon's own by
// refuse.cc.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const crypto = require('node:crypto');
const fs = require('node:fs');
const aesni = require('aesni');

const [secret, iv] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2)];
const large = Buffer.alloc(256 << 20);
const key = aesni.createKey('aes-256-ctr', secret);
const expected = key.encrypt(iv, secret);
const FAILED = /allocation failed|allocate memory|not enough memory/i;

function limitAddressSpace(spareBytes) {
  const used = 1024 * /VmSize:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
  execFileSync('prlimit', [`--pid=${process.pid}`, `--as=${used + spareBytes}:`]);
}

async function failOutputs() {
  limitAddressSpace(128 << 20);
  const cipher = aesni.createCipheriv('aes-256-ctr', secret, iv);
  assert.throws(() => cipher.update(large), FAILED);
  assert.throws(() => cipher.final(), { code: 'ERR_AESNI_INVALID_STATE' });
  assert.throws(() => key.encrypt(iv, large), FAILED);
  assert.throws(() => aesni.encryptMany([{ key, iv, data: large }]), FAILED);
  await assert.rejects(key.encryptAsync(iv, large), FAILED);
}

async function failThreads() {
  const data = large.subarray(0, 1 << 20);
  const output = Buffer.alloc(data.length);
  process.env.REFUSE = '1';
  const wanted = crypto.createCipheriv('aes-256-ctr', secret, iv).update(data);
  const results = await Promise.all([
    key.encryptAsync(iv, data),
    key.encryptAsync(iv, data, { output: Buffer.alloc(data.length) }),
    aesni.createCipheriv('aes-256-ctr', secret, iv).updateAsync(data),
  ]);
  for (const result of results) assert.ok(wanted.equals(result));
  key.encrypt(iv, data, { output });
  assert.deepEqual(key.decrypt(iv, output.subarray(0, 32)), Buffer.alloc(32));
  assert.notDeepEqual(output.subarray(-16), Buffer.alloc(16));
}

function failSlots() {
  const keys = [];
  process.env.REFUSE = '1';
  assert.throws(
    () => {
      while (keys.length < 1000) keys.push(aesni.createKey('aes-256-ctr', secret));
    },
    { code: 'ERR_AESNI_OUT_OF_MEMORY' },
  );
  assert.throws(() => aesni.cmac(secret, iv), { code: 'ERR_AESNI_OUT_OF_MEMORY' });
  const refused = aesni.createCipheriv('aes-256-ctr', secret, iv);
  assert.throws(() => refused.update(secret), { code: 'ERR_AESNI_OUT_OF_MEMORY' });
  keys.pop().destroy();
  const next = aesni.createCipheriv('aes-256-ctr', secret, iv);
  assert.throws(() => refused.update(secret), { code: 'ERR_AESNI_INVALID_STATE' });
  assert.deepEqual(next.update(secret), expected);
}

Promise.resolve(
  { outputs: failOutputs, threads: failThreads, slots: failSlots }[process.argv[2]](),
).then(() => {
  assert.deepEqual(key.encrypt(iv, secret), expected);
  fs.writeSync(1, 'true');
});
