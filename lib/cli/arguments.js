'use strict';
// The command line, checked. No value is echoed unless it is known not to be a secret.
const { existsSync } = require('node:fs');
const { parseArgs } = require('node:util');
const { Failure } = require('./failure.js');
const { findAlgorithm } = require('../core/modes.js');
const { MAX_SEGMENT_BYTES, MIN_SEGMENT_BYTES } = require('../files/format.js');
const passphrase = require('../files/passphrase.js');

const TEXT = /** @type {const} */ ({ type: 'string' });
const OPTIONS = /** @type {const} */ ({
  'key-file': TEXT,
  'key-env': TEXT,
  'password-file': TEXT,
  password: { type: 'boolean' },
  'new-key-file': TEXT,
  'new-key-env': TEXT,
  'new-password-file': TEXT,
  'new-password': { type: 'boolean' },
  aad: TEXT,
  'new-aad': TEXT,
  'from-command': { type: 'boolean' },
  'segment-size': TEXT,
  cipher: TEXT,
  iv: TEXT,
  iter: TEXT,
  out: { type: 'string', short: 'o' },
  force: { type: 'boolean', short: 'f' },
  quiet: { type: 'boolean', short: 'q' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
});
const FILE_OPTIONS = ['out', 'force', 'quiet'];
/** Of several that are given, the first here counts, and the others are refused. */
const SECRET_OPTIONS = ['password-file', 'password', 'key-file', 'key-env'];
const NEW_SECRET_OPTIONS = SECRET_OPTIONS.map((name) => `new-${name}`);
const AUTHENTICATED_OPTIONS = [...FILE_OPTIONS, ...SECRET_OPTIONS, 'aad', 'segment-size'];
const NO_SECRETS =
  'secrets are not taken on the command line, where others can see them: use ' +
  '--key-file, --key-env, --password-file, or --password alone';

/** @typedef {ReturnType<typeof parse>['values']} Values */

/** @param {string} message */
const usage = (message) => new Failure('usage', `${message} (see aesni COMMAND --help)`);

/** @param {string[]} args */
function parse(args) {
  const seen = new Set();
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const isPasswordWithValue = /^(new-)?password$/.test(token.name) && token.inlineValue;
    if (isPasswordWithValue || /^(new-)?(k|K|key|pass)$/.test(token.name)) throw usage(NO_SECRETS);
    if (!Object.hasOwn(OPTIONS, token.name)) throw usage(`unknown option ${token.rawName}`);
    if (seen.has(token.name)) throw usage(`--${token.name} is given twice`);
    seen.add(token.name);
  }
  const [, ...afterCommand] = tokens.filter((token) => token.kind !== 'option');
  // Without "--", the program's own options would be taken for ours.
  if (
    seen.has('from-command') &&
    !seen.has('help') &&
    afterCommand[0]?.kind !== 'option-terminator'
  )
    throw usage('--from-command takes no input, and needs "--" before the program');
  // What follows --password may be meant as its value, and must not be repeated into a log.
  for (const { kind, index } of afterCommand) {
    const [option, word] = args.slice(index - 1);
    const followsPassword = kind === 'positional' && /^--(new-)?password$/.test(option);
    if (followsPassword && word !== '-' && !existsSync(word))
      throw usage(`the input after ${option} does not exist; ${NO_SECRETS}`);
  }
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw usage(/** @type {Error} */ (error).message.split('\n')[0]);
  }
}

/**
 * @param {Values} values
 * @param {string[]} allowed
 * @param {string} situation
 */
function allowOnly(values, allowed, situation) {
  const stray = Object.keys(values).find((name) => !allowed.includes(name));
  if (stray) throw usage(`--${stray} does not apply ${situation}`);
}

/**
 * @param {string} name
 * @param {string | undefined} text
 * @param {number} least
 * @param {number} most
 */
function wholeNumber(name, text, least, most) {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw usage(`--${name} must be a whole number from ${least} to ${most}`);
}

/** The modes that "openssl enc" streams. */
const OPENSSL_ENC_MODES = ['cbc', 'ctr', 'cfb', 'cfb8', 'cfb1', 'ofb', 'ecb'];

/** @param {string} name */
function readCipher(name) {
  const algorithm = findAlgorithm(name);
  if (algorithm && OPENSSL_ENC_MODES.includes(algorithm.mode.name)) return algorithm;
  const hint = algorithm?.mode.tagBytes.length ? '; leave it out for an authenticated file' : '';
  throw usage(
    `--cipher must be an AES cipher that "openssl enc" streams, such as aes-256-cbc or aes-256-ctr${hint}`,
  );
}

/**
 * @param {Values} values
 * @param {number} most
 */
const readSegmentSize = (values, most) =>
  wholeNumber('segment-size', values['segment-size'], MIN_SEGMENT_BYTES, most);

/**
 * Where a secret comes from. With neither a file nor a variable, the terminal is asked.
 * @param {Record<string, unknown>} values
 * @param {string[]} options
 */
function readSecretSource(values, options) {
  const [secretOption, other] = options.filter((name) => values[name] !== undefined);
  if (secretOption === undefined) {
    const [passwordFile, password, keyFile, keyEnv] = options;
    throw usage(`--${password}, --${passwordFile}, --${keyEnv} or --${keyFile} is required`);
  }
  if (other) throw usage(`--${other} does not apply with --${secretOption}`);
  const name = String(values[secretOption]);
  return {
    secretOption,
    hasPassword: secretOption.includes('password'),
    secretFile: secretOption.endsWith('-file') ? name : undefined,
    keyVariable: secretOption.endsWith('-env') ? name : undefined,
  };
}

/**
 * @param {Values} values
 * @param {ReturnType<typeof readSecretSource>} source
 */
function readAuthenticatedFormat(values, source) {
  const { aad } = values;
  if (source.hasPassword) {
    const segmentSize = readSegmentSize(values, passphrase.MAX_SEGMENT_BYTES);
    return /** @type {const} */ ({ kind: 'passphrase', ...source, aad, segmentSize });
  }
  const segmentSize = readSegmentSize(values, MAX_SEGMENT_BYTES);
  return /** @type {const} */ ({ kind: 'segmented', ...source, aad, segmentSize });
}

/**
 * Which format to use, and with what.
 * @param {Values} values
 */
function readFormat(values) {
  const { cipher, iv } = values;
  const forRekey = [...NEW_SECRET_OPTIONS, 'new-aad'].find((name) => name in values);
  if (forRekey) throw usage(`--${forRekey} applies only to rekey`);
  if (cipher === undefined) {
    allowOnly(values, AUTHENTICATED_OPTIONS, 'without --cipher');
    return readAuthenticatedFormat(values, readSecretSource(values, SECRET_OPTIONS));
  }
  const algorithm = readCipher(cipher);
  const source = readSecretSource(values, SECRET_OPTIONS);
  const common = [...FILE_OPTIONS, 'cipher', source.secretOption];
  if (source.hasPassword) {
    allowOnly(values, [...common, 'iter'], `with --${source.secretOption}`);
    const iterations = wholeNumber('iter', values.iter, 1, 2 ** 31 - 1) ?? 10000;
    return /** @type {const} */ ({ kind: 'salted', ...source, algorithm, iterations });
  }
  const needsIv = algorithm.mode.maxIv > 0;
  const allowed = needsIv ? [...common, 'iv'] : common;
  allowOnly(values, allowed, `to ${algorithm.name} with --${source.secretOption}`);
  if (needsIv && !/^[0-9a-f]{32}$/i.test(iv ?? ''))
    throw usage(`${algorithm.name} needs --iv with 32 hex digits`);
  const ivBytes = Buffer.from(iv ?? '', 'hex');
  return /** @type {const} */ ({ kind: 'raw', ...source, algorithm, iv: ivBytes });
}

/**
 * The old file's format, and the new one's.
 * @param {Values} values
 */
function readRekeyFormats(values) {
  if (values.cipher !== undefined)
    throw usage(
      "rekey takes no --cipher: OpenSSL's formats may not detect a wrong secret, and the file " +
        'would be lost; decrypt it to another file, check that, and encrypt it',
    );
  allowOnly(values, [...AUTHENTICATED_OPTIONS, ...NEW_SECRET_OPTIONS, 'new-aad'], 'to rekey');
  const from = readAuthenticatedFormat(values, readSecretSource(values, SECRET_OPTIONS));
  const keepsSecret = 'new-aad' in values && !NEW_SECRET_OPTIONS.some((name) => name in values);
  const source = readSecretSource(values, keepsSecret ? SECRET_OPTIONS : NEW_SECRET_OPTIONS);
  // A passphrase file stores its segment size, so one that is too large for it can simply go.
  const isTooLarge = source.hasPassword && (from.segmentSize ?? 0) > passphrase.MAX_SEGMENT_BYTES;
  const newValues = isTooLarge ? { ...values, 'segment-size': undefined } : values;
  return [
    from,
    readAuthenticatedFormat({ ...newValues, aad: values['new-aad'] ?? values.aad }, source),
  ];
}

module.exports = { NO_SECRETS, allowOnly, parse, readFormat, readRekeyFormats, usage };
