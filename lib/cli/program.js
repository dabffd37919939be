'use strict';
// encrypt --from-command: a program's output as the input, which ends well only if the program does.
const { spawn } = require('node:child_process');
const { Reader, readFromChunks } = require('../files/reader.js');
const { Failure, cannot } = require('./failure.js');
const { beforeEnding } = require('./signals.js');

/**
 * The program starts at the first read, once the secret and the output are known to be usable.
 * @param {string[]} words
 * @returns {import('./input.js').Input}
 */
function programInput([program, ...args]) {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  let child;

  async function* run() {
    beforeEnding((signal) => void child?.kill(signal));
    try {
      child = spawn(program, args, { stdio: ['inherit', 'pipe', 'inherit'] });
    } catch (error) {
      // Node throws some failures to start, and emits the others.
      throw cannot('program', `run ${program}`, error);
    }
    const ending = new Promise((resolve) => {
      child?.on('error', (error) => resolve(cannot('program', `run ${program}`, error)));
      child?.on('exit', (code, signal) => {
        const how = signal ? `was ended by ${signal}` : `exited with ${code}`;
        resolve(
          code !== 0 && new Failure('program', `${program} ${how}, so nothing was completed`),
        );
      });
    });
    yield* child.stdout ?? [];
    // Without its last segment, what has gone to standard output is not authentic.
    const failure = await ending;
    if (failure) throw failure;
  }

  return {
    name: `the output of ${program}`,
    reader: new Reader(readFromChunks(run())),
    isTerminal: false,
    close() {
      child?.kill();
      child?.stdout?.destroy();
      child?.unref();
    },
  };
}

module.exports = { programInput };
