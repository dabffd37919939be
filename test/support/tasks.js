'use strict';
// Runs programs, no more at once than there are cores.
const { execFile } = require('node:child_process');
const os = require('node:os');

const TIMEOUT_MS = 300_000;
const waiting = [];
let idleCores = os.availableParallelism();

/** Resolves with `{ failed, stdout, stderr }`, and rejects only if the program is missing. */
async function execute(command, args, options = {}) {
  if (idleCores > 0) idleCores--;
  else await new Promise((resolve) => waiting.push(resolve));
  try {
    return await new Promise((resolve, reject) => {
      const settings = {
        maxBuffer: 1 << 28,
        timeout: TIMEOUT_MS,
        killSignal: 'SIGKILL',
        ...options,
      };
      execFile(command, args.map(String), settings, (error, stdout, stderr) => {
        if (error?.code === 'ENOENT')
          reject(new Error(`${command} was not found; .ci/run lists the packages`));
        else resolve({ failed: Boolean(error), stdout, stderr });
      }).stdin.end();
    });
  } finally {
    if (waiting.length > 0) waiting.shift()();
    else idleCores++;
  }
}

async function outputOf(command, args, options) {
  const { failed, stdout, stderr } = await execute(command, args, options);
  if (failed) throw new Error(`${command} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

module.exports = { execute, outputOf };
