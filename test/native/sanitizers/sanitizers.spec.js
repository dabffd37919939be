'use strict';

const assert = require('node:assert/strict');
const { plant } = require('../support/faults');
const { execute } = require('../../support/tasks');
const { underAddressSanitizer, underThreadSanitizer } = require('../support/clang-programs');

const SINGLE_THREADED = ['lengths', 'gcm', 'stealing', 'sectors', 'room', 'batches'];
const THREADED = ['splitting', 'sharing', 'cancellation', 'withdrawal'];

const OVER_READ = /AddressSanitizer: (heap-buffer-overflow|unknown-crash)[^]*READ of size/;
const OVER_WRITE = /AddressSanitizer: (heap-buffer-overflow|unknown-crash)[^]*WRITE of size/;
const RACE = /ThreadSanitizer: data race/;

// A title, the scenario that must fail, its report, and the arguments of `plant`.
const ADDRESS_FAULTS = [
  [
    'XTS reading past the end at one residue',
    'stealing',
    OVER_READ,
    'src/modes/xts.cc',
    'Block::LoadPartial({in + kBlockBytes, stolen})',
    'stolen == 15 ? Block::Load(in + kBlockBytes).Truncate(15) : $&',
  ],
  [
    'GCM reading a whole block of a short tag',
    'gcm',
    OVER_READ,
    'src/modes/gcm.cc',
    'Block::LoadPartial({expected, tag_bytes})',
    'Block::Load(expected)',
  ],
  [
    'a piece that starts at the wrong sector',
    'splitting',
    /check failed/,
    'src/modes/xts.cc',
    'number_.Add128(skipped)',
    'Block(number_.low() + skipped, number_.high())',
  ],
  [
    'a kernel that is given one block too many',
    'lengths',
    OVER_WRITE,
    'src/modes/ecb.cc',
    '&key_.encrypt, nullptr, in, out, blocks',
    '$& + 1',
  ],
  [
    'a lane that runs past its message',
    'batches',
    /AddressSanitizer/,
    'src/parallel/batch.cc',
    'nullptr, nullptr, blocks',
    // In a mode with padding or a tag, the extra block may fit, and then shows as a wrong result.
    '$& + (lanes_[0].item->message.key->mode == Mode::kOfb)',
  ],
  [
    'too little room for a key wrap with a tag length',
    'room',
    OVER_WRITE,
    'src/modes/message.cc',
    'std::max(needed, ',
    '(',
  ],
  [
    'a signed overflow',
    'room',
    /runtime error: signed integer overflow/,
    'src/modes/cfb_short.cc',
    'uint64_t{0x0101010101010101}',
    '0x0101010101010101',
  ],
  [
    'pieces joined with a wrong hash',
    'splitting',
    /check failed/,
    'src/modes/gcm.cc',
    'SkipBlocks(key_, state_.hash, blocks)',
    'SkipBlocks(key_, state_.hash, blocks - 1)',
  ],
];

const THREAD_FAULTS = [
  [
    'a withdrawal without the lock',
    'withdrawal',
    RACE,
    'src/parallel/pool.cc',
    /(size_t Pool::Withdraw.*\n).*\n/,
    '$1',
  ],
  [
    'helpers whose work is not published',
    'splitting',
    RACE,
    'src/parallel/splitter.cc',
    'std::memory_order_release',
    'std::memory_order_relaxed',
  ],
  [
    'a shared key that is completed late',
    'sharing',
    RACE,
    'src/modes/gcm.cc',
    'Gcm cipher(key, {});',
    '$& key.known_powers = 16; ComputePowers(key, kMaxPowers);',
  ],
  [
    'a cancellation that is ignored',
    'cancellation',
    /check failed/,
    'src/parallel/splitter.cc',
    'cancelled_ == nullptr',
    'true',
  ],
];

const runScenario = async (program, scenario) =>
  execute(await program, [scenario], { env: { ...process.env, TSAN_OPTIONS: 'halt_on_error=1' } });

function describeSanitizer(title, buildProgram, scenarios, faults) {
  describe(title, () => {
    // All start together, to keep every core busy.
    const runs = new Map();
    before(async () => {
      const program = await buildProgram();
      for (const scenario of scenarios) runs.set(scenario, runScenario(program, scenario));
      for (const [fault, scenario, , ...change] of faults)
        runs.set(fault, runScenario(buildProgram(plant(...change)), scenario));
      await Promise.all(runs.values());
    });

    for (const scenario of scenarios) {
      it(`pass the scenario '${scenario}'`, async () => {
        assert.deepEqual(await runs.get(scenario), {
          failed: false,
          stdout: 'passed\n',
          stderr: '',
        });
      });
    }

    for (const [fault, , report] of faults) {
      it(`fail with ${fault}`, async () => {
        const { failed, stderr } = await runs.get(fault);
        assert.match(stderr, report);
        assert.ok(failed);
      });
    }
  });
}

describeSanitizer(
  'the modes under ASan and UBSan',
  underAddressSanitizer,
  [...SINGLE_THREADED, ...THREADED],
  ADDRESS_FAULTS,
);
describeSanitizer('the modes under TSan', underThreadSanitizer, THREADED, THREAD_FAULTS);
