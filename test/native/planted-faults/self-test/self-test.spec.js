'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { plant } = require('../../support/faults');
const { outputOf } = require('../../../support/tasks');
const {
  selfTestProbe,
  withPlantedPackage,
  withoutSelfTest,
} = require('../../support/clang-programs');
const { whyBinaryIsStale } = require('../../../support/binary');
const { ROOT } = require('../../../support/child');
const { availableTiers, loadWithBackend } = require('../../../support/tiers');
const { digest } = require('./report');

const RIGHT_DIGEST = digest(crypto);
const WRONG_ANSWERS = 'it gave wrong answers in its self-test';

async function report(cwd, { cpu, backend } = {}) {
  const [command, ...args] = [
    ...(cpu ? ['qemu-x86_64', '-cpu', cpu] : []),
    process.execPath,
    require.resolve('./report'),
  ];
  return JSON.parse(
    await outputOf(command, args, { cwd, env: { ...process.env, AESNI_BACKEND: backend } }),
  );
}

describe('under qemu', () => {
  before(() => assert.equal(whyBinaryIsStale(), undefined));

  // qemu 7.2 computes 256-bit vaesenc wrongly, and has no VPCLMULQDQ.
  const CASES = [
    [
      'max',
      'avx',
      /not vaes256: (the processor lacks VAES, VPCLMULQDQ or AVX2|it gave wrong answers)/,
    ],
    ['Westmere', 'aesni', /not avx: the processor lacks AVX/],
    ['Nehalem', 'node', /the processor lacks AES-NI/],
  ];
  for (const [cpu, backend, reason] of CASES) {
    it(`-cpu ${cpu} gives the backend ${backend}, the reason, and right answers`, async () => {
      const actual = await report(ROOT, { cpu });
      assert.deepEqual([actual.backend, actual.digest], [backend, RIGHT_DIGEST]);
      assert.match(actual.reason, reason);
    });
  }

  it('the self-test alone rejects the wrong vaesenc of -cpu max', async function () {
    const verdicts = JSON.parse(
      await outputOf('qemu-x86_64', ['-cpu', 'max', await selfTestProbe()]),
    );
    if (verdicts.wideAesIsRight) this.skip();
    assert.deepEqual(verdicts, { wideAesIsRight: 0, avxPasses: 1, vaes256Passes: 0 });
  });
});

describe('with a wrong instruction in the main loop of the best tier', () => {
  const best = loadWithBackend(undefined).info.backend;
  const tiers = availableTiers();
  const next = tiers[tiers.indexOf(best) - 1] ?? 'node';
  const wrongKernel = () =>
    plant(`asm/generated/${best}/ctr.inc`, /(^\.loop:[^]*?aesenc)last/m, '$1');
  const planted = (options) =>
    withPlantedPackage(wrongKernel(), (folder) => report(folder, options));

  it('the package takes the next, says why, and gives right answers', async () => {
    const actual = await planted();
    assert.deepEqual([actual.backend, actual.digest], [next, RIGHT_DIGEST]);
    assert.ok(
      actual.reason.includes(next === 'node' ? WRONG_ANSWERS : `not ${best}: ${WRONG_ANSWERS}`),
      actual.reason,
    );
  });

  it('forcing that tier throws, with the cause and the cure', async () => {
    const { code, message } = await planted({ backend: best });
    assert.equal(code, 'ERR_AESNI_BACKEND_UNAVAILABLE');
    const start = `AESNI_BACKEND=${best} is unavailable: ${WRONG_ANSWERS}. Install the package again`;
    assert.ok(message.startsWith(start), message);
  });

  it('the answers are wrong if there is no self-test', async () => {
    const actual = await withPlantedPackage({ ...wrongKernel(), ...withoutSelfTest() }, report);
    assert.equal(actual.backend, best);
    assert.notEqual(actual.digest, RIGHT_DIGEST);
  });
});

describe('with a fault that every tier shares', () => {
  it('the package falls back to node:crypto, and says why', async () => {
    const actual = await withPlantedPackage(
      plant('src/modes/ofb.cc', 'kernels().ofb,', 'kernels().cfb_encrypt,'),
      report,
    );
    assert.deepEqual([actual.backend, actual.digest], ['node', RIGHT_DIGEST]);
    assert.ok(actual.reason.includes(WRONG_ANSWERS), actual.reason);
  });
});
