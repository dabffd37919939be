'use strict';

// Builds the helper programs on demand, into the ignored .cache folder.

const { spawnSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {{ program: import('../suites/kernels/resident.js').Program } | { problem: string }}
 *   Build
 */

const SOURCES = path.join(__dirname, 'native');
/** The published package leaves the sources out. */
const HAS_SOURCES = fs.existsSync(SOURCES);
const CACHE = path.join(__dirname, '..', '..', '.cache', 'bench');
const EXTENSION = process.platform === 'win32' ? '.exe' : '';
// aws-lc-rs takes minutes on one core.
const TIMEOUT_MS = 900_000;
const OPENSSL_VERSION = '4.0';

/**
 * @param {string} tool
 * @param {string[]} args
 * @returns {string | undefined} what went wrong
 */
function runTool(tool, args) {
  const { error, status, stderr } = spawnSync(tool, args, {
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  if (error)
    return 'code' in error && error.code === 'ENOENT' ? `${tool} is not installed` : error.message;
  if (status === 0) return undefined;
  return `${tool} failed: ${/\berror\b:? *(.*)/.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0]}`;
}

/**
 * @param {string} name of a source file, without `.cc`
 * @param {string[]} [libraries]
 * @param {string[]} [flags]
 * @returns {Build}
 */
function buildCpp(name, libraries = [], flags = []) {
  const compiler = process.env.CXX || 'c++';
  const source = path.join(SOURCES, `${name}.cc`);
  const args = [
    '-std=c++17',
    '-O2',
    ...flags,
    source,
    ...libraries.map((library) => `-l${library}`),
  ];
  const hash = createHash('sha256').update([compiler, ...args].join(' '));
  for (const file of [source, path.join(SOURCES, 'serve.h')]) hash.update(fs.readFileSync(file));
  const command = path.join(CACHE, `${name}-${hash.digest('hex').slice(0, 12)}${EXTENSION}`);
  if (!fs.existsSync(command)) {
    fs.mkdirSync(CACHE, { recursive: true });
    // Renamed when complete, so that an interrupted build is never taken for a finished one.
    const partial = `${command}.${process.pid}${EXTENSION}`;
    const problem = runTool(compiler, [...args, '-o', partial]);
    if (problem) return { problem };
    fs.renameSync(partial, command);
  }
  return { program: { command } };
}

/** @returns {Build} */
function buildOpenssl() {
  // Not at the top: the published package has no scripts.
  const { condaPackages } = require('../../scripts/downloads.js');
  let prefix;
  try {
    prefix = condaPackages(`openssl=${OPENSSL_VERSION}`);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return {
      problem: message
        .trim()
        .split('\n')[0]
        .replace(/ create .* failed:/, ' failed:'),
    };
  }
  const [headers, libraries] = ['include', 'lib'].map((name) => path.join(prefix, name));
  return buildCpp(
    'openssl',
    ['crypto'],
    [`-I${headers}`, `-L${libraries}`, '-Xlinker', '-rpath', '-Xlinker', libraries],
  );
}

/**
 * @param {string} name of a folder with a Cargo.toml
 * @param {string[]} [args] for the program
 * @returns {Build}
 */
function buildCrate(name, args = []) {
  const manifest = path.join(SOURCES, name, 'Cargo.toml');
  const folder = path.join(CACHE, name);
  const problem = runTool('cargo', [
    'build',
    '--release',
    '--locked',
    '--manifest-path',
    manifest,
    '--target-dir',
    folder,
  ]);
  return problem
    ? { problem }
    : { program: { command: path.join(folder, 'release', `${name}-peer${EXTENSION}`), args } };
}

module.exports = { HAS_SOURCES, OPENSSL_VERSION, buildCpp, buildCrate, buildOpenssl };
