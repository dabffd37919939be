'use strict';
// The Windows binary, cross-built with zig.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, assemblyFor, digest, sourceFiles } = require('../sources.js');
const { fail, runAll } = require('../tools.js');
const { unwindProblems } = require('./unwind.js');
const { CXX_FLAGS, compile, zig } = require('./zig.js');

const BINARY = 'prebuilds/win32-x64/aesni.node';
const WORK = '.cache/win32-x64';
const NASM = ['nasm', '-f', 'win64', '--reproducible', '-I', 'asm/'];
const TARGET = ['-target', 'x86_64-windows-gnu', '-O2'];
const WINDOWS_FLAGS = [
  '-fomit-frame-pointer',
  '-DNOMINMAX',
  '-DWIN32_LEAN_AND_MEAN',
  '-DNAPI_EXTERN=',
];
/** What Windows 10 and later always have. */
const SYSTEM_LIBRARY = /^(kernel32|api-ms-win-crt-[\w-]+)\.dll$/i;

/**
 * @param {string} source
 * @param {string} [version]
 */
const objectFor = (source, version = '') => `${WORK}/${source.replace(/\W/g, '_')}${version}.obj`;

/**
 * @param {string[]} sources
 * @param {string} version names the objects, which are kept for the next build
 */
async function assemble(sources, version) {
  const objectOf = (/** @type {string} */ source) => objectFor(source, `-${version.slice(0, 16)}`);
  const missing = sources.filter((source) => !fs.existsSync(path.join(ROOT, objectOf(source))));
  const commands = missing.map((source) => [...NASM, '-o', `${objectOf(source)}.part`, source]);
  await runAll(commands, { cwd: ROOT });
  for (const object of missing.map(objectOf))
    fs.renameSync(path.join(ROOT, `${object}.part`), path.join(ROOT, object));
  return sources.map(objectOf);
}

/**
 * The Node-API functions that these objects call, as jumps through a table that node_imports.cc
 * fills.
 * @param {string[]} objects
 */
function assembleImports(objects) {
  const missing = execFileSync('nm', ['--undefined-only', ...objects], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const names = [...new Set(missing.match(/(?<= U )(napi|node_api)_\w+/g))].sort();
  const source = `${WORK}/imports.asm`;
  fs.writeFileSync(
    path.join(ROOT, source),
    [
      'default rel',
      'section .text',
      ...names.map((name) => `global ${name}\n${name}: jmp [${name}_row + 8]`),
      'section .rdata',
      ...names.map((name) => `${name}_name: db '${name}', 0`),
      'section .data align=8',
      'global aesni_node_imports',
      'aesni_node_imports:',
      ...names.map((name) => `${name}_row: dq ${name}_name, 0`),
      'dq 0, 0\n',
    ].join('\n'),
  );
  return assemble([source], digest([source]));
}

async function build() {
  for (const folder of [WORK, path.dirname(BINARY)])
    fs.mkdirSync(path.join(ROOT, folder), { recursive: true });
  const { units, includes } = assemblyFor('x64');
  const kernels = await assemble(units, digest([...units, ...includes]));
  const objects = await compile(
    sourceFiles(/\.cc$/),
    [...TARGET, ...CXX_FLAGS, ...WINDOWS_FLAGS],
    objectFor,
  );
  const imports = await assembleImports(objects);
  // Linked apart from prebuilds/, since an import library appears beside it.
  const link = ['cc', ...TARGET, '-shared', '-s', '-Wl,--gc-sections'];
  await zig([[...link, ...objects, ...kernels, ...imports, '-o', `${WORK}/aesni.dll`]]);
  fs.copyFileSync(path.join(ROOT, WORK, 'aesni.dll'), path.join(ROOT, BINARY));
}

const countKernels = () =>
  Object.values(assemblyFor('x64'))
    .flat()
    .flatMap(
      (source) => fs.readFileSync(path.join(ROOT, source), 'utf8').match(/^KERNEL_BEGIN /gm) ?? [],
    ).length;

/** Ends the process if the binary needs a library that Windows lacks, or cannot be unwound. */
function check() {
  const dump = execFileSync('objdump', ['-p', path.join(ROOT, BINARY)], { encoding: 'utf8' });
  const needs = (dump.match(/(?<=DLL Name: )\S+/g) ?? []).filter(
    (name) => !SYSTEM_LIBRARY.test(name),
  );
  if (needs.length > 0) fail(`${BINARY} needs what Windows lacks: ${needs.join(', ')}`);
  const problems = unwindProblems(path.join(ROOT, BINARY), countKernels());
  if (problems.length > 0) fail(`${BINARY} has faulty unwind data:\n${problems.join('\n')}`);
}

module.exports = { BINARY, build, check };
