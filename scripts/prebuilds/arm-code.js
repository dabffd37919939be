'use strict';
// Checks the instructions of an ARM binary.
const { execFileSync } = require('node:child_process');
const { llvmObjdump } = require('../tools.js');

/** Either is a valid goal for an indirect call. */
const LANDING_PAD = /^(bti c|paciasp)$/;

/**
 * @param {string} file
 * @returns {Map<number, string>} by address
 */
function instructionsOf(file) {
  const code = llvmObjdump('--disassemble', '--no-show-raw-insn', '--mattr=+all', file);
  return new Map(
    [...code.matchAll(/^ *([\da-f]+): +\t(.*)/gm)].map(([, address, text]) => [
      parseInt(address, 16),
      text.replace(/\s+/g, ' ').trim(),
    ]),
  );
}

/**
 * x18 belongs to the platform, and the scrubber leaves it alone.
 * @param {string} file
 * @returns {string[]} what is wrong
 */
const platformRegisterProblems = (file) =>
  [...instructionsOf(file)]
    .filter(([, text]) => /\b[xw]18\b/.test(text))
    .map(([address, text]) => `x18 is used at 0x${address.toString(16)}: ${text}`);

/**
 * With the BTI note, an indirect call of anything but a landing pad kills the process. This sees the
 * addresses that are exported or stand in tables, which include every kernel's.
 * @param {string} file an ELF library
 * @returns {string[]} what is wrong
 */
function branchProtectionProblems(file) {
  const flags = ['--wide', '--notes', '--relocs', '--dyn-syms', '--dynamic'];
  const elf = execFileSync('readelf', [...flags, file], { encoding: 'utf8' });
  const instructions = instructionsOf(file);
  const problems = [];
  if (!/AArch64 feature: BTI, PAC/.test(elf)) problems.push('it has no note for BTI and PAC');

  const goals = [/_RELATIVE +(\w+)$/gm, /^ *\d+: (\w+) +\w+ FUNC/gm, /\((?:INIT|FINI)\) +(\w+)/g]
    .flatMap((pattern) => [...elf.matchAll(pattern)])
    .map(([, address]) => parseInt(address, 16))
    .filter((address) => instructions.has(address));
  if (goals.length === 0) problems.push('no function was found');
  for (const address of new Set(goals)) {
    if (!LANDING_PAD.test(instructions.get(address) ?? ''))
      problems.push(`the function at 0x${address.toString(16)} has no landing pad`);
  }

  /** @param {RegExp} pattern */
  const count = (pattern) => [...instructions.values()].filter((text) => pattern.test(text)).length;
  if (count(/^paciasp$/) === 0 || count(/^autiasp$/) === 0)
    problems.push('it signs no return address');
  return problems;
}

module.exports = { branchProtectionProblems, platformRegisterProblems };
