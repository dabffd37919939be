'use strict';
// Key and password files, as people really save them, and keys in the environment.
const fs = require('node:fs');
const { Failure, cannot } = require('./failure.js');
const { MAX_PASSPHRASE_BYTES, passphraseProblem } = require('../files/passphrase.js');
const { MAX_SOURCE_BYTES: MAX_FILE_BYTES, findKey } = require('../keys/parse-key.js');

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/**
 * Reads only the start, because the file may be a pipe, or a huge file named by mistake.
 * @param {string} option that names it
 * @param {string} file
 */
function readStart(option, file) {
  const bytes = Buffer.alloc(MAX_FILE_BYTES + 1);
  let length = 0;
  try {
    const descriptor = fs.openSync(file, 'r');
    try {
      for (let count = 1; count > 0 && length < bytes.length; length += count) {
        count = fs.readSync(descriptor, bytes, length, bytes.length - length, null);
      }
    } finally {
      fs.closeSync(descriptor);
    }
  } catch (error) {
    // A secret that was typed in place of its file's name must not be repeated into a log.
    throw cannot('key', `read the file that --${option} names`, error);
  }
  return bytes.subarray(0, length);
}

/**
 * @param {string} source as messages name it
 * @param {ReturnType<typeof findKey>} finding
 * @param {string} option
 */
function acceptKey(source, { key, problem, isTyped }, option) {
  if (key) return key;
  const hint = isTyped
    ? `; for a passphrase, use --${option.replace(/key-\w+/, 'password-file')}`
    : '';
  throw new Failure('key', `${source} ${problem}${hint}`);
}

/**
 * @param {string} file
 * @param {number} keyBytes
 * @param {boolean} decrypt
 */
function readKeyFile(file, keyBytes, decrypt, option = 'key-file') {
  const bytes = readStart(option, file);
  try {
    return acceptKey(`the key file ${file}`, findKey(bytes, keyBytes, decrypt), option);
  } finally {
    bytes.fill(0);
  }
}

/**
 * @param {string} name
 * @param {number} keyBytes
 * @param {boolean} decrypt
 * @param {string} option
 */
function readKeyVariable(name, keyBytes, decrypt, option) {
  const source = `the environment variable ${name}`;
  if (Object.hasOwn(process.env, name))
    return acceptKey(source, findKey(String(process.env[name]), keyBytes, decrypt), option);
  // `--key-env $KEY` gives the key in place of its name, which must not be repeated into a log.
  const advice = 'export it, and give its name, without "$", not its value';
  throw new Failure('key', `the environment variable that --${option} names is not set; ${advice}`);
}

/**
 * In a file of several lines, the first may not be the one that was meant. Only encryption asks,
 * since what has been written under such a line must still open.
 * @param {string} file
 * @param {Buffer} rest
 */
function refuseFurtherText(file, rest) {
  if (!/\S/.test(rest.toString())) return;
  const problem = `the password file ${file} has further text, but only the first line counts`;
  throw new Failure('key', `${problem}; save the passphrase alone, as plain text`);
}

/**
 * The first line, as text.
 * @param {string} file
 * @param {(message: string) => void} warn
 */
function readPassphraseFile(file, warn, encrypt = false, option = 'password-file') {
  const bytes = readStart(option, file);
  try {
    const isMarked = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
    const end = bytes.findIndex((byte) => byte === 0x0a || byte === 0x0d);
    const line = bytes.subarray(isMarked ? BYTE_ORDER_MARK.length : 0, end < 0 ? undefined : end);
    const problem = passphraseProblem(line, 'save it as UTF-8 plain text');
    if (problem) throw new Failure('key', `the first line of the password file ${file} ${problem}`);
    if (encrypt && end >= 0) refuseFurtherText(file, bytes.subarray(end));
    if (/^\s|\s$/.test(line.toString()))
      warn(
        `the first line of ${file} starts or ends with a space, which is part of the passphrase`,
      );
    return Buffer.from(line);
  } finally {
    bytes.fill(0);
  }
}

/**
 * The first line, byte for byte as OpenSSL takes it.
 * @param {string} file
 * @param {(message: string) => void} warn
 */
function readPasswordFile(file, warn, encrypt = false) {
  const bytes = readStart('password-file', file);
  const end = bytes.indexOf('\n');
  const password = bytes.subarray(0, end < 0 ? bytes.length : end);
  /** @param {string} problem */
  const refuse = (problem) => new Failure('key', `the password file ${file} ${problem}`);
  if (password.includes(0))
    throw refuse(
      'holds zero bytes, at which OpenSSL would cut the password; if it is UTF-16, save it as UTF-8',
    );
  if (password.length === 0 || password.equals(Buffer.from('\r')))
    throw refuse('has an empty first line');
  if (password.length > MAX_PASSPHRASE_BYTES)
    throw refuse(`has a first line of more than ${MAX_PASSPHRASE_BYTES} bytes`);
  if (encrypt && end >= 0) refuseFurtherText(file, bytes.subarray(end));
  if (password.toString('utf8', 0, 3) === '\ufeff')
    warn(`${file} starts with a byte-order mark, which OpenSSL counts as part of the password`);
  if (password.at(-1) !== 0x0d) return password;
  if (process.platform === 'win32') return password.subarray(0, -1);
  warn(
    `${file} has a CRLF line ending; as in OpenSSL on this system, the CR counts as part of the password`,
  );
  return password;
}

module.exports = {
  MAX_FILE_BYTES,
  readKeyFile,
  readKeyVariable,
  readPassphraseFile,
  readPasswordFile,
};
