'use strict';
// Asking for a passphrase on the terminal itself, since the standard streams may carry the data.
const { timingSafeEqual } = require('node:crypto');
const { on } = require('node:events');
const fs = require('node:fs');
const tty = require('node:tty');
const { Failure } = require('./failure.js');
const { passphraseProblem } = require('../files/passphrase.js');
const { MAX_FILE_BYTES } = require('./secret-files.js');
const { beforeEnding } = require('./signals.js');

const KEYS = { ctrlC: 3, ctrlD: 4, ctrlH: 8, lineFeed: 10, enter: 13, ctrlU: 21, backspace: 127 };
const ECHO_CHECK_MS = 10;
const IS_WINDOWS = process.platform === 'win32';

/** @param {string} option */
function openTerminal(option) {
  try {
    const [input, output] = IS_WINDOWS
      ? ['\\\\.\\CONIN$', '\\\\.\\CONOUT$']
      : ['/dev/tty', '/dev/tty'];
    return {
      keyboard: new tty.ReadStream(fs.openSync(input, 'r+')),
      screen: fs.openSync(output, 'r+'),
    };
  } catch {
    throw new Failure('key', `--${option} needs a terminal to ask on; use --${option}-file`);
  }
}

/**
 * Each byte that is typed. A pasted CRLF is one Enter.
 * @param {AsyncIterable<Buffer[]>} events of the keyboard's data
 * @returns {AsyncGenerator<number, void>}
 */
async function* keysOf(events) {
  let previous;
  for await (const [chunk] of events) {
    for (const [index, key] of chunk.entries()) {
      chunk[index] = 0;
      if (key !== KEYS.lineFeed || previous !== KEYS.enter) yield key;
      previous = key;
    }
  }
}

/** Without echo the terminal sends no signal, so do as it would: interrupt the whole pipeline. */
function interrupt() {
  if (IS_WINDOWS) process.exit(130);
  process.kill(0, 'SIGINT');
}

/**
 * Reads to the end of the line even if it is too long, so that the rest does not reach the shell.
 * @param {AsyncGenerator<number, void>} keys
 * @param {Buffer} line
 */
async function readLine(keys, line) {
  for (let length = 0; ;) {
    const { done, value: key } = await keys.next();
    if (done || key === KEYS.ctrlD) throw new Failure('key', 'no passphrase was entered');
    if (key === KEYS.enter || key === KEYS.lineFeed) return line.subarray(0, length);
    if (key === KEYS.ctrlU) length = 0;
    else if (key === KEYS.backspace || key === KEYS.ctrlH) {
      // A whole character, with its continuation bytes.
      while (length > 0 && (line[--length] & 0xc0) === 0x80);
    } else line[length++] = key;
  }
}

/**
 * A Node program that ends, such as an npx earlier in the pipeline, puts back the terminal's settings
 * as it first found them, and so turns echo on. setRawMode(true) does nothing a second time. But a
 * stream that was opened in raw mode returns to raw mode on setRawMode(false).
 * @returns {() => void} stops
 */
function keepEchoOff() {
  if (IS_WINDOWS) return () => {};
  const terminal = new tty.ReadStream(fs.openSync('/dev/tty', 'r+'));
  terminal.on('error', () => {}).setRawMode(true); // The keyboard reports a lost terminal.
  const timer = setInterval(() => terminal.setRawMode(false).setRawMode(true), ECHO_CHECK_MS);
  return () => {
    clearInterval(timer);
    terminal.destroy();
  };
}

/**
 * Turns echo off, and takes all that is typed until `release`, also while no question is open.
 * What is typed ahead is then neither shown nor left for the shell.
 * @param {string} option
 * @param {() => Promise<void>} [awaitTerminal]
 */
async function holdTerminal(option, awaitTerminal) {
  const { keyboard, screen } = openTerminal(option);
  const restore = () => {
    if (keyboard.isRaw && !keyboard.destroyed) keyboard.setRawMode(false);
  };
  beforeEnding(restore);
  /** @type {Buffer[]} */
  const typed = [];
  let stopKeepingEchoOff = () => {};
  const release = () => {
    for (const chunk of typed) chunk.fill(0);
    stopKeepingEchoOff();
    restore();
    keyboard.destroy();
    fs.closeSync(screen);
  };
  try {
    await awaitTerminal?.();
    keyboard.setRawMode(true);
    stopKeepingEchoOff = keepEchoOff();
  } catch (error) {
    release();
    throw error;
  }
  keyboard.on('data', (/** @type {Buffer} */ chunk) => {
    typed.push(chunk);
    if (chunk.includes(KEYS.ctrlC)) interrupt();
  });
  return { screen, keys: keysOf(on(keyboard, 'data', { close: ['end', 'close'] })), release };
}

/** Holds the terminal from its first question until it is closed. */
class Prompt {
  #option;
  #awaitTerminal;
  /** @type {Awaited<ReturnType<typeof holdTerminal>> | undefined} */
  #terminal;

  /**
   * @param {string} option that asked for it, without the dashes
   * @param {() => Promise<void>} [awaitTerminal] settles when the terminal is free
   */
  constructor(option, awaitTerminal) {
    this.#option = option;
    this.#awaitTerminal = awaitTerminal;
  }

  /**
   * @param {string} label such as "New passphrase"
   * @param {boolean} twice
   */
  async ask(label, twice) {
    this.#terminal ??= await holdTerminal(this.#option, this.#awaitTerminal);
    const { screen, keys } = this.#terminal;
    const lines = [0, 1].map(() => Buffer.alloc(MAX_FILE_BYTES + 1));
    /**
     * @param {string} question
     * @param {Buffer} line
     */
    const askOnce = (question, line) => {
      fs.writeSync(screen, `${question}: `);
      return readLine(keys, line).finally(() => fs.writeSync(screen, '\r\n'));
    };
    try {
      const first = await askOnce(label, lines[0]);
      const second = twice && first.length > 0 ? await askOnce(`${label} again`, lines[1]) : first;
      const problem = passphraseProblem(first, 'type it on a UTF-8 terminal, without arrow keys');
      if (problem) throw new Failure('key', `the ${label.toLowerCase()} ${problem}`);
      if (first.length !== second.length || !timingSafeEqual(first, second))
        throw new Failure('key', `the two ${label.toLowerCase()}s differ`);
      return Buffer.from(first);
    } finally {
      for (const line of lines) line.fill(0);
    }
  }

  close() {
    this.#terminal?.release();
    this.#terminal = undefined;
  }
}

module.exports = { Prompt };
