'use strict';

// A child process that stays for a whole race and runs a short round on request. It answers each
// line with a line:
//   add ARGUMENTS...   prepares the next job, numbered from 0; replies with what checks its output
//   time JOB CALLS     one call warms the caches; replies with the nanoseconds of CALLS more
// The child exits when its input ends.

const { spawn } = require('node:child_process');
const { createInterface } = require('node:readline');

/**
 * @typedef {{ command: string, args?: string[], env?: Record<string, string> }} Program
 * @typedef {ReturnType<typeof startResident>} Resident
 */

/**
 * @param {string} name
 * @param {Program} program
 */
function startResident(name, { command, args = [], env }) {
  const child = spawn(command, args, {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  // Either failure also ends the replies, and is reported there.
  child.on('error', () => {});
  child.stdin.on('error', () => {});
  let jobCount = 0;

  /** @param {(string | number)[]} words */
  async function ask(...words) {
    child.stdin.write(`${words.join(' ')}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error(`The process for ${name} ended early`);
    return value;
  }

  return {
    /** @param {(string | number)[]} words */
    async add(...words) {
      const job = jobCount++;
      return {
        reply: await ask('add', ...words),
        /**
         * @type {(calls: number) => Promise<number[]>} the nanoseconds, and whatever else the child
         *   replied
         */
        time: async (calls) => (await ask('time', job, calls)).split(' ').map(Number),
      };
    },
    stop: () => void child.stdin.end(),
  };
}

/**
 * @template T
 * @param {(start: typeof startResident) => Promise<T>} work whatever it starts is stopped after it
 */
async function withResidents(work) {
  /** @type {Resident[]} */
  const residents = [];
  try {
    return await work((name, program) => {
      residents.push(startResident(name, program));
      return residents[residents.length - 1];
    });
  } finally {
    for (const { stop } of residents) stop();
  }
}

module.exports = { startResident, withResidents };
