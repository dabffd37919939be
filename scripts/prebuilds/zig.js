'use strict';
// zig as a cross compiler. The builds use libc++'s headers but not its library, which takes minutes
// to build, so they link with `zig cc`.
const path = require('node:path');
const { CACHE, pythonWheel } = require('../downloads.js');
const { ROOT } = require('../sources.js');
const { runAll } = require('../tools.js');

const CXX_FLAGS = [
  '-std=c++17',
  '-g0',
  '-Wall',
  '-Wextra',
  '-Wno-nullability-completeness',
  '-fno-exceptions',
  '-fno-rtti',
  '-fno-threadsafe-statics',
  '-fno-strict-aliasing',
  '-ffunction-sections',
  '-fdata-sections',
  '-DNAPI_VERSION=8',
  '-DNAPI_DISABLE_CPP_EXCEPTIONS',
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
  '-Isrc',
  '-Iasm/generated',
  '-isystem',
  'node_modules/node-addon-api',
  '-isystem',
  'node_modules/node-api-headers/include',
];

/** @param {string[][]} calls the arguments of each */
function zig(calls) {
  const cache = path.join(CACHE, 'zig');
  const env = { ...process.env, ZIG_GLOBAL_CACHE_DIR: cache, ZIG_LOCAL_CACHE_DIR: cache };
  const program = path.join(pythonWheel('ziglang', '0.17.1'), 'ziglang', 'zig');
  const commands = calls.map((args) => [program, ...args]);
  return runAll(commands, { cwd: ROOT, env });
}

/**
 * zig keeps its own cache.
 * @param {string[]} sources
 * @param {string[]} flags
 * @param {(source: string) => string} objectFor
 * @returns {Promise<string[]>} the objects
 */
async function compile(sources, flags, objectFor) {
  await zig(sources.map((name) => ['c++', ...flags, '-c', name, '-o', objectFor(name)]));
  return sources.map((name) => objectFor(name));
}

module.exports = { CXX_FLAGS, compile, zig };
