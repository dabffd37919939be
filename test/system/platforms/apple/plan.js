'use strict';
// Turns what llvm-objdump lists of a Mach-O file into the steps that loader.cc follows.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');

/** The loader does what these ask, or they ask nothing of it. Any other would be left undone. */
const KNOWN_COMMANDS =
  /^LC_(SEGMENT_64|DYLD_INFO_ONLY|(DY)?SYMTAB|(ID|LOAD)_DYLIB|LOAD_DYLINKER|UUID|(BUILD|SOURCE)_VERSION|FUNCTION_STARTS|DATA_IN_CODE|CODE_SIGNATURE)$/;
const KNOWN_SECTIONS =
  /^S_(REGULAR|ZEROFILL|(CSTRING|\d+BYTE)_LITERALS|SYMBOL_STUBS|(NON_)?LAZY_SYMBOL_POINTERS|COALESCED)$/;

const list = (file, table) =>
  execFileSync('llvm-objdump-19', ['--macho', `--${table}`, file], { encoding: 'utf8' });
const rowsOf = (file, table) =>
  list(file, table)
    .split('\n')
    .filter((line) => /^(__|0x)/.test(line))
    .map((line) => line.trim().split(/\s+/));
const field = (text, name) => new RegExp(`^ *${name} (.*)$`, 'm').exec(text)[1];

function segmentsOf(file) {
  const commands = list(file, 'private-headers')
    .split(/^Load command \d+$/m)
    .slice(1);
  for (const command of commands) {
    assert.match(field(command, 'cmd'), KNOWN_COMMANDS);
    for (const section of command.split(/^Section$/m).slice(1))
      assert.match(field(section, 'type'), KNOWN_SECTIONS);
  }
  return commands
    .filter((command) => field(command, 'cmd') === 'LC_SEGMENT_64')
    .map((command) => {
      const [address, size, offset, stored] = ['vmaddr', 'vmsize', 'fileoff', 'filesize'].map(
        (name) => Number(field(command, name)),
      );
      const isSealed = field(command, 'flags').includes('SG_READ_ONLY');
      return {
        address,
        size,
        offset,
        stored,
        access: isSealed ? 'r--' : field(command, 'initprot'),
      };
    });
}

/** Each step is a line: a verb, an address in the image, two numbers and a name. */
function planOf(file) {
  const segments = segmentsOf(file);
  const end = Math.max(...segments.map(({ address, size }) => address + size));
  assert.deepEqual(rowsOf(file, 'weak-bind'), [], 'the loader merges no weak definitions');
  const steps = [
    ['reserve', '-', 0, end],
    ...segments.map(({ address, stored, offset }) => ['read', file, address, stored, offset]),
    ...rowsOf(file, 'rebase').map(([, , address]) => ['rebase', '-', address]),
    ...rowsOf(file, 'bind').map(([, , address, , addend, , name]) => [
      'bind',
      name,
      address,
      addend,
    ]),
    ...rowsOf(file, 'lazy-bind').map(([, , address, , name]) => ['bind', name, address]),
    ...segments.map(({ access, address, size }) => ['protect', access, address, size]),
    ...rowsOf(file, 'exports-trie').map(([address, name]) => ['export', name, address]),
  ];
  return steps
    .map(([verb, name, address, a = 0, b = 0]) => `${verb} ${Number(address)} ${a} ${b} ${name}\n`)
    .join('');
}

module.exports = { planOf };
