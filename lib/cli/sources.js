'use strict';
// Where the input and the secrets come from: their names, checked, and a secret's bytes.
const fs = require('node:fs');
const { NO_SECRETS, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { Failure, refused, warn } = require('./failure.js');
const { refuseOtherFormat } = require('./recognize.js');
const { openInput } = require('./input.js');
const { KEY_BYTES } = require('../files/format.js');
const { isOneSource } = require('./places.js');
const secretFiles = require('./secret-files.js');

/** @import { Format } from './formats.js' */

/**
 * @param {Format[]} formats
 * @param {string | undefined} out
 * @param {string[]} inputs
 */
function checkNames(formats, out, inputs) {
  // It may be meant as the passphrase, and must not be repeated into a log.
  if (
    formats.some(isTyped) &&
    inputs.length === 1 &&
    inputs[0] !== '-' &&
    !fs.existsSync(inputs[0])
  )
    throw new Failure('usage', `the input does not exist; ${NO_SECRETS}`);
  if (out === '') throw usage('--out needs a file name');
  requireUnchanged('--out', out, true);
  for (const { secretOption, secretFile, keyVariable } of formats) {
    if (keyVariable === '') throw usage(`--${secretOption} needs the name of a variable`);
    if (secretFile === '-')
      throw usage('a key or password comes from a file, or from a pipe such as /dev/fd/3');
    requireUnchanged(`--${secretOption}`, secretFile, false);
  }
}

/**
 * @param {Format[]} formats
 * @param {string} inputFile
 */
function checkInputName(formats, inputFile) {
  requireUnchanged("the input's name", inputFile, false);
  for (const { secretOption, secretFile } of formats) {
    if (secretFile !== undefined && isOneSource(secretFile, inputFile))
      throw refused(`--${secretOption} and the input are the same pipe or file`);
  }
}

/**
 * Whether its secret is to be asked for on the terminal.
 * @param {Format} format
 */
const isTyped = ({ secretFile, keyVariable }) => (secretFile ?? keyVariable) === undefined;

/**
 * @param {Format} format
 * @param {boolean} decrypt
 */
function readStoredSecret(format, decrypt) {
  const { kind, secretOption, secretFile: file, keyVariable } = format;
  const keyBytes = kind === 'raw' ? format.algorithm.keyBytes : KEY_BYTES;
  if (keyVariable !== undefined)
    return secretFiles.readKeyVariable(keyVariable, keyBytes, decrypt, secretOption);
  if (file === undefined) return undefined;
  if (kind === 'passphrase')
    return secretFiles.readPassphraseFile(file, warn, !decrypt, secretOption);
  if (kind === 'salted') return secretFiles.readPasswordFile(file, warn, !decrypt);
  return secretFiles.readKeyFile(file, keyBytes, decrypt, secretOption);
}

/**
 * Gives nothing if the secret is to be typed.
 * @param {Format} format
 * @param {boolean} decrypt
 * @param {string} inputFile
 */
async function readSecret(format, decrypt, inputFile) {
  try {
    return readStoredSecret(format, decrypt);
  } catch (error) {
    const { secretFile, keyVariable = '' } = format;
    const exists = secretFile ? fs.existsSync(secretFile) : Object.hasOwn(process.env, keyVariable);
    // If the input needs the other kind of secret (key or passphrase), say that instead.
    if (decrypt && exists && (inputFile === '-' || fs.existsSync(inputFile))) {
      const input = openInput(inputFile);
      if (!input.stats?.isCharacterDevice()) await refuseOtherFormat(format.kind, input);
    }
    throw error;
  }
}

module.exports = { checkInputName, checkNames, isTyped, readSecret };
