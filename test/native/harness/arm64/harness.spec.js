'use strict';
// Every ARM routine, and the faults that the harness must notice.
const { ARM_PROCESSORS } = require('../../../support/qemu');
const { plant, plantInArmKernel } = require('../../support/faults');
const { armHarnessProgram, harnessArguments } = require('../../support/programs');
const { assertPassed, assertReported, onArm } = require('../../support/run');

// Neoverse N1 has no second tier, so there each layout is only compared with the first.
async function runHarness(tier, changes) {
  const args = harnessArguments(tier, { reference: 'armv8' });
  return onArm(await armHarnessProgram(changes), args, ARM_PROCESSORS[tier]);
}

const endOf = (pointer) => `add x15, ${pointer}, COUNT, lsl #4`;
const KEY = 'ldr q0, [KEYS]';

const KERNEL_FAULTS = {
  'a read past the end': [{ first: [endOf('SOURCE'), 'ldrb wzr, [x15]'] }, 'a memory fault'],
  'a read before the start': [{ first: ['ldurb wzr, [SOURCE, #-1]'] }, 'a memory fault'],
  'a read past the round keys': [{ first: ['ldrb wzr, [KEYS, #176]'] }, 'a memory fault'],
  'a write past a misaligned end': [
    { first: [endOf('TARGET'), 'tbz x15, #0, 1f', 'strb wzr, [x15]', '1:'] },
    'a write outside a buffer',
  ],
  'a write to the keys': [{ last: ['str xzr, [KEYS]'] }, 'a write to an input'],
  'a clobbered x18': [{ last: ['mov x18, #0'] }, 'a clobbered general register'],
  'a clobbered x19': [{ last: ['mov x19, #0'] }, 'a clobbered general register'],
  'a clobbered x29': [{ last: ['mov x29, #0'] }, 'a clobbered general register'],
  'a clobbered d8': [{ beforeReturn: ['movi d8, #0'] }, 'a clobbered vector register'],
  'a clobbered d15': [{ beforeReturn: ['movi d15, #0'] }, 'a clobbered vector register'],
  'a moved sp': [{ beforeReturn: ['sub sp, sp, #16'] }, 'a moved stack pointer'],
  "a write to the caller's frame": [
    { beforeReturn: ['str x19, [sp]'] },
    "a write to the caller's frame",
  ],
  'a key left in v31': [{ beforeReturn: ['ldr q31, [KEYS]'] }, 'data left in a vector register'],
  'a key left in the high half of v8': [
    { beforeReturn: ['ld1 {v8.d}[1], [KEYS]'] },
    'data left in a vector register',
  ],
  'a word of a key left in w15': [{ last: ['ldr w15, [KEYS]'] }, 'data left in a general register'],
  'a key left on the stack': [{ first: [KEY, 'stur q0, [sp, #-64]'] }, 'data left on the stack'],
};

describe('the kernel harness on ARM', () => {
  for (const tier of Object.keys(ARM_PROCESSORS)) {
    it(`passes ${tier}`, async function () {
      const outcome = await runHarness(tier);
      // A real processor may lack the instruction. qemu's must not.
      if (tier === 'eor3' && process.arch === 'arm64' && outcome.verdict === 'UNAVAILABLE')
        this.skip();
      assertPassed(this.test, outcome);
    });
  }

  describe('reports', () => {
    for (const [title, [instructions, report]] of Object.entries(KERNEL_FAULTS)) {
      it(title, async () => {
        const outcome = await runHarness('armv8', plantInArmKernel('armv8', instructions));
        assertReported(outcome, new RegExp(`${report} in ecb_encrypt, 128-bit key`));
      });
    }

    it('a wrong round key', async () => {
      const changes = plant('asm/arm64/key_schedule.S', '0x1b', '0x1d');
      assertReported(await runHarness('armv8', changes), /wrong round keys/);
    });

    for (const [title, line, report] of [
      ['part of the stack', /^ +stp .*#96\]\n/m, /the wrong part of the stack wiped/],
      ['the high halves of v8 to v15', /^ +fmov .*\n/m, /a vector register not wiped/],
      ['the general registers', /^ +mov +x\\n, #0\n/m, /a general register not wiped/],
    ]) {
      it(`a scrubber that leaves ${title}`, async () => {
        assertReported(await runHarness('armv8', plant('asm/arm64/scrub.S', line, '')), report);
      });
    }

    it('a scrubber that writes x18', async () => {
      const changes = plant('asm/arm64/scrub.S', '16, 17\n', '16, 17, 18\n');
      assertReported(await runHarness('armv8', changes), /a clobbered general register/);
    });

    it('a missing step of a round in eor3', async function () {
      const changes = plant('asm/generated/eor3/ecb.inc', /^ +aesmc .*\n/m, '');
      const outcome = await runHarness('eor3', changes);
      if (process.arch === 'arm64' && outcome.verdict === 'UNAVAILABLE') this.skip();
      assertReported(outcome, /wrong output in ecb_encrypt/);
    });
  });
});
