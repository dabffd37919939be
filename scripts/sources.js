'use strict';
// The files that the addon is built from. binding.gyp runs this to list them.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '..');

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

/** @param {string[]} names paths from the package's root */
function digest(names) {
  const hash = createHash('sha256');
  for (const name of names) hash.update(`${name}\0`).update(fs.readFileSync(path.join(ROOT, name)));
  return hash.digest('hex');
}

/** Every file that a build of the addon reads from this repository. */
const addonSources = () => [...sourceFiles(/\.(cc|h|asm|inc|map)$/), 'binding.gyp'];

/** What prebuilds/manifest.json records as `sources`. The two scripts hold flags and versions. */
const prebuildSourcesDigest = () =>
  digest([...addonSources(), 'scripts/prebuilds/linux.js', 'scripts/prebuilds/windows.js']);

if (require.main === module) {
  const names = sourceFiles(process.argv[2] === '--includes' ? /\.inc$/ : /\.(cc|asm)$/);
  console.log(names.join('\n'));
}

module.exports = { ROOT, addonSources, digest, prebuildSourcesDigest, sourceFiles };
