'use strict';
// `npm run test:system -- arm [--full] [target...]` runs the project's own tests on the installed
// package, in Node for ARM under qemu, once for each tier. Without --full they are sampled.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { ROOT } = require('../../support/child');
const { ARM_PROCESSORS, GUEST_MEMORY, armNode } = require('../../support/qemu');
const { mochaCommand } = require('../../support/tiers');
const { execute } = require('../platforms/commands');
const { installedProject, newFolder } = require('../platforms/project');
const { runTargets, targetsNamed } = require('../platforms/targets');

const SHARED = path.join(ROOT, '..', 'shared');
const FULL_TIMEOUT_MS = 3_600_000;
const { values, positionals } = parseArgs({
  options: { full: { type: 'boolean' } },
  allowPositionals: true,
});
const unlessFull = (...args) => (values.full ? [] : args);

/** The tests find the package by its own name, so they are copied into the installed one. */
function packageWithTests() {
  const folder = path.join(installedProject(), 'node_modules', 'aesni');
  if (!fs.existsSync(path.join(folder, 'test'))) {
    for (const name of ['test', 'scripts'])
      fs.cpSync(path.join(ROOT, name), path.join(folder, name), { recursive: true });
    fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  }
  return folder;
}

const run = (command, env) =>
  execute(command, packageWithTests(), env, ...(values.full ? [FULL_TIMEOUT_MS] : []));

function mocha(runtime, args, env) {
  const flags = ['--expose-gc', '--no-deprecation'];
  const output = run([...runtime, ...flags, ...mochaCommand(['-R', 'dot', ...args])], env);
  assert.doesNotMatch(output, /\d+ pending|Cannot find any files/);
  return /\d+ passing/.exec(output)[0];
}

/** The tier is forced, so that nothing can pass on the fallback. */
const emulated = (tier, qemuFlags = []) =>
  armNode(newFolder(), [...ARM_PROCESSORS[tier], '-E', `AESNI_BACKEND=${tier}`, ...qemuFlags]);

/** For tests that only watch other processes. */
const withEmulatedChildren = (tier, qemuFlags) => [
  process.execPath,
  '--require',
  emulated(tier, qemuFlags).execPath,
];

/** Patterns for the titles of tests. The tiers get different modes. */
const SAMPLES = {
  threads: { armv8: 'cores (gcm|cbc) ', eor3: 'cores (ctr|xts) ' },
  wiping: { armv8: 'for (gcm|cbc|siv)$|middle of gcm$', eor3: 'for (xts|ocb|gcm-siv)$' },
};

const CHECKS = {
  fixtures(tier) {
    const stored = ['--fgrep', 'earlier releases'];
    const keys = ['test/unit/keys/boxes.test.js', 'test/unit/keys/keyring.test.js'];
    const boxes = mocha([emulated(tier).node], [...keys, ...stored]);
    const files = mocha(withEmulatedChildren(tier), ['test/unit/cli/formats.test.js', ...stored]);
    return `boxes and tokens, ${boxes}; files, ${files}`;
  },

  threads: (tier) =>
    mocha(
      [emulated(tier).node],
      ['test/tiers/threads.spec.js', ...unlessFull('--grep', SAMPLES.threads[tier])],
    ),

  wiping: (tier) =>
    mocha(
      withEmulatedChildren(tier, GUEST_MEMORY.flags),
      ['test/unit/backends/wiping/wiping.test.js', ...unlessFull('--grep', SAMPLES.wiping[tier])],
      { TEST_SEARCHED_ADDRESSES: GUEST_MEMORY.addresses.join('-') },
    ),

  'public-vectors': (tier) =>
    mocha([emulated(tier).node], ['test/system/vectors/*.spec.js'], {
      TEST_VECTORS: path.join(SHARED, 'vectors'),
      TEST_VECTORS_PER_FILE: unlessFull('12')[0],
    }),

  differential(tier) {
    const seed = String(1 + Object.keys(ARM_PROCESSORS).indexOf(tier));
    const args = ['.', '--seed', seed, ...unlessFull('--cases', '500')];
    return run([emulated(tier).node, path.join(SHARED, 'differential.js'), ...args]).trim();
  },

  tiers: (tier) =>
    mocha([emulated(tier).node], ['test/tiers/*.spec.js', '--ignore', '**/threads.spec.js']),
};

const TARGETS = Object.entries(CHECKS).flatMap(([name, check]) =>
  Object.keys(ARM_PROCESSORS).map((tier) => ({ name, run: () => `${tier}: ${check(tier)}` })),
);
// `public-vectors` and `differential` read files from outside the repository, so they must be named.
const USUAL = ['fixtures', 'threads', 'wiping', ...(values.full ? ['tiers'] : [])];

runTargets(targetsNamed(TARGETS, positionals.length > 0 ? positionals : USUAL));
