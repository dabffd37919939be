'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { inTemporaryFolder } = require('../support/build');
const { plant } = require('../support/faults');
const { execute } = require('../../support/tasks');
const { fuzzer } = require('../support/clang-programs');
const { fuzzArguments } = require('./fuzz');

// A title, the report, and the arguments of `plant`.
const FAULTS = [
  [
    'a block lost in place after a partial one',
    /check failed/,
    'src/modes/block_cipher.cc',
    'if (in.data == out)',
    'if (in.data == out && pending_bytes_ != 7)',
  ],
  [
    'a memory fault that needs calls out of order',
    /AddressSanitizer|runtime error/,
    'src/modes/gcm.cc',
    'if (text_bytes_ > 0) return aad.size == 0 ? kOk : kBadArgument;',
    'if (text_bytes_ > 0) return aad.size == 0 ? kOk : aad.data[aad.size];',
  ],
  [
    'a lane that keeps the key of the last',
    /check failed/,
    'src/parallel/batch.cc',
    '    LoadKeys(index);\n',
    '',
  ],
];

/** Each commit tries other inputs. FUZZ_SEED repeats a run. */
function commitSeed() {
  if (process.env.FUZZ_SEED) return Number(process.env.FUZZ_SEED);
  const { stdout } = spawnSync('git', ['rev-parse', 'HEAD'], { cwd: __dirname, encoding: 'utf8' });
  // To libFuzzer, 0 means a random seed.
  return parseInt(stdout?.slice(0, 7), 16) || 1;
}

const SEED = commitSeed();

async function fuzz(seconds, seed, changes) {
  const program = await fuzzer(changes);
  return inTemporaryFolder((folder) => execute(program, fuzzArguments(folder, { seconds, seed })));
}

describe('the fuzzer', () => {
  // All start together, to keep every core busy.
  const runs = new Map();
  before(async () => {
    await fuzzer();
    runs.set('sound', fuzz(20, SEED));
    // A fixed seed, since another might not find a fault in time.
    for (const [fault, , ...change] of FAULTS) runs.set(fault, fuzz(120, 1, plant(...change)));
    await Promise.all(runs.values());
  });

  it(`finds nothing in 20 seconds, with FUZZ_SEED=${SEED}`, async () => {
    const { failed, stderr } = await runs.get('sound');
    assert.ok(!failed, stderr.replace(/^#\d+\s+(NEW|REDUCE).*\n/gm, ''));
    assert.ok(Number(/number_of_executed_units: (\d+)/.exec(stderr)[1]) > 2000, stderr);
  });

  for (const [fault, report] of FAULTS) {
    it(`finds ${fault}`, async () => {
      const { failed, stderr } = await runs.get(fault);
      assert.match(stderr, report);
      assert.ok(failed);
    });
  }
});
