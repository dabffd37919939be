'use strict';
// The bytes of the binary for Apple silicon, in Linux's Node under qemu.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ARM_COMPILER, ARM_PROCESSORS, armNode } = require('../../../support/qemu');
const { execute } = require('../commands');
const { conform, installedProject, newFolder, once } = require('../project');
const { planOf } = require('./plan');

const BINARY = 'node_modules/aesni/prebuilds/darwin-arm64/aesni.node';
const APPLE_PAGES = ['-p', '16384'];

const loader = once(() => {
  const folder = newFolder();
  // Never unloaded, since the addon's threads call into it.
  const flags = ['-std=c++17', '-shared', '-fPIC', '-Wl,-z,nodelete'];
  execute([ARM_COMPILER, ...flags, path.join(__dirname, 'loader.cc'), '-o', 'loader.node'], folder);
  return path.join(folder, 'loader.node');
});

/** The command and the environment of a Node that loads `file` as a Mac's would. */
function asMac(tier, file) {
  const folder = newFolder();
  const { node } = armNode(folder, [...ARM_PROCESSORS[tier], ...APPLE_PAGES]);
  const env = {
    AESNI_BACKEND: 'native',
    MACHO_FILE: file,
    MACHO_LOADER: loader(),
    MACHO_PLAN: path.join(folder, 'plan'),
  };
  fs.writeFileSync(env.MACHO_PLAN, planOf(file));
  return { runtime: [node, '--require', path.join(__dirname, 'as-macos.js')], env };
}

const installedBinary = () => fs.realpathSync(path.join(installedProject(), BINARY));

const conformOn = (tier, reason) =>
  conform({
    ...asMac(tier, installedBinary()),
    workers: 1,
    backend: new RegExp(`^${tier}$`),
    reason,
    output: /^(started a thread\n)+$/,
  });

/** glibc has `strdup`, so a loader that looked there would take it. */
function withUnknownImport() {
  const file = path.join(newFolder(), 'aesni.node');
  const bytes = fs.readFileSync(installedBinary(), 'latin1');
  fs.writeFileSync(file, bytes.replaceAll('_malloc\0', '_strdup\0'), 'latin1');
  const { runtime, env } = asMac('armv8', file);
  assert.throws(
    () => execute([...runtime, 'probe.js'], installedProject(), { ...env, AESNI_ADDON: file }),
    /exit 1\nMach-O loader: unknown import _strdup/,
  );
  return 'refuses an import that it does not know';
}

const APPLE = [
  { name: 'apple', quick: true, run: () => conformOn('armv8', /not eor3: .* lacks .*SHA3/) },
  { name: 'apple-eor3', quick: true, run: () => conformOn('eor3', /available$/) },
  { name: 'apple-loader', quick: true, run: withUnknownImport },
];

module.exports = { APPLE };
