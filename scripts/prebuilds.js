'use strict';
// `npm run prebuilds` builds the binaries in prebuilds/ and records what they were built from.
// With --check it fails if the sources or the binaries have changed since.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { ROOT, sourceFiles } = require('./sources.js');
const { requireNasm, run } = require('./tools.js');

const MANIFEST = path.join(ROOT, 'prebuilds', 'manifest.json');
const BINARIES = ['prebuilds/linux-x64/aesni.node'];

/** @param {string[]} names */
function digest(names) {
  const hash = createHash('sha256');
  for (const name of names) hash.update(`${name}\0`).update(fs.readFileSync(path.join(ROOT, name)));
  return hash.digest('hex');
}

function manifest() {
  const sources = digest(sourceFiles(/\.(cc|h|asm|inc|gyp|map)$/));
  const binaries = Object.fromEntries(BINARIES.map((name) => [name, digest([name])]));
  return `${JSON.stringify({ sources, binaries }, null, 2)}\n`;
}

if (parseArgs({ options: { check: { type: 'boolean' } } }).values.check) {
  if (fs.readFileSync(MANIFEST, 'utf8') !== manifest()) {
    console.error('The prebuilds are stale. Run: npm run prebuilds');
    process.exit(1);
  }
  console.log('The prebuilds match the sources.');
} else {
  requireNasm();
  const prebuildify = require.resolve('prebuildify/bin.js');
  run(process.execPath, [prebuildify, '--napi', '--strip', '--name', 'aesni', '--cwd', 'src', '--out', ROOT], { cwd: ROOT });
  fs.writeFileSync(MANIFEST, manifest());
}
