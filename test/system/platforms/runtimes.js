'use strict';
// The runtimes, processors and systems on which the installed package must conform.
const fs = require('node:fs');
const path = require('node:path');
const {
  CACHE,
  bun,
  condaPackages,
  nodeRelease,
  npmPackage,
} = require('../../../scripts/downloads');
const { refusingExternalBuffers } = require('../../support/external-buffers');
const { execute } = require('./commands');
const { conform, installedProject, newFolder } = require('./project');

const node = (major, platform) => path.join(nodeRelease(major, platform), 'bin', 'node');
const onProcessor = (cpu, backend, reason) =>
  conform({ runtime: ['qemu-x86_64', '-cpu', cpu, node(20)], backend, reason });

function deno() {
  const program = path.join(npmPackage('@deno/linux-x64-glibc', '2.9.6'), 'deno');
  const runtime = [
    program,
    'run',
    '--allow-ffi',
    '--allow-read',
    '--allow-env',
    '--allow-write=report.json,files',
  ];
  return conform({
    runtime,
    workers: 1,
    env: { DENO_DIR: newFolder(), DENO_NO_UPDATE_CHECK: '1' },
  });
}

/** The host, under the name of an architecture that has no prebuild. */
function withoutBinary() {
  const preload = path.join(newFolder(), 'arch.js');
  fs.writeFileSync(preload, "Object.defineProperty(process, 'arch', { value: 'riscv64' });");
  const runtime = [process.execPath, '--require', preload];
  return conform({ runtime, backend: /^node$/, reason: /no binary for \w+-riscv64/ });
}

function oldGlibc() {
  const prefix = condaPackages('sysroot_linux-64=2.28', 'libstdcxx');
  const glibc = path.join(prefix, 'x86_64-conda-linux-gnu', 'sysroot', 'lib64');
  const loader = [
    path.join(glibc, 'ld-linux-x86-64.so.2'),
    '--inhibit-cache',
    '--library-path',
    `${glibc}:${prefix}/lib`,
  ];
  return conform({ runtime: [...loader, node(20)], workers: 1 });
}

function withoutExternalBuffers() {
  const binary = path.join(installedProject(), 'node_modules/aesni/prebuilds/linux-x64/aesni.node');
  const env = refusingExternalBuffers(binary, newFolder());
  return conform({ env, workers: 1, output: /^(refused\n){2}$/ });
}

/** Under another name, since the addon must load in any host. */
function windows() {
  const env = {
    WINEPREFIX: path.join(CACHE, 'wine'),
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  };
  const host = path.join(newFolder(), 'host.exe');
  fs.copyFileSync(`${node(22, 'win-x64')}.exe`, host);
  execute(['wine', 'winecfg', '-v', 'win10'], installedProject(), env);
  const onTier = (tier) =>
    conform({
      runtime: ['wine', host],
      backend: new RegExp(`^${tier}$`),
      env: { ...env, AESNI_BACKEND: tier },
    });
  // Each tier has its own code for Microsoft's calling convention.
  return [
    conform({ runtime: ['wine', host], workers: 1, env }),
    onTier('avx'),
    onTier('aesni'),
  ].join('; ');
}

const RUNTIMES = [
  { name: 'workers', quick: true, portable: true, run: () => conform({ workers: 3 }) },
  {
    name: 'fallback',
    quick: true,
    portable: true,
    run: () => conform({ env: { AESNI_BACKEND: 'node' }, backend: /^node$/ }),
  },
  { name: 'no-binary', quick: true, portable: true, run: withoutBinary },
  ...[20, 22, 24, 26].map((major) => ({
    name: `node${major}`,
    quick: major === 26,
    run: () => conform({ runtime: [node(major)], workers: 1 }),
  })),
  { name: 'bun', quick: true, run: () => conform({ runtime: [bun()], workers: 1 }) },
  { name: 'no-external-buffers', run: withoutExternalBuffers },
  { name: 'deno', run: deno },
  { name: 'nehalem', run: () => onProcessor('Nehalem', /^node$/, /lacks AES-NI/) },
  { name: 'westmere', quick: true, run: () => onProcessor('Westmere', /^aesni$/, /lacks AVX/) },
  { name: 'haswell', run: () => onProcessor('Haswell', /^avx$/, /lacks VAES/) },
  {
    name: 'haswell-no-xsave',
    run: () => onProcessor('Haswell,-xsave', /^aesni$/, /has not enabled AVX/),
  },
  { name: 'glibc-2.28', run: oldGlibc },
  { name: 'windows', run: windows },
];

module.exports = { RUNTIMES };
