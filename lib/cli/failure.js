'use strict';
// Why the command failed: one line for the user, and an exit code for scripts.
const { getSystemErrorMap } = require('node:util');
const { untilEnded } = require('./signals.js');

const EXIT = { internal: 1, usage: 2, key: 3, notAuthentic: 4, io: 5, refused: 6, program: 7 };

class Failure extends Error {
  /**
   * @param {keyof typeof EXIT} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.exitCode = EXIT[kind];
  }
}

/**
 * @param {keyof typeof EXIT} kind
 * @param {string} attempt such as "read photo.jpg"
 * @param {unknown} error from the system
 */
function cannot(kind, attempt, error) {
  const { errno, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
  return new Failure(kind, `cannot ${attempt}: ${reason}`);
}

/** @param {unknown} error */
function asFailure(error) {
  if (error instanceof Failure) return error;
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  return new Failure(code === 'ERR_AESNI_AUTH_FAILED' ? 'notAuthentic' : 'internal', message);
}

/** @param {string} message */
const refused = (message) => new Failure('refused', message);

/** @param {string} message */
const warn = (message) => console.error(`aesni: warning: ${message}`);

/** @type {(error: unknown, kind: keyof typeof EXIT) => boolean} */
const isKind = (error, kind) => asFailure(error).exitCode === EXIT[kind];

/**
 * The first failure sets the exit code.
 * @param {unknown} error
 */
async function report(error, subject = '') {
  await untilEnded();
  const { message, exitCode } = asFailure(error);
  console.error(`aesni: ${subject}${message}`.replace(/\p{Cc}+/gu, ' '));
  process.exitCode ||= exitCode;
}

/**
 * Goes on after a file fails, unless the failure is the secret's.
 * @param {string[]} files
 * @param {(file: string) => Promise<void>} work
 */
async function forEachFile(files, work) {
  for (const file of files) {
    await work(file).catch((error) => {
      if (files.length === 1 || isKind(error, 'key')) throw error;
      return report(error, `${file}: `);
    });
  }
}

module.exports = { Failure, asFailure, cannot, forEachFile, isKind, refused, report, warn };
