'use strict';
// `npm run prebuilds` builds the binaries in prebuilds/ and records what they were built from.
// With --check it fails if the sources or the binaries have changed since.
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { staleRevisionFiles, writeRevision } = require('./revision.js');
const { ROOT, digest, prebuildSourcesDigest } = require('./sources.js');
const { LLVM_OBJDUMP, fail, requireNasm, requireTool } = require('./tools.js');

const MANIFEST = path.join(ROOT, 'prebuilds', 'manifest.json');
const PLATFORMS = [
  ...require('./prebuilds/linux.js'),
  require('./prebuilds/windows.js'),
  require('./prebuilds/darwin.js'),
];

function manifest() {
  const sources = prebuildSourcesDigest();
  const binaries = Object.fromEntries(PLATFORMS.map(({ BINARY }) => [BINARY, digest([BINARY])]));
  return `${JSON.stringify({ sources, binaries }, null, 2)}\n`;
}

async function buildAll() {
  requireNasm();
  requireTool(
    'aarch64-linux-gnu-g++',
    ['--version'],
    'Install the package "g++-aarch64-linux-gnu".',
  );
  writeRevision();
  for (const { BINARY, build, check } of PLATFORMS) {
    console.log(`Building ${BINARY}`);
    await build();
    check();
  }
  fs.writeFileSync(MANIFEST, manifest());
  console.log('Run them before they ship: npm run test:system -- platforms');
}

if (process.platform !== 'linux' || process.arch !== 'x64')
  fail('The prebuilds are built and checked on Linux x86-64.');
requireTool('objdump', ['--version'], 'Install the package "binutils".');
requireTool(LLVM_OBJDUMP, ['--version'], 'Install the package "llvm-19".');

if (parseArgs({ options: { check: { type: 'boolean' } } }).values.check) {
  if (staleRevisionFiles().length > 0 || fs.readFileSync(MANIFEST, 'utf8') !== manifest())
    fail('The prebuilds are stale. Run: npm run prebuilds');
  for (const { check } of PLATFORMS) check();
  console.log('The prebuilds match the sources.');
} else {
  buildAll();
}
