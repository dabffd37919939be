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
const TIMEOUT_MS = 300_000;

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
 * @returns {Build}
 */
function buildCpp(name, libraries = []) {
  const compiler = process.env.CXX || 'c++';
  const source = path.join(SOURCES, `${name}.cc`);
  const args = ['-std=c++17', '-O2', source, ...libraries.map((library) => `-l${library}`)];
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
function buildRing() {
  const manifest = path.join(SOURCES, 'ring', 'Cargo.toml');
  const folder = path.join(CACHE, 'ring');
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
    : { program: { command: path.join(folder, 'release', `ring-peer${EXTENSION}`) } };
}

module.exports = { HAS_SOURCES, buildCpp, buildRing };
