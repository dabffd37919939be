'use strict';
// Finds the addon: the file that AESNI_ADDON names, else a local build, else the prebuild for this
// platform. On macOS the prebuild must be asked for.
const fs = require('node:fs');
const path = require('node:path');
const { isBuildingSnapshot } = require('../../core/snapshot.js');
const REVISION = require('./revision.js');

/**
 * Arguments that are not in the mailbox. The result is left there.
 * @typedef {(input?: unknown, output?: unknown, ...others: unknown[]) => void} Operation
 */
/**
 * @typedef {{ mailbox: ArrayBuffer, revision: string, canHoldStores: boolean,
 *   selectTier(tier: number): string | null | undefined } & Record<'openCipher' | 'addAad' | 'update' |
 *   'final' | 'close' | 'watch' | 'collect' | 'openKey' | 'crypt' | 'cryptBox' | 'cryptOnce' |
 *   'cryptMany' | 'listen' | 'startJob' | 'cancelJob', Operation>} Addon
 */

/**
 * `cure` says how to get the addon back. It is absent where none is expected.
 * @typedef {{ addon: Addon, problem?: undefined, cure?: undefined } | { addon?: undefined, problem:
 *   string, cure?: string }} Outcome
 */

const PLATFORM = `${process.platform}-${process.arch}`;
const IS_SHIPPED = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-arm64'].includes(PLATFORM);
/** That binary has never run on macOS, which kills a process whose code it refuses. */
const IS_OFF_BY_DEFAULT = PLATFORM === 'darwin-arm64';
const OFF = 'the addon is untried on macOS: set AESNI_BACKEND=native to turn it on';

const A_COPY = `a copy of this version's prebuilds/${PLATFORM}/aesni.node`;
const NAME_A_COPY = `Set AESNI_ADDON to the path of ${A_COPY}.`;
const REINSTALL = `Install the package again, or set AESNI_ADDON to the path of ${A_COPY}.`;
const UNBUNDLE = `Leave aesni out of the bundle, or set AESNI_ADDON to the path of ${A_COPY}.`;

/** In a bundle, the folders above this code are another project's, so no binary there is ours. */
function isBundled() {
  // An ES module has no such names.
  if (typeof __filename !== 'string' || typeof __dirname !== 'string') return true;
  if (!__filename.endsWith(path.join(path.sep, 'lib', 'backends', 'native', 'load.js')))
    return true;
  const manifest = path.join(__dirname, '../../../package.json');
  return !fs.existsSync(manifest) || JSON.parse(fs.readFileSync(manifest, 'utf8')).name !== 'aesni';
}

/** Each path is one expression, so that tracers such as `@vercel/nft` can follow it. */
const ownBinaries = () => [
  path.join(__dirname, '../../../build/Release/aesni.node'),
  path.join(__dirname, `../../../prebuilds/${process.platform}-${process.arch}/aesni.node`),
];

function hasLocalBuild() {
  if (isBundled()) return false;
  const [localBuild] = ownBinaries();
  return fs.existsSync(localBuild);
}

/**
 * A binary can outlive an upgrade: beside a bundle, in an old build, or at the path that a bundler
 * wrote in place of `__dirname`. So each must show that it was built from this version's sources.
 * @param {string} file
 * @param {string} cure
 * @returns {Outcome}
 */
function open(file, cure) {
  // Not `require`: the addon must stay out of the module cache, and out of bundlers' sight.
  const holder = { exports: /** @type {Addon} */ ({}) };
  process.dlopen(holder, path.toNamespacedPath(path.resolve(file)));
  if (holder.exports.revision === REVISION) return { addon: holder.exports };
  return { problem: `${file} is not the binary of this version`, cure };
}

/** @returns {Outcome} */
function loadOwn() {
  if (isBundled()) {
    const problem = `no binary for ${PLATFORM} was looked for: the package has been bundled`;
    return { problem, cure: UNBUNDLE };
  }
  const file = ownBinaries().find((candidate) => fs.existsSync(candidate));
  if (file) return open(file, REINSTALL);
  return { problem: `no binary for ${PLATFORM} was found`, cure: REINSTALL };
}

/**
 * @param {NodeJS.ErrnoException} error
 * @param {string | undefined} named
 * @returns {Outcome}
 */
function explain({ code, message }, named) {
  if (code === 'ERR_DLOPEN_DISABLED') {
    if (!process.permission)
      return { problem: 'addons are disabled', cure: 'Start Node without --no-addons.' };
    const problem = 'the permission model forbids addons without --allow-addons';
    return { problem, cure: 'Start Node with --allow-addons.' };
  }
  return named
    ? { problem: `AESNI_ADDON=${named} did not load: ${message}`, cure: NAME_A_COPY }
    : { problem: `the binary for ${PLATFORM} did not load: ${message}`, cure: REINSTALL };
}

/**
 * @param {string | undefined} named
 * @param {boolean} isAskedFor
 * @returns {Outcome}
 */
function tryToLoad(named, isAskedFor) {
  try {
    // To name a binary, or to build one, is to ask for it.
    if (IS_OFF_BY_DEFAULT && !isAskedFor && !named && !hasLocalBuild()) return { problem: OFF };
    // A snapshot cannot hold an addon's functions or memory.
    if (isBuildingSnapshot()) {
      const problem = 'the package was loaded while a startup snapshot was being built';
      return { problem, cure: "Load it from the snapshot's main function instead." };
    }
    return named ? open(named, NAME_A_COPY) : loadOwn();
  } catch (error) {
    return explain(/** @type {Error} */ (error), named);
  }
}

/**
 * @param {boolean} [isAskedFor] false if the caller wants the addon only where it is the default
 * @returns {Outcome}
 */
function loadAddon(isAskedFor = true) {
  const named = process.env.AESNI_ADDON;
  const outcome = tryToLoad(named, isAskedFor);
  return outcome.addon || named || IS_SHIPPED ? outcome : { problem: outcome.problem };
}

module.exports = { REINSTALL, loadAddon };
