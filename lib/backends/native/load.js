'use strict';
// Finds the addon: a local build if there is one, else the prebuild for this platform.
const fs = require('node:fs');
const path = require('node:path');

/**
 * Arguments that are not in the mailbox. The result is left there.
 * @typedef {(input?: unknown, output?: unknown, aad?: unknown) => void} Operation
 */
/**
 * @typedef {{ mailbox: ArrayBuffer, cpuVendor: string, cpuSignature: number, selectTier(tier:
 *   number): string | undefined } & Record<'openCipher' | 'addAad' | 'update' | 'final' | 'close' |
 *   'watch' | 'collect' | 'openKey' | 'crypt' | 'cryptBox' | 'cryptOnce' | 'cryptMany' | 'listen' |
 *   'startJob' | 'cancelJob', Operation>} Addon
 */

/** Nothing in a bundle, where the folders above this code are a stranger's. */
function ownFolder() {
  const root = path.resolve(__dirname, '..', '..', '..');
  if (__filename !== path.join(root, 'lib', 'backends', 'native', 'load.js')) return undefined;
  const manifest = path.join(root, 'package.json');
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).name === 'aesni'
    ? root
    : undefined;
}

/** @returns {{ addon: Addon, problem?: undefined } | { addon?: undefined, problem: string }} */
function loadAddon() {
  const platform = `${process.platform}-${process.arch}`;
  try {
    const root = ownFolder();
    if (!root)
      return { problem: `no binary for ${platform} was looked for: the package has been bundled` };
    const file = ['build/Release', `prebuilds/${platform}`]
      .map((folder) => path.join(root, folder, 'aesni.node'))
      .find((candidate) => fs.existsSync(candidate));
    if (!file) return { problem: `no binary for ${platform} was found` };
    // Not `require`: the addon must stay out of the module cache, and out of bundlers' sight.
    const holder = { exports: /** @type {Addon} */ ({}) };
    process.dlopen(holder, path.toNamespacedPath(file));
    return { addon: holder.exports };
  } catch (error) {
    return {
      problem: `the binary for ${platform} did not load: ${/** @type {Error} */ (error).message}`,
    };
  }
}

module.exports = { loadAddon };
