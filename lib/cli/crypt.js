'use strict';
// aesni encrypt and decrypt.
const fs = require('node:fs');
const { pump } = require('../files/pump.js');
const { readFormat, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { refused } = require('./failure.js');
const { OUTDATED, startCoder } = require('./formats.js');
const { openInput } = require('./input.js');
const { Output } = require('./output.js');
const { showProgress } = require('./progress.js');
const { Prompt } = require('./prompt.js');
const { checkInputName, checkNames, readSecret } = require('./sources.js');

/** @import { Input } from './input.js' */

const UNAUTHENTICATED =
  "aesni: note: OpenSSL's formats detect no damage, and may not detect a wrong " +
  'secret or option; files made without --cipher do (--quiet hides this)';
/** Two ciphertexts that start alike for so long have the same key and IV. */
const TELLING_BYTES = 64;

/**
 * Waits for a pipe's first byte.
 * @param {Input} input
 * @param {InstanceType<typeof Output>} output
 */
async function refuseEmptyPipe({ name, reader, stats }, output) {
  if (!stats || stats.isFile() || reader.bytesRead > 0) return;
  if ((await reader.peek(1)).length > 0 || !output.replacesData) return;
  throw refused(
    `${name} gave no bytes, so ${output.name} is not replaced; ` +
      'if it is a pipe, the command that feeds it may have failed',
  );
}

/**
 * A wrong secret would turn the only copy into noise.
 * @param {Input} input
 * @param {InstanceType<typeof Output>} output
 */
async function refuseOwnInput({ reader, stats }, { file, name, path }) {
  if (!file?.replaced?.size) return;
  let isInput = file.replacesInput;
  if (!stats?.isFile()) {
    // A pipe does not say where it comes from, but its first bytes do.
    const start = (await reader.peek(TELLING_BYTES)).subarray(0, TELLING_BYTES);
    const old = await fs
      .createReadStream(path, { end: TELLING_BYTES - 1 })
      .toArray()
      .catch(() => []);
    isInput = start.length > 0 && start.equals(Buffer.concat(old));
  }
  if (!isInput) return;
  throw refused(
    `${name} is the input, and OpenSSL's formats may not detect a wrong secret; ` +
      'decrypt to another name, and check the result',
  );
}

/** @param {string[]} words */
function openProgram(words) {
  if (!words[0]) throw usage('--from-command needs "--", and then a program and its arguments');
  for (const word of words) requireUnchanged("the program's command line", word, false);
  return require('./program.js').programInput(words);
}

/**
 * @param {boolean} decrypt
 * @param {import('./arguments.js').Values} allValues
 * @param {string[]} words the input, or the program and its arguments
 */
async function crypt(decrypt, allValues, words) {
  const { 'from-command': runsProgram, ...values } = allValues;
  const format = readFormat(values);
  const inputs = runsProgram ? [] : words;
  checkNames([format], values.out, inputs);
  if (inputs.length > 1) throw usage('only one input can be given');
  const inputFile = inputs[0] ?? '-';
  const program = runsProgram ? openProgram(words) : undefined;
  if (!program) checkInputName([format], inputFile);
  // A file that was encrypted with a changed AAD opens with the same change.
  if (!decrypt) requireUnchanged('--aad', values.aad, true);
  let secret = await readSecret(format, decrypt, inputFile);
  const input = program ?? openInput(inputFile);
  const output = new Output(values.out ?? '-', {
    force: Boolean(values.force),
    secret: decrypt,
    input,
    readsPlaintext: !decrypt,
    formats: [format],
  });
  const awaitInput = () => refuseEmptyPipe(input, output);
  // A command earlier in the pipeline may be asking for a passphrase too, until it starts to write.
  const prompt = new Prompt(format.secretOption, input.isTerminal ? undefined : awaitInput);
  const getSecret = async () =>
    (secret ??= await prompt.ask('Passphrase', !decrypt).finally(() => prompt.close()));

  let removeBar, coder;
  try {
    await output.open();
    if (decrypt && values.cipher !== undefined) await refuseOwnInput(input, output);
    coder = await startCoder(format, decrypt, getSecret, input);
    if (!values.quiet) removeBar = showProgress(input, output);
    await awaitInput();
    await pump(coder, output);
    await output.commit();
  } finally {
    secret?.fill(0);
    coder?.end();
    removeBar?.();
    input.close();
    await output.discard();
    await input.reader.wipe();
  }
  // Last, so that a failure stays one line.
  if (values.cipher !== undefined && !values.quiet) console.error(UNAUTHENTICATED);
  if (coder.isOutdated && !values.quiet) console.error(`aesni: note: this file ${OUTDATED}`);
}

module.exports = { crypt };
