'use strict';
// Key and password files, as people really save them, and keys in the environment.
const { isUtf8 } = require('node:buffer');
const fs = require('node:fs');
const { Failure, cannot } = require('./failure.js');
const { MAX_SOURCE_BYTES: MAX_FILE_BYTES, findKey } = require('../keys/parse-key.js');

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const PUBLIC_FIRST_LINE = /^\s*(#|\{|-----)/;
/** Too short to spell a key, or capitals joined by underscores. */
const CLEARLY_A_NAME = /^([A-Za-z_]\w{0,20}|[A-Z][A-Z\d]*(_+[A-Z\d]+)+)$/;
/** OpenSSL reads no more of a password. */
const MAX_PASSWORD_BYTES = 1023;

/**
 * Reads only the start, because the file may be a pipe, or a huge file named by mistake.
 * @param {string} what
 * @param {string} file
 */
function readStart(what, file) {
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
    // A key that was typed in place of its file's name must not be repeated into a log.
    const mayBeKey = /^[\w+/=-]{32,}$/.test(file) && !file.startsWith('/');
    throw cannot('key', `read the ${what} ${mayBeKey ? 'that was named' : file}`, error);
  }
  return bytes.subarray(0, length);
}

/**
 * @param {string} source as messages name it
 * @param {ReturnType<typeof findKey>} finding
 * @param {string} alternative the option that takes a passphrase in this key's place
 */
function acceptKey(source, { key, problem, isTyped }, alternative) {
  if (key) return key;
  const hint = isTyped ? `; for a passphrase, use --${alternative}` : '';
  throw new Failure('key', `${source} ${problem}${hint}`);
}

/**
 * @param {string} file
 * @param {number} keyBytes
 * @param {boolean} decrypt
 */
function readKeyFile(file, keyBytes, decrypt, alternative = 'password-file') {
  const bytes = readStart('key file', file);
  try {
    return acceptKey(`the key file ${file}`, findKey(bytes, keyBytes, decrypt), alternative);
  } finally {
    bytes.fill(0);
  }
}

/**
 * @param {string} name
 * @param {number} keyBytes
 * @param {boolean} decrypt
 * @param {string} alternative
 */
function readKeyVariable(name, keyBytes, decrypt, alternative) {
  const source = `the environment variable ${name}`;
  if (Object.hasOwn(process.env, name))
    return acceptKey(source, findKey(String(process.env[name]), keyBytes, decrypt), alternative);
  // `--key-env $KEY` gives the key in place of its name, which must not be repeated into a log.
  if (CLEARLY_A_NAME.test(name)) throw new Failure('key', `${source} is not set, or not exported`);
  throw new Failure(
    'key',
    'the environment variable that was named is not set; give its name, without "$", not its value',
  );
}

/**
 * Why these bytes cannot be a passphrase, if they cannot.
 * @param {Buffer} line
 * @param {string} remedy for bytes that are not text
 */
function passphraseProblem(line, remedy) {
  const tooLong = `has more than ${MAX_PASSWORD_BYTES} bytes`;
  if (line.length === 0) return 'is empty';
  // It may have been cut inside a character.
  if (line.length >= MAX_FILE_BYTES - BYTE_ORDER_MARK.length) return tooLong;
  const text = line.toString();
  if (!isUtf8(line)) return `is not UTF-8 text; ${remedy}`;
  // UTF-16 can pass for UTF-8, but then has these.
  if (/(?!\t)\p{Cc}/u.test(text)) return `holds control characters; ${remedy}`;
  return Buffer.byteLength(text.normalize('NFC')) > MAX_PASSWORD_BYTES ? tooLong : undefined;
}

/**
 * In a file of several lines, the first may not be the one that was meant. Only encryption asks,
 * since what has been written under such a line must still open.
 * @param {string} file
 * @param {Buffer} line
 * @param {Buffer} rest
 * @param {(message: string) => void} warn
 */
function checkFurtherText(file, line, rest, warn) {
  if (!/\S/.test(rest.toString())) return;
  const problem = `the password file ${file} has further text, but only the first line counts`;
  if (!PUBLIC_FIRST_LINE.test(line.toString())) return warn(problem);
  throw new Failure(
    'key',
    `${problem}, and that looks like a comment or the start of RTF, JSON or PEM, which ` +
      'others can guess; save the passphrase alone, as plain text',
  );
}

/**
 * The first line, as text.
 * @param {string} file
 * @param {(message: string) => void} warn
 */
function readPassphraseFile(file, warn, encrypt = false) {
  const bytes = readStart('password file', file);
  try {
    const isMarked = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK);
    const end = bytes.findIndex((byte) => byte === 0x0a || byte === 0x0d);
    const line = bytes.subarray(isMarked ? BYTE_ORDER_MARK.length : 0, end < 0 ? undefined : end);
    const problem = passphraseProblem(line, 'save it as UTF-8 plain text');
    if (problem) throw new Failure('key', `the first line of the password file ${file} ${problem}`);
    if (encrypt && end >= 0) checkFurtherText(file, line, bytes.subarray(end), warn);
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
function readPasswordFile(file, warn, encrypt = false, quiet = false) {
  const bytes = readStart('password file', file);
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
  if (password.length > MAX_PASSWORD_BYTES)
    throw refuse(`has a first line of more than ${MAX_PASSWORD_BYTES} bytes`);
  // OpenSSL has a use for a second line, so the warning can be turned off.
  if (encrypt && end >= 0)
    checkFurtherText(file, password, bytes.subarray(end), quiet ? () => {} : warn);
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
  passphraseProblem,
  readKeyFile,
  readKeyVariable,
  readPassphraseFile,
  readPasswordFile,
};
