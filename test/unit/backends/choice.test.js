'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { Worker } = require('node:worker_threads');
const aesni = require('aesni');
const { TIERS, TIERS_BY_ARCH } = require('../../../lib/core/interface');
const { binaryInUse } = require('../../support/binary');
const { ROOT, evaluateInChild } = require('../../support/child');
const { sampleMessage } = require('../../support/messages');
const { cipherOf } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');
const { availableTiers, loadWithBackend } = require('../../support/tiers');

const OWN_TIERS = TIERS_BY_ARCH[process.arch] ?? [];
const BASE_FLAGS = ['aes', 'pclmulqdq', 'sse4_1'];
const VAES_FLAGS = [...BASE_FLAGS, 'avx2', 'vaes', 'vpclmulqdq'];
const TIER_FLAGS = {
  aesni: BASE_FLAGS,
  avx: [...BASE_FLAGS, 'avx'],
  vaes256: VAES_FLAGS,
  vaes512: [...VAES_FLAGS, 'avx512f', 'avx512bw', 'avx512vl'],
  armv8: ['aes', 'pmull'],
  eor3: ['aes', 'pmull', 'sha3'],
};

describe('info()', () => {
  it('gives the backend, the threads and the reason', () => {
    const info = aesni.info();
    assert.deepEqual(Object.keys(info).sort(), [
      'backend',
      'bytes',
      'messages',
      'reason',
      'registered',
      'threads',
    ]);
    assert.ok([...TIERS, 'node'].includes(info.backend), info.backend);
    assert.ok(Number.isInteger(info.threads) && info.threads >= 1, `threads is ${info.threads}`);
  });

  it('counts the input of every kind of call, within one long message too', async () => {
    const [secret, iv] = [Buffer.alloc(32), Buffer.alloc(16)];
    const cipher = aesni.createCipheriv('aes-256-ctr', secret, iv);
    const key = aesni.createKey('aes-256-gcm', secret);
    const data = Buffer.alloc(1 << 20);
    for (const [call, bytes] of [
      [() => cipher.update(data.subarray(0, 5)), 5],
      [() => cipher.update('abc'), 3],
      [() => cipher.updateAsync(data), data.length],
      [() => key.encrypt(iv, data, { aad: iv }), data.length],
      [() => key.encryptAsync(iv, data), data.length],
      [() => key.sealText('four'), 4],
      [() => aesni.encryptMany(Array(9).fill({ key, iv, data: secret })), 9 * 32],
    ]) {
      const before = aesni.info().bytes;
      await call();
      assert.equal(
        aesni.info().bytes - before,
        aesni.info().backend === 'node' ? 0 : bytes,
        `${call}`,
      );
    }
  });

  it('is not affected by changes to an earlier result', () => {
    const before = { ...aesni.info() };
    Reflect.set(aesni.info(), 'backend', 'changed');
    assert.deepEqual(aesni.info(), before);
  });
});

describe('AESNI_BACKEND', () => {
  it('defaults to the fastest tier', () => {
    assert.equal(loadWithBackend(undefined).info?.backend, availableTiers().at(-1) ?? 'node');
  });

  describe('with an addon that refuses some tiers', () => {
    function load(arch, binary, refused, obstacle) {
      const { dlopen } = process;
      Object.defineProperty(process, 'arch', { value: arch });
      process.env.AESNI_ADDON = binary;
      const warnings = [];
      process.emitWarning = (warning) => warnings.push(`${warning}`);
      process.dlopen = (holder, file) => {
        dlopen(holder, file);
        const selectTier = (tier) => (refused.includes(tier) ? obstacle : undefined);
        holder.exports = { ...holder.exports, revision: holder.exports.revision, selectTier };
      };
      const { backend, reason } = require('aesni').info();
      return { backend, reason, warnings };
    }
    function choose(arch, refused, obstacle = 'broken') {
      const numbers = refused.map((tier) => TIERS.indexOf(tier));
      const args = [arch, path.join(ROOT, binaryInUse()), numbers, obstacle];
      return evaluateInChild(load, { args });
    }
    before(function () {
      if (!binaryInUse()) this.skip();
    });

    for (const [arch, tiers] of Object.entries(TIERS_BY_ARCH)) {
      it(`takes the best of the rest on ${arch}, and none of another architecture`, () => {
        const choices = ['node', ...tiers];
        assert.deepEqual(
          choices.map((_, usable) => choose(arch, tiers.slice(usable)).backend),
          choices,
        );
      });
    }

    it('falls back in silence on an ARM processor without AES', () => {
      const reason = 'the processor lacks the AES or PMULL instructions';
      const choice = choose('arm64', TIERS_BY_ARCH.arm64, reason);
      assert.deepEqual(choice, { backend: 'node', reason, warnings: [] });
    });

    it('falls back with a warning if every ARM tier fails its self-test', () => {
      const reason = 'it gave wrong answers in its self-test';
      const { warnings, ...choice } = choose('arm64', TIERS_BY_ARCH.arm64, null);
      assert.deepEqual(choice, { backend: 'node', reason });
      assert.match(warnings.join(), /self-test/);
    });
  });

  for (const tier of TIERS.filter((name) => !OWN_TIERS.includes(name))) {
    it(`=${tier} stops the load, as a tier of another architecture`, function () {
      if (!binaryInUse()) this.skip();
      const { error } = loadWithBackend(tier);
      assert.equal(error?.code, 'ERR_AESNI_BACKEND_UNAVAILABLE');
      assert.match(error.message, /is for (ARM|x86-64) processors, and this one is (x86-64|ARM)$/);
    });
  }

  it('stops the load, naming itself, when its value is unknown', () => {
    const { error } = loadWithBackend('vaes1024');
    assert.equal(error?.code, 'ERR_AESNI_INVALID_ARGUMENT');
    assert.match(error.message, /AESNI_BACKEND/);
  });

  for (const tier of OWN_TIERS) {
    // The tests of a tier are skipped when it does not load, so faulty detection would otherwise go
    // unnoticed.
    it(`=${tier} loads according to the flags in /proc/cpuinfo`, function () {
      if (process.platform !== 'linux') this.skip();
      const line = process.arch === 'x64' ? /^flags\s*:(.*)$/m : /^Features\s*:(.*)$/m;
      const flags = line.exec(fs.readFileSync('/proc/cpuinfo', 'utf8'))?.[1].split(' ');
      // qemu shows an ARM program the file of its x86 host.
      if (!flags && process.arch === 'arm64') this.skip();
      const supported = TIER_FLAGS[tier].every((flag) => flags.includes(flag));
      const { info, error } = loadWithBackend(tier);
      assert.equal(info?.backend ?? error.code, supported ? tier : 'ERR_AESNI_BACKEND_UNAVAILABLE');
    });
  }
});

describe('worker threads', () => {
  function encryptRepeatedly() {
    const {
      parentPort,
      workerData: { entry, key, iv, plaintext },
    } = require('node:worker_threads');
    const tags = new Set();
    for (let count = 0; count < 5000; count++) {
      const cipher = require(entry).createCipheriv('aes-256-gcm', key, iv);
      cipher.update(plaintext);
      cipher.final();
      tags.add(cipher.getAuthTag().toString('hex'));
    }
    parentPort.postMessage([...tags]);
  }

  it('load the package and encrypt at the same time', async () => {
    await Promise.all(
      [40, 50, 300].map(async (length) => {
        const message = sampleMessage(cipherOf('gcm'), length);
        const workerData = { ...message, entry: require.resolve('aesni') };
        const [tags] = await once(
          new Worker(`(${encryptRepeatedly})()`, { eval: true, workerData }),
          'message',
        );
        assert.deepEqual(tags, [referenceEncrypt(message).tag.toString('hex')]);
      }),
    );
  });
});
