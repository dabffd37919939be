'use strict';
// The files that the addon is built from. binding.gyp runs this to list them.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { TIERS_BY_ARCH } = require('../lib/core/interface.js');

const ROOT = path.join(__dirname, '..');
const HANDWRITTEN_ASSEMBLY = { x64: 'asm', arm64: 'asm/arm64' };

/** @typedef {keyof typeof TIERS_BY_ARCH} Arch */

/**
 * Paths from the package's root, with forward slashes, sorted.
 * @param {RegExp} pattern
 */
function sourceFiles(pattern) {
  return ['asm', 'src']
    .flatMap((folder) =>
      fs
        .readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
        .map((name) => `${folder}/${name.replaceAll(path.sep, '/')}`),
    )
    .filter((name) => !name.startsWith('asm/generator/') && pattern.test(name))
    .sort();
}

/**
 * One architecture's assembly: the files to assemble, and those that they include.
 * @param {Arch} arch
 */
function assemblyFor(arch) {
  const tiers = TIERS_BY_ARCH[arch].map((tier) => `asm/generated/${tier}`);
  const folders = [HANDWRITTEN_ASSEMBLY[arch], ...tiers];
  return {
    units: sourceFiles(arch === 'x64' ? /\.asm$/ : /\.S$/),
    includes: sourceFiles(/\.inc$/).filter((name) => folders.includes(path.posix.dirname(name))),
  };
}

/** @param {string[]} names paths from the package's root */
function digest(names) {
  const hash = createHash('sha256');
  for (const name of names) hash.update(`${name}\0`).update(fs.readFileSync(path.join(ROOT, name)));
  return hash.digest('hex');
}

/** Every file that a build of the addon reads from this repository. */
const addonSources = () => [...sourceFiles(/\.(cc|h|asm|S|inc|map)$/), 'binding.gyp'];

/** They hold flags and versions, or write part of a binary. */
const BUILD_SCRIPTS = ['darwin', 'export-trie', 'linux', 'windows', 'zig'].map(
  (name) => `scripts/prebuilds/${name}.js`,
);

/** What prebuilds/manifest.json records as `sources`. */
const prebuildSourcesDigest = () => digest([...addonSources(), ...BUILD_SCRIPTS]);

if (require.main === module) {
  const { units, includes } = assemblyFor(/** @type {Arch} */ (process.argv.at(-1)));
  const names = process.argv[2] === '--includes' ? includes : [...units, ...sourceFiles(/\.cc$/)];
  console.log(names.join('\n'));
}

module.exports = { ROOT, addonSources, assemblyFor, digest, prebuildSourcesDigest, sourceFiles };
