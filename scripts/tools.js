'use strict';
// Running the programs that a build needs.
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { availableParallelism } = require('node:os');

/** It reads Mach-O and ARM's instructions, which binutils for x86 does not. */
const LLVM_OBJDUMP = 'llvm-objdump-19';

/** @param {string[]} args */
const llvmObjdump = (...args) =>
  execFileSync(LLVM_OBJDUMP, args, { encoding: 'utf8', maxBuffer: 1 << 28 });

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Ends the process with advice unless `command` runs.
 * @param {string} command
 * @param {string[]} args
 * @param {string} advice
 */
function requireTool(command, args, advice) {
  if (spawnSync(command, args).status !== 0) fail(`${command} was not found. ${advice}`);
}

function requireNasm() {
  requireTool(
    'nasm',
    ['-v'],
    'The kernels need NASM 2.15 or later: install the package "nasm" and run this again.',
  );
}

/**
 * Ends the process if the command fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs the commands, one on each core at a time. If one fails, this ends the process once those that
 * have begun are done.
 * @param {string[][]} commands each with its arguments
 * @param {import('node:child_process').SpawnOptions} [options]
 */
async function runAll(commands, options) {
  const waiting = [...commands];
  let failure = 0;
  async function work() {
    for (let next; !failure && (next = waiting.shift());) {
      const child = spawn(next[0], next.slice(1), { stdio: 'inherit', ...options });
      const [status] = await once(child, 'exit');
      failure ||= status ?? 1;
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failure) process.exit(failure);
}

module.exports = { LLVM_OBJDUMP, fail, llvmObjdump, requireNasm, requireTool, run, runAll };
