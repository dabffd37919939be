'use strict';
// Running the programs that a build needs.
const { spawnSync } = require('node:child_process');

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
    'The kernels need NASM 2.15 or later: install the package "nasm" and run this again.\n' +
      'Building from source is supported on Linux x86-64.',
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

module.exports = { fail, requireNasm, requireTool, run };
