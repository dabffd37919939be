'use strict';

// Plants each fault of tiers/faults.spec.js in a copy of the addon, and expects that spec to
// fail.

const assert = require('node:assert/strict');
const { plant } = require('../support/faults');
const { execute } = require('../../support/tasks');
const { withPlantedPackage, withoutSelfTest } = require('../support/clang-programs');

// The suite that must fail, and the arguments of `plant`.
const FAULTS = [
  ['trailing bytes', 'src/modes/ocb.cc', '(pending_ ^ key_.Encrypt(offset_))', 'pending_'],
  [
    'stealing',
    'src/modes/xts.cc',
    'Block::LoadPartial({in + kBlockBytes, stolen})',
    'Block::LoadPartial({in + kBlockBytes, stolen == 4 ? 5 : stolen})',
  ],
  ['the counter', 'src/modes/gcm_steps.h', 'counter.Add32(skipped)', 'counter.Add128(skipped)'],
  [
    'empty AAD components',
    'src/modes/siv.cc',
    'components_++;',
    'if (aad.size == 0) return kOk; $&',
  ],
  ['a bad tag', 'src/modes/message.cc', 'if (result < 0) EraseOutput(*message_);', ''],
  ['a bad tag gcm', 'src/modes/gcm.cc', 'EraseOutput(message);', ''],
  ['the number of a sector', 'src/modes/xts.cc', 'number_.Add128(i)', 'number_.Add32(i)'],
  [
    'decryption in place',
    'src/modes/gcm.cc',
    'state.decrypt ? before : after',
    'state.decrypt ? Block::LoadPartial(rest) : after',
  ],
];

async function failingTests(changes, suite = '') {
  const args = [
    require.resolve('mocha/bin/mocha.js'),
    '--no-config',
    '--timeout',
    '0',
    '--reporter',
    'json',
    '--grep',
    `^${suite}`,
    'test/tiers/faults.spec.js',
  ];
  // The self-test would refuse some of these addons before the spec could.
  const { stdout, stderr } = await withPlantedPackage({ ...withoutSelfTest(), ...changes }, (cwd) =>
    execute(process.execPath, args, { cwd, env: { ...process.env, AESNI_BACKEND: 'native' } }),
  );
  assert.ok(stdout, stderr);
  const { tests, failures } = JSON.parse(stdout);
  assert.ok(tests.length > 0);
  return failures.map(({ fullTitle }) => fullTitle);
}

describe('tiers/faults.spec.js', () => {
  // All start together, to keep every core busy.
  const runs = new Map();
  before(async () => {
    runs.set('sound', failingTests({}));
    for (const [suite, ...change] of FAULTS) runs.set(suite, failingTests(plant(...change), suite));
    await Promise.all(runs.values());
  });

  it('passes on a copy with no fault', async () => {
    assert.deepEqual(await runs.get('sound'), []);
  });

  for (const [suite] of FAULTS) {
    it(`fails in '${suite}' with that fault`, async () => {
      assert.notDeepEqual(await runs.get(suite), []);
    });
  }
});
