'use strict';

const assert = require('node:assert/strict');
const {
  DESCRIPTIONS,
  KEY_BITS,
  TIERS,
  ownVariants,
  unscheduled,
  variantFor,
} = require('../../../asm/generator/catalog');
const { Unschedulable } = require('../../../asm/generator/errors');
const { blocksAtOnce, buildKernel } = require('../../../asm/generator/kernel');
const { verify } = require('../../../asm/generator/verify');
const { BLOCK_BYTES, STRIDE_BYTES } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const SCHEDULES_PER_KERNEL = Number(process.env.TEST_SCHEDULES ?? 3);
const MAX_DRAWS = 200 * SCHEDULES_PER_KERNEL;

function randomSchedule({ integer, pick }, rounds) {
  const flag = () => pick([false, true]);
  return {
    unroll: pick([1, 2, 3, 4, 5, 6, 8, 12, 16]),
    batch: integer(1, 8),
    distance: integer(2, 2 * rounds + 4) / 2,
    pipeline: flag(),
    lead: integer(0, 6) / 2,
    lag: integer(0, 6) / 2,
    pinned: integer(0, 32),
    reach: integer(0, 40),
    fold: flag(),
    karatsuba: flag(),
    hashVectors: integer(1, 8),
    hashStart: integer(0, 15) / 10,
    hashSpan: integer(1, 12) / 10,
    hashJoin: integer(0, 4) / 4,
    prefetchIn: pick([0, 512]),
    prefetchOut: pick([0, 512]),
    nonTemporal: flag(),
  };
}

/** False if the generator refuses the schedule. Any other failure throws. */
function buildsAndVerifies(variant) {
  try {
    verify(variant, buildKernel(variant).text, { quick: true });
    return true;
  } catch (cause) {
    if (cause instanceof Unschedulable) return false;
    throw new Error(
      `${variant.symbol} with ${JSON.stringify(variant.schedule)}: ${cause.message}`,
      { cause },
    );
  }
}

describe('a random schedule is refused or gives a faithful kernel', () => {
  for (const description of DESCRIPTIONS) {
    it(description.name, () => {
      const random = createRandom(`schedules of ${description.name}`);
      let accepted = 0;
      for (let draws = 0; accepted < SCHEDULES_PER_KERNEL && draws < MAX_DRAWS; draws++) {
        const variant = variantFor(description, random.pick(TIERS), random.pick(KEY_BITS));
        if (buildsAndVerifies({ ...variant, schedule: randomSchedule(random, variant.rounds) }))
          accepted++;
      }
      assert.equal(accepted, SCHEDULES_PER_KERNEL, 'nearly every schedule was refused');
    });
  }
});

describe('a kernel that rewrites its table', () => {
  const shortRing = {
    name: 'short_ring',
    summary: 'XTS with a ring of 64 tweaks.',
    shape: 'parallel',
    period: 64,
    results: [],
    step(b) {
      b.store(b.aes('enc', [b.input(), b.table()], [b.table()]));
      const tweak = b.op('load', [b.table()]);
      const overflow = b.op('multiplyHalves', [tweak, b.constant('xts_polynomial')], {
        halves: [1, 0],
        round: b.rounds,
      });
      b.store(b.xor(overflow, b.op('shiftUp', [tweak], { immediate: 8 })), b.table());
    },
  };
  const xts = variantFor(
    shortRing,
    TIERS.find(({ name }) => name === 'vaes512'),
    192,
  );
  const overlapped = {
    ...unscheduled(xts.rounds),
    batch: 4,
    distance: 3.26,
    pipeline: true,
    lead: 2.05,
    fold: true,
    pinned: 4,
  };

  it('is refused if an iteration would read tweaks that an unfinished iteration has yet to write', () => {
    assert.throws(
      () => buildKernel({ ...xts, schedule: { ...overlapped, unroll: 16 } }),
      Unschedulable,
    );
  });

  it('is pipelined if the table holds every iteration in flight', () => {
    const variant = { ...xts, schedule: { ...overlapped, distance: 7, unroll: 8 } };
    const { text, stages } = buildKernel(variant);
    assert.equal(stages, 2);
    verify(variant, text);
  });
});

describe("a target's own part, of a name that the verifier has never met", () => {
  const plain = (b) => b.xor(b.input(), b.key(0));
  const whitening = {
    name: 'whitening',
    summary: 'XORs the first round key.',
    shape: 'parallel',
    results: [],
    step: (b) => b.store((b.ownParts.whiten ?? plain)(b)),
  };

  for (const tier of TIERS) {
    function verifyWith(whiten) {
      const target = { ...tier.target, ownParts: { ...tier.target.ownParts, whiten } };
      const variant = variantFor(whitening, { ...tier, target }, 128);
      verify(variant, buildKernel(variant).text, { quick: true });
    }

    it(`is accepted on ${tier.name} only if it agrees with the plain form`, () => {
      verifyWith((b) => b.xor(b.key(0), b.input()));
      assert.throws(
        () => verifyWith((b) => b.xor(b.input(), b.key(1))),
        /differs from its description/,
      );
    });
  }
});

describe('the shipped schedules', () => {
  it('have no iteration longer than the stride that the tests of lengths assume', () => {
    const widest = Math.max(
      ...TIERS.flatMap((tier) => ownVariants(DESCRIPTIONS, tier)).map(blocksAtOnce),
    );
    assert.ok(widest * BLOCK_BYTES <= STRIDE_BYTES, `an iteration of ${widest} blocks`);
  });
});

describe('the verifier', () => {
  // A fixed schedule with no key in a register, so that tuning does not change the text.
  const cbc = variantFor(
    DESCRIPTIONS.find(({ name }) => name === 'cbc_decrypt'),
    TIERS.find(({ name }) => name === 'avx'),
    128,
  );
  const variant = { ...cbc, schedule: { ...unscheduled(cbc.rounds), pinned: 0 } };
  const { text } = buildKernel(variant);

  const STORE = /^ +vmovdqu +\[TARGET\].*\n/m;
  const afterStore = (...lines) => text.replace(STORE, (store) => `${store}${lines.join('\n')}\n`);
  const unreached = (line) => afterStore('jmp .over', line, '.over:');

  function assertRejects(faulty, message) {
    assert.notEqual(faulty, text, 'the fault was not planted');
    assert.throws(() => verify(variant, faulty), message);
  }

  it('accepts the kernel, and harmless additions to it', () => {
    for (const sound of [
      text,
      afterStore('vmovdqu xmm9, [SOURCE]'),
      unreached('vpxor xmm9, xmm0, xmm0'),
    ]) {
      assert.doesNotThrow(() => verify(variant, sound));
    }
  });

  it('rejects a wrong register', () => {
    assertRejects(
      text.replace(/(vaesdec +xmm\d+), xmm\d+/, '$1, PREVIOUS'),
      /differs from its description/,
    );
  });

  it('rejects a register that was never set', () => {
    assertRejects(
      text.replace(/(vaesdec +xmm\d+), xmm\d+/, '$1, xmm9'),
      /xmm9 is read before it is set/,
    );
  });

  it('rejects a wrong round key', () => {
    assertRejects(text.replace('[KEYS + 48]', '[KEYS + 64]'), /differs from its description/);
  });

  it('rejects a store that comes before a load of the same block, in place', () => {
    const [load] = /^ +vmovdqu +\w+, \[SOURCE\].*; previous\n/m.exec(text);
    const loadLast = text.replace(load, '').replace(STORE, (store) => `${store}${load}`);
    assertRejects(loadLast, /differs from its description on \d+ blocks in place/);
  });

  it('rejects a read past the input, even of a value that is never used', () => {
    assertRejects(afterStore('vmovdqu xmm9, [SOURCE + 1]'), /out of bounds/);
  });

  it('rejects a write past the output', () => {
    assertRejects(afterStore('vmovdqu [TARGET + 16], xmm0'), /out of bounds/);
  });

  it('rejects a write to the keys', () => {
    assertRejects(afterStore('vmovdqu [KEYS], xmm0'), /read-only/);
  });

  it('rejects a load of text into a general register', () => {
    assertRejects(afterStore('mov ROW, [SOURCE]'), /holds no public value/);
  });

  const LEAKS = [
    ['vmovq ROW, xmm0', /scalar operand/],
    ['vmovq rax, xmm0', /not an allowed operand/],
    ['vpextrq ROW, xmm0, 0', /scalar operand/],
    ['pmovmskb ROW, xmm0', /scalar operand/],
    ['vpmovmskb eax, xmm0', /not an allowed operand/],
    ['ptest xmm0, xmm0', /ptest/],
    ['vptest xmm0, xmm0', /ptest/],
    ['vmovdqu [rsp - 16], xmm0', /not an allowed operand/],
  ];
  for (const [line, message] of LEAKS) {
    it(`rejects \`${line}\`, even where no run reaches it`, () =>
      assertRejects(unreached(line), message));
  }
});
