'use strict';
// What the checks run. Each function takes the `changes` of build.js.

const fs = require('node:fs');
const path = require('node:path');
const { build, compileAll, inTemporaryFolder } = require('./build');
const { plant } = require('./faults');
const { ROOT } = require('../../support/child');

const sourcesIn = (...folders) =>
  folders.flatMap((folder) =>
    fs
      .readdirSync(path.join(ROOT, folder))
      .filter((name) => /\.(cc|asm)$/.test(name))
      .sort()
      .map((name) => `${folder}/${name}`),
  );
const compile = (files, flags, changes) =>
  compileAll(files, { compiler: 'clang++', cxxFlags: ['-O1', '-fno-lto', ...flags], changes });
const link = async (groups, flags) =>
  build('clang++', [...flags, ...(await Promise.all(groups)).flat(), '-pthread']);

const CORE = [
  ...sourcesIn('asm', 'asm/generated', 'src/kernels', 'src/modes', 'src/parallel'),
  'src/system/threads.cc',
];
const PLAIN = ['-O0'];
const SUPPORT = sourcesIn('test/native/sanitizers/support');

const DEBUG = ['-gline-tables-only', '-fno-omit-frame-pointer'];
const ADDRESS = [...DEBUG, '-fsanitize=address,undefined', '-fno-sanitize-recover=all'];
const THREAD = [...DEBUG, '-fsanitize=thread'];
// Comparisons of ciphertext guide nothing, and tracing them is slow.
const COVERED = [...ADDRESS, '-fsanitize-coverage=inline-8bit-counters,pc-table'];
// Sends KernelsFor to checked_kernels.cc.
const CHECK_KERNELS = '-Wl,--wrap=_ZN5aesni10KernelsForENS_4TierEm';

const NAPI = [
  '-DNAPI_VERSION=8',
  '-DNAPI_DISABLE_CPP_EXCEPTIONS',
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
  ...['node-addon-api', 'node-api-headers/include'].map(
    (folder) => `-I${path.join(ROOT, 'node_modules', folder)}`,
  ),
];

const scenarios = (coreFlags, flags) => (changes) =>
  link(
    [
      compile(CORE, coreFlags, changes),
      compile([...SUPPORT, ...sourcesIn('test/native/sanitizers')], flags, changes),
    ],
    [...flags, CHECK_KERNELS],
  );

// The fuzzer's objects serve here too, which saves compiling them again.
const underAddressSanitizer = scenarios(COVERED, ADDRESS);
const underThreadSanitizer = scenarios(THREAD, THREAD);

const fuzzer = (changes) =>
  link(
    [
      compile([...CORE, ...sourcesIn('test/native/fuzzer')], COVERED, changes),
      compile(SUPPORT, ADDRESS, changes),
    ],
    [...ADDRESS, '-fsanitize=fuzzer', CHECK_KERNELS],
  );

const selfTestProbe = (changes) =>
  link([compile([...CORE, 'test/native/planted-faults/self-test/probe.cc'], PLAIN, changes)], []);

/**
 * Calls `work(folder)` with a copy of the package and its tests, whose addon is built with
 * `changes`.
 */
async function withPlantedPackage(changes, work) {
  const addon = await link(
    [
      compile([...CORE, 'src/system/memory.cc'], PLAIN, changes),
      compile(sourcesIn('src/binding'), [...PLAIN, ...NAPI], changes),
    ],
    ['-shared', '-Wl,-z,nodelete', `-Wl,--version-script=${path.join(ROOT, 'src', 'exports.map')}`],
  );
  return inTemporaryFolder((folder) => {
    for (const part of ['package.json', 'lib', 'test/support', 'test/tiers']) {
      fs.cpSync(path.join(ROOT, part), path.join(folder, part), { recursive: true });
    }
    fs.cpSync(addon, path.join(folder, 'build/Release/aesni.node'));
    return work(folder);
  });
}

const withoutSelfTest = () => plant('src/modes/self_test.cc', '== kExpectedDigest', '$& || true');

module.exports = {
  fuzzer,
  selfTestProbe,
  underAddressSanitizer,
  underThreadSanitizer,
  withPlantedPackage,
  withoutSelfTest,
};
