'use strict';
// Where the input and the secrets come from: their names, checked, and a secret's bytes.
const fs = require('node:fs');
const { NO_SECRETS, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { Failure, refused, warn } = require('./failure.js');
const { readHeaderOf } = require('./formats.js');
const { Input } = require('./input.js');
const { KEY_BYTES } = require('../files/format.js');
const { isOneSource } = require('./places.js');
const secretFiles = require('./secret-files.js');

/** @import { Format } from './formats.js' */

/** Enough of a file's start to recognize any of the formats. */
const TELLING_BYTES = 16;

/**
 * Gives the input's name.
 * @param {Format[]} formats
 * @param {string | undefined} out
 * @param {string[]} inputs
 */
function checkNames(formats, out, inputs) {
  // What follows --password may be meant as its value, and must not be repeated into a log.
  if (formats.some(isTyped) && inputs.some((name) => name !== '-' && !fs.existsSync(name)))
    throw new Failure('usage', `the input does not exist; ${NO_SECRETS}`);
  if (inputs.length > 1) throw usage('only one input can be given');
  if (out === '') throw usage('--out needs a file name');
  const inputFile = inputs[0] ?? '-';
  requireUnchanged('--out', out, true);
  requireUnchanged("the input's name", inputFile, false);
  for (const { secretOption, secretFile, keyVariable } of formats) {
    if (keyVariable === '') throw usage(`--${secretOption} needs the name of a variable`);
    if (secretFile === '-')
      throw usage('a key or password comes from a file, or from a pipe such as /dev/fd/3');
    requireUnchanged(`--${secretOption}`, secretFile, false);
    if (secretFile !== undefined && isOneSource(secretFile, inputFile))
      throw refused(`--${secretOption} and the input are the same pipe or file`);
  }
  return inputFile;
}

/**
 * Whether its secret is to be asked for on the terminal.
 * @param {Format} format
 */
const isTyped = ({ secretFile, keyVariable }) => (secretFile ?? keyVariable) === undefined;

/**
 * @param {Format} format
 * @param {boolean} decrypt
 * @param {boolean} [quiet]
 */
function readStoredSecret(format, decrypt, quiet) {
  const { kind, secretOption, secretFile: file, keyVariable } = format;
  const keyBytes = kind === 'raw' ? format.algorithm.keyBytes : KEY_BYTES;
  const alternative = secretOption.replace(/key-\w+/, 'password-file');
  if (keyVariable !== undefined)
    return secretFiles.readKeyVariable(keyVariable, keyBytes, decrypt, alternative);
  if (file === undefined) return undefined;
  if (kind === 'passphrase') return secretFiles.readPassphraseFile(file, warn, !decrypt);
  if (kind === 'salted') return secretFiles.readPasswordFile(file, warn, !decrypt, quiet);
  return secretFiles.readKeyFile(file, keyBytes, decrypt, alternative);
}

/**
 * Gives nothing if the secret is to be typed.
 * @param {Format} format
 * @param {boolean} decrypt
 * @param {string} inputFile
 * @param {boolean} [quiet]
 */
async function readSecret(format, decrypt, inputFile, quiet) {
  try {
    return readStoredSecret(format, decrypt, quiet);
  } catch (error) {
    const { secretFile, keyVariable = '' } = format;
    const exists = secretFile ? fs.existsSync(secretFile) : Object.hasOwn(process.env, keyVariable);
    // If the input needs the other kind of secret (key or passphrase), say that instead.
    if (decrypt && exists && (inputFile === '-' || fs.existsSync(inputFile))) {
      const input = new Input(inputFile);
      if (!input.stats.isCharacterDevice()) await readHeaderOf(format.kind, input, TELLING_BYTES);
    }
    throw error;
  }
}

/** @param {Format[]} formats */
const statSecretFiles = (formats) =>
  formats.flatMap(({ secretFile }) =>
    secretFile ? fs.statSync(secretFile, { bigint: true }) : [],
  );

module.exports = { checkNames, isTyped, readSecret, statSecretFiles };
