'use strict';
// Checks the binary for macOS as LLVM's objdump reads it, which shares no code with zig's linker.
const fs = require('node:fs');
const { llvmObjdump } = require('../tools.js');
const { signatureProblems } = require('./signature.js');

const MACOS_VERSION = '11.0';
const INSTALL_NAME = '@rpath/aesni.node';
const PAGE_BYTES = 16384;
/** Room for the load commands that codesign and install_name_tool add or lengthen. */
const MIN_HEADER_PADDING = 1024;
const HEADER_BYTES = 32;
const EXPORTS = ['_napi_register_module_v1', '_node_api_module_get_api_version_v1'];
/** Each must be there once. */
const COMMANDS = [
  ...['LC_BUILD_VERSION', 'LC_CODE_SIGNATURE', 'LC_DYLD_INFO_ONLY', 'LC_DYSYMTAB', 'LC_ID_DYLIB'],
  ...['LC_LOAD_DYLIB', 'LC_SYMTAB', 'LC_UUID'],
];
/** zig links against the newest macOS's list of functions. These are also in the oldest. */
const SYSTEM_IMPORTS = new Set([
  ...['_abort', '_bzero', '_memcmp', '_memcpy', '_memmove', '_memset', '_strlen'],
  ...['_calloc', '_free', '_malloc', '_realloc', 'dyld_stub_binder'],
  ...['_dladdr', '_dlopen', '_mmap', '_munmap', '_sched_yield', '_sysctlbyname', '_usleep'],
  ...['_pthread_attr_destroy', '_pthread_attr_init', '_pthread_attr_setdetachstate'],
  ...['_pthread_attr_setstacksize', '_pthread_cond_signal', '_pthread_cond_wait'],
  ...['_pthread_create', '_pthread_mutex_lock', '_pthread_mutex_unlock', '_pthread_sigmask'],
]);

/** @typedef {Record<string, string>} Fields the first word of each, by the name that objdump prints */

/**
 * @param {string} text
 * @returns {Fields}
 */
const fieldsOf = (text) =>
  Object.fromEntries([...text.matchAll(/^ *(\w+) (\S+)/gm)].map(([, name, word]) => [name, word]));

/** @param {string} file */
function readHeaders(file) {
  const [header, ...rest] = llvmObjdump('--macho', '--private-headers', file).split(
    /^Load command \d+$/m,
  );
  const parts = rest.map((text) => text.split(/^Section$/m).map(fieldsOf));
  return {
    header,
    commands: parts.map(([command]) => command),
    sections: parts.flatMap(([, ...sections]) => sections),
  };
}

/** @param {ReturnType<typeof readHeaders>} headers */
function commandProblems({ header, commands, sections }) {
  const named = (/** @type {string} */ name) => commands.filter(({ cmd }) => cmd === name);
  const problems = COMMANDS.filter((name) => named(name).length !== 1).map(
    (name) => `it has ${named(name).length} of ${name}`,
  );
  if (problems.length > 0) return problems;

  if (!/^MH_MAGIC_64 +ARM64 +ALL +0x00 +DYLIB .* TWOLEVEL/m.test(header))
    problems.push('it is not a library for arm64');
  const [{ platform, minos }] = named('LC_BUILD_VERSION');
  if (platform !== 'macos' || minos !== MACOS_VERSION)
    problems.push(`it is for ${platform} ${minos}`);
  const [[self], [library]] = [named('LC_ID_DYLIB'), named('LC_LOAD_DYLIB')];
  if (self.name !== INSTALL_NAME) problems.push(`its install name is ${self.name}`);
  if (library.name !== '/usr/lib/libSystem.B.dylib') problems.push(`it needs ${library.name}`);
  for (const { cmd } of commands.filter(({ cmd }) => /_DYLIB$|RPATH/.test(cmd)))
    if (!COMMANDS.includes(cmd)) problems.push(`it has ${cmd}`);

  const used = commands.reduce((sum, { cmdsize }) => sum + Number(cmdsize), HEADER_BYTES);
  const offsets = sections.map(({ offset }) => Number(offset)).filter((offset) => offset > 0);
  if (Math.min(...offsets) - used < MIN_HEADER_PADDING) problems.push('its header has no padding');
  return problems;
}

/**
 * @param {Fields[]} segments
 * @param {number} fileBytes
 */
function segmentProblems(segments, fileBytes) {
  const problems = [];
  for (const { segname, vmaddr, vmsize, fileoff, filesize, initprot } of segments) {
    const isLast = segname === '__LINKEDIT';
    const whole = [vmaddr, fileoff, ...(isLast ? [] : [vmsize, filesize])];
    if (whole.some((number) => Number(number) % PAGE_BYTES !== 0))
      problems.push(`${segname} is not in whole pages of 16 KiB`);
    if (initprot === 'rwx') problems.push(`${segname} is writable and executable`);
    if (isLast && Number(fileoff) + Number(filesize) !== fileBytes)
      problems.push(`${segname} does not end with the file`);
  }
  return problems;
}

/** @param {string} file */
function symbolProblems(file) {
  /** @param {string} table */
  const rows = (table) =>
    (llvmObjdump('--macho', table, file).match(/^(__|0x).*/gm) ?? []).map((row) =>
      row.trim().split(/ +/),
    );
  const problems = [];
  const exported = rows('--exports-trie').map(([, name]) => name);
  if (exported.sort().join() !== EXPORTS.join()) problems.push(`it exports ${exported.join(', ')}`);
  for (const [, , , , , library, name] of rows('--bind')) {
    const isKnown =
      library === 'libSystem'
        ? SYSTEM_IMPORTS.has(name)
        : library === 'flat-namespace' && name.startsWith('_napi_');
    if (!isKnown) problems.push(`it imports ${name} from ${library}`);
  }
  if (rows('--indirect-symbols').some((row) => row.at(-1) === '?'))
    problems.push('an indirect symbol is not in the table of symbols');
  for (const row of rows('--lazy-bind')) problems.push(`it binds ${row.at(-1)} lazily`);
  for (const row of rows('--weak-bind')) problems.push(`another library may replace ${row.at(-1)}`);
  return problems;
}

/**
 * @param {string} file
 * @returns {string[]} what is wrong
 */
function machOProblems(file) {
  const bytes = fs.readFileSync(file);
  const headers = readHeaders(file);
  const segments = headers.commands.filter(({ cmd }) => cmd === 'LC_SEGMENT_64');
  const signatures = headers.commands.filter(({ cmd }) => cmd === 'LC_CODE_SIGNATURE');
  return [
    ...commandProblems(headers),
    ...segmentProblems(segments, bytes.length),
    ...symbolProblems(file),
    ...signatures.flatMap(({ dataoff, datasize }) =>
      signatureProblems(bytes, Number(dataoff), Number(datasize)),
    ),
  ];
}

module.exports = { EXPORTS, INSTALL_NAME, MACOS_VERSION, machOProblems };
