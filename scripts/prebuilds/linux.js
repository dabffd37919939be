'use strict';
// For each architecture, one binary for glibc and musl, built by prebuildify with g++.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { nodeRelease } = require('../downloads.js');
const { ROOT } = require('../sources.js');
const { fail, run } = require('../tools.js');
const { branchProtectionProblems, platformRegisterProblems } = require('./arm-code.js');

const NEWEST_GLIBC_MINOR = 17;
/** musl's loader answers to both names itself. */
const LIBRARIES = ['libc.so.6', 'libpthread.so.0'];

/**
 * @typedef {object} Target
 * @property {string} arch
 * @property {Record<string, string>} tools the variables that name a cross compiler
 * @property {number} pageBits the binary logarithm of the largest page size
 */

/** @type {Target[]} */
const TARGETS = [
  { arch: 'x64', tools: {}, pageBits: 12 },
  {
    arch: 'arm64',
    tools: {
      CC: 'aarch64-linux-gnu-gcc',
      CXX: 'aarch64-linux-gnu-g++',
      PREBUILD_STRIP_BIN: 'aarch64-linux-gnu-strip',
    },
    pageBits: 16,
  },
];

/** @param {Target} target */
function build({ arch, tools }) {
  const env = {
    JOBS: 'max',
    ...process.env,
    ...tools,
    // Each release's headers and flags give different bytes.
    npm_config_nodedir: nodeRelease(20),
    npm_config_loglevel: 'warn',
    CFLAGS: '',
    CXXFLAGS: '',
    // Before glibc 2.34, threads are in a library of their own.
    LDFLAGS: '-Wl,--push-state,--no-as-needed,-l:libpthread.so.0,--pop-state',
  };
  const args = ['--napi', '--strip', '--name', 'aesni', '--arch', arch];
  run(process.execPath, [require.resolve('prebuildify/bin.js'), ...args], { cwd: ROOT, env });
}

/**
 * Ends the process if the binary needs more than an old glibc, or musl, has, if it would not load
 * with the largest pages, if it would make the stack executable, or if its ARM code is not hardened.
 * @param {string} binary
 * @param {Target} target
 */
function check(binary, { arch, pageBits }) {
  const dump = execFileSync('objdump', ['-p', '-T', path.join(ROOT, binary)], { encoding: 'utf8' });
  const libraries = [...dump.matchAll(/NEEDED\s+(\S+)/g)].filter(
    ([, name]) => !LIBRARIES.includes(name),
  );
  const symbols = [...dump.matchAll(/\(GLIBC_2\.(\d+)[.\d]*\)\s+(\S+)/g)].filter(
    ([, minor, name]) =>
      Number(minor) > NEWEST_GLIBC_MINOR || /^__\w+_chk$|64$|^__getauxval$/.test(name),
  );
  const needs = [...libraries, ...symbols].map(([text]) => text.replace(/\s+/, ' '));
  if (needs.length > 0)
    fail(`${binary} needs what glibc 2.${NEWEST_GLIBC_MINOR} or musl lacks: ${needs.join(', ')}`);

  const alignments = [...dump.matchAll(/^ *LOAD .* align 2\*\*(\d+)$/gm)];
  if (alignments.length === 0 || alignments.some(([, bits]) => Number(bits) < pageBits))
    fail(`${binary} is not aligned for pages of ${2 ** (pageBits - 10)} KiB`);
  if (!/^ *STACK .*\n.* flags rw-$/m.test(dump)) fail(`${binary} asks for an executable stack`);

  if (arch !== 'arm64') return;
  const problems = [branchProtectionProblems, platformRegisterProblems].flatMap((find) =>
    find(path.join(ROOT, binary)),
  );
  if (problems.length > 0) fail(`${binary} is faulty:\n${problems.join('\n')}`);
}

module.exports = TARGETS.map((target) => {
  const BINARY = `prebuilds/linux-${target.arch}/aesni.node`;
  return { BINARY, build: () => build(target), check: () => check(BINARY, target) };
});
