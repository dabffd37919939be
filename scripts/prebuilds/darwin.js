'use strict';
// The binary for Apple silicon, cross-built with zig, which needs no SDK.
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, assemblyFor, sourceFiles } = require('../sources.js');
const { fail, run } = require('../tools.js');
const { platformRegisterProblems } = require('./arm-code.js');
const { keepOnlyEntryPoints } = require('./export-trie.js');
const { INSTALL_NAME, MACOS_VERSION, machOProblems } = require('./mach-o.js');
const { CXX_FLAGS, compile, zig } = require('./zig.js');

const BINARY = 'prebuilds/darwin-arm64/aesni.node';
const WORK = '.cache/darwin-arm64';
// For zig's default, the M1, the C++ could use instructions that the first tier must do without.
const TARGET = ['-target', `aarch64-macos.${MACOS_VERSION}`, '-mcpu=generic', '-O2'];
const DARWIN_FLAGS = [
  '-fvisibility=hidden',
  // Apple's convention demands a chain of frames.
  '-fno-omit-frame-pointer',
  // Lazy binding saves registers, and any key in them, on the stack. zig's linker cannot turn it
  // off, so the compiler makes every call through an address that is bound at load.
  ...['-Xclang', '-fno-plt', '-mllvm', '-aarch64-macho-enable-nonlazybind'],
];
const LINK_FLAGS = [
  '-shared',
  '-s',
  '-Wl,-dead_strip',
  // Node-API is found in the host.
  '-Wl,-undefined,dynamic_lookup',
  `-Wl,-install_name,${INSTALL_NAME}`,
  '-Wl,-headerpad,0x1000',
];

/** @param {string} source */
const objectFor = (source) => `${WORK}/${source.replace(/\W/g, '_')}.o`;

async function build() {
  for (const folder of [WORK, path.dirname(BINARY)])
    fs.mkdirSync(path.join(ROOT, folder), { recursive: true });
  const flags = [...TARGET, ...CXX_FLAGS, ...DARWIN_FLAGS];
  const objects = await compile(sourceFiles(/\.cc$/), flags, objectFor);
  const kernels = await compile(assemblyFor('arm64').units, [...TARGET, '-g0', '-Iasm'], objectFor);
  const linked = `${WORK}/aesni.node`;
  await zig([['cc', ...TARGET, ...LINK_FLAGS, ...objects, ...kernels, '-o', linked]]);
  keepOnlyEntryPoints(path.join(ROOT, linked));
  // Copying rounds the segments up to whole pages, as Apple's linker does, and signs ad hoc. It must
  // not strip: the table of indirect symbols names local ones, and would be left with random numbers.
  run('llvm-objcopy-19', [linked, BINARY], { cwd: ROOT });
}

/** Ends the process if macOS would have a reason to refuse the binary. */
function check() {
  const problems = [machOProblems, platformRegisterProblems].flatMap((find) =>
    find(path.join(ROOT, BINARY)),
  );
  if (problems.length > 0) fail(`${BINARY} is faulty:\n${problems.join('\n')}`);
}

module.exports = { BINARY, build, check };
