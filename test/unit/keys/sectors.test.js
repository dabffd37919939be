'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { ABORTED } = require('../../support/jobs');
const { coded, filled, restoreThreadsAfterEach } = require('../../support/keys');
const { KIB, MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const tweakOf = (number) =>
  Buffer.from(BigInt.asUintN(128, number).toString(16).padStart(32, '0'), 'hex').reverse();

function caseOf(bits, sectorSize, sectors, first) {
  const { bytes } = createRandom(`sectors ${bits} ${sectorSize} ${sectors}`);
  const [name, secret] = [`aes-${bits}-xts`, bytes(bits / 4)];
  const plaintext = bytes(sectorSize * sectors);
  const ciphertext = Buffer.concat(
    Array.from({ length: sectors }, (_, i) =>
      crypto
        .createCipheriv(name, secret, tweakOf(first + BigInt(i)))
        .update(plaintext.subarray(i * sectorSize, (i + 1) * sectorSize)),
    ),
  );
  return { key: aesni.createKey(name, secret), iv: tweakOf(first), plaintext, ciphertext };
}

async function assertEveryCall(bits, sectorSize, sectors, first) {
  const { key, iv, plaintext, ciphertext } = caseOf(bits, sectorSize, sectors, first);
  for (const [method, from, to] of [
    ['encrypt', plaintext, ciphertext],
    ['decrypt', ciphertext, plaintext],
    ['encryptAsync', plaintext, ciphertext],
    ['decryptAsync', ciphertext, plaintext],
  ]) {
    const what = `${method}, ${sectors} sectors of ${sectorSize} from ${first}`;
    assertSameBytes(await key[method](iv, from, { sectorSize }), to, what);
    const output = Buffer.from(from);
    await key[method](iv, output, { sectorSize, output });
    assertSameBytes(output, to, `${what}, in place`);
  }
  assertSameBytes(iv, tweakOf(first));
}

describe('XTS with sectorSize', () => {
  restoreThreadsAfterEach();

  for (const bits of [128, 256]) {
    it(`equals node:crypto's aes-${bits}-xts, a sector at a time`, async () => {
      for (const sectorSize of [16, 17, 31, 32, 512, 520, 4096, 40 * KIB + 1])
        for (const sectors of [0, 1, 2, 31, 32, 33, 70])
          await assertEveryCall(bits, sectorSize, sectors, 5n);
    });
  }

  it('carries through all 128 bits of the tweak', async () => {
    for (const power of [8n, 16n, 32n, 64n, 96n, 128n])
      for (const before of [1n, 32n, 40n]) await assertEveryCall(128, 48, 70, 2n ** power - before);
  });

  it('gives the same on threads, and past the length of one data unit', async () => {
    aesni.configure({ threads: 5 });
    for (const sectorSize of [512, 4104, MIB + 5, 16 * MIB]) {
      const sectors = Math.ceil((sectorSize > 4096 ? 17 * MIB : 3 * MIB) / sectorSize);
      await assertEveryCall(256, sectorSize, sectors, 2n ** 64n - BigInt(sectors >> 1));
    }
  });

  it('can be aborted', async () => {
    const { key, iv } = caseOf(128, 512, 1, 0n);
    const controller = new AbortController();
    const job = key.encryptAsync(iv, Buffer.alloc(256 * MIB), {
      sectorSize: 16,
      signal: controller.signal,
    });
    setImmediate(() => controller.abort());
    await assert.rejects(job, ABORTED);
  });

  it('refuses part of a sector, a bad size, a short output, another mode and a batch', () => {
    const { key, iv, plaintext } = caseOf(128, 512, 2, 0n);
    const output = filled(1023);
    assert.throws(() => key.encrypt(iv, plaintext.subarray(1), { sectorSize: 512, output }), {
      ...coded('INVALID_LENGTH'),
      message: /whole sectors of 512 bytes/,
    });
    assert.throws(
      () => key.decrypt(iv, plaintext, { sectorSize: 512, output }),
      coded('OUTPUT_TOO_SMALL'),
    );
    assertSameBytes(output, filled(1023));
    for (const sectorSize of [0, 8, 15, 512.5, -512, '512', 512n, NaN, 2 ** 24 + 16, 2 ** 32 + 512])
      assert.throws(() => key.encrypt(iv, plaintext, { sectorSize }), coded('INVALID_ARGUMENT'));
    const ctr = aesni.createKey('aes-128-ctr', filled(16));
    assert.throws(() => ctr.encrypt(iv, plaintext, { sectorSize: 512 }), coded('INVALID_ARGUMENT'));
    const item = { key, iv, data: plaintext, sectorSize: 512 };
    assert.throws(() => aesni.encryptMany([item]), coded('INVALID_ARGUMENT'));
  });
});

describe('info().messages', () => {
  it('counts a padded decryption once', function () {
    if (aesni.info().backend === 'node') this.skip();
    const [key, iv] = [aesni.createKey('aes-128-cbc', filled(16)), filled(16)];
    const ciphertext = key.encrypt(iv, filled(200));
    const before = aesni.info();
    key.decrypt(iv, ciphertext);
    const { messages, bytes } = aesni.info();
    assert.deepEqual([messages - before.messages, bytes - before.bytes], [1, 208]);
  });
});
