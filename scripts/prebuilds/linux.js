'use strict';
// One binary for glibc and musl, built by prebuildify with the machine's g++.
const { execFileSync } = require('node:child_process');
const path = require('node:path');
const { nodeRelease } = require('../downloads.js');
const { ROOT } = require('../sources.js');
const { fail, run } = require('../tools.js');

const BINARY = 'prebuilds/linux-x64/aesni.node';
const NEWEST_GLIBC_MINOR = 17;
/** musl's loader answers to both names itself. */
const LIBRARIES = ['libc.so.6', 'libpthread.so.0'];

function build() {
  const env = {
    JOBS: 'max',
    ...process.env,
    // Each release's headers and flags give different bytes.
    npm_config_nodedir: nodeRelease(20),
    npm_config_loglevel: 'warn',
    CXXFLAGS: '',
    // Before glibc 2.34, threads are in a library of their own.
    LDFLAGS: '-Wl,--push-state,--no-as-needed,-l:libpthread.so.0,--pop-state',
  };
  const args = ['--napi', '--strip', '--name', 'aesni'];
  run(process.execPath, [require.resolve('prebuildify/bin.js'), ...args], { cwd: ROOT, env });
}

/** Ends the process if the binary needs more than an old glibc, or musl, has. */
function check() {
  const dump = execFileSync('objdump', ['-p', '-T', path.join(ROOT, BINARY)], { encoding: 'utf8' });
  const libraries = [...dump.matchAll(/NEEDED\s+(\S+)/g)].filter(
    ([, name]) => !LIBRARIES.includes(name),
  );
  const symbols = [...dump.matchAll(/\(GLIBC_2\.(\d+)[.\d]*\)\s+(\S+)/g)].filter(
    ([, minor, name]) => Number(minor) > NEWEST_GLIBC_MINOR || /^__\w+_chk$|64$/.test(name),
  );
  const needs = [...libraries, ...symbols].map(([text]) => text.replace(/\s+/, ' '));
  if (needs.length > 0)
    fail(`${BINARY} needs what glibc 2.${NEWEST_GLIBC_MINOR} or musl lacks: ${needs.join(', ')}`);
}

module.exports = { BINARY, build, check };
