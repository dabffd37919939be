'use strict';
// Running the programs that a build needs.
const { spawnSync } = require('node:child_process');

/** Ends the process with advice unless `command` runs. @param {string} command @param {string[]} args @param {string} advice */
function requireTool(command, args, advice) {
  if (spawnSync(command, args).status === 0) return;
  console.error(`${command} was not found. ${advice}`);
  process.exit(1);
}

function requireNasm() {
  requireTool('nasm', ['-v'], 'The kernels need NASM 2.15 or later: install the package "nasm" and run this again.');
}

/** Ends the process if the command fails. @param {string} command @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} [options] */
function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

module.exports = { requireNasm, requireTool, run };
