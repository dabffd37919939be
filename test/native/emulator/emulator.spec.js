'use strict';
// The vaes512 tier under the real modes, in Bochs.
const assert = require('node:assert/strict');
const { plant, wrongByteInZmmKernel } = require('../support/faults');
const { TIER, modesProgram } = require('../support/programs');
const { assertPassed, assertReported, inEmulator, onProcessor } = require('../support/run');

// Digests agree only if both runs take the same lengths: every one around vaes512's thresholds.
const LENGTHS = [TIER.vaes512, 1];
// Enough to keep the cores equally busy.
const SHARES = Array.from({ length: 7 }, (_, index) => [index, 7]);
const ONLY_ECB_128 = [0, 1000];

describe('the vaes512 tier in the emulator', function () {
  this.timeout(600_000);

  async function runBoth(objects, share) {
    const [emulated, real] = await Promise.all([
      inEmulator(await objects.emulated, [TIER.vaes512, TIER.aesni, ...LENGTHS, ...share]),
      onProcessor(await objects.real, [TIER.aesni, TIER.aesni, ...LENGTHS, ...share]),
    ]);
    assert.equal(real.verdict, 'PASSED', real.report);
    return { emulated, real };
  }

  it('agrees with the aesni tier there, and with the real processor', async function () {
    const program = modesProgram();
    const runs = await Promise.all(
      SHARES.map((share) => runBoth({ emulated: program, real: program }, share)),
    );
    assertPassed(this.test, ...runs.map(({ emulated }) => emulated));
    for (const { emulated, real } of runs) assert.equal(emulated.digest, real.digest);
  });

  it('reports a wrong byte in a zmm kernel', async () => {
    const program = await modesProgram({ changes: wrongByteInZmmKernel() });
    assertReported(
      await inEmulator(program, [TIER.vaes512, TIER.aesni, ...LENGTHS, ...ONLY_ECB_128]),
      /wrong output in ecb-128/,
    );
  });

  it('shows in the digest a fault that both emulated tiers share', async () => {
    const changes = plant('asm/key_schedule.asm', '%assign constant 1', '%assign constant 3');
    const { emulated, real } = await runBoth(
      { emulated: modesProgram({ changes }), real: modesProgram() },
      ONLY_ECB_128,
    );
    assert.equal(emulated.verdict, 'PASSED', emulated.report);
    assert.notEqual(emulated.digest, real.digest);
  });
});
