'use strict';
// encryptFile and decryptFile.
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { copyOf, wipe } = require('../core/bytes.js');
const { abortError, codedError, invalidArgument } = require('../core/errors.js');
const { readKnownOptions, readSignal, wellFormed } = require('../core/options.js');
const { readTextOrBytes } = require('../keys/request.js');
const { SegmentedCoder } = require('./coder.js');
const { fromPath, fromReadable, isReadable } = require('./file-input.js');
const format = require('./format.js');
const { OutputFile } = require('./output-file.js');
const { MAGIC, MAX_SEGMENT_BYTES, passphraseCoder, passphraseProblem } = require('./passphrase.js');
const { pump } = require('./pump.js');
const { destroyAll, segmentsForEach } = require('./secrets.js');

/** @typedef {InstanceType<typeof import('./reader.js').Reader>} Reader */
/**
 * A copy of a secret, which starts a coder.
 * @typedef {{ start(reader: Reader): Promise<import('./pump.js').Coder>, wipe(): void }} Start
 */

const FILE_OPTIONS = [...format.STREAM_OPTIONS, 'overwrite'];

/**
 * From the root, since the process may change its folder during the call.
 * @param {string} name
 * @param {any} given
 * @param {string} expected
 */
function readPath(name, given, expected) {
  const file = given?.protocol === 'file:' ? fileURLToPath(given.href) : given;
  if (typeof file !== 'string' || file === '') throw invalidArgument(name, expected);
  wellFormed(name, file);
  if (process.platform === 'win32') return path.resolve(file);
  return path.isAbsolute(file) ? file : `${process.cwd()}/${file}`;
}

/**
 * @param {boolean} decrypt
 * @param {unknown} secret
 * @param {Record<string, unknown>} options
 * @param {AbortSignal | undefined} signal
 * @returns {Start}
 */
function withKeys(decrypt, secret, options, signal) {
  const candidates = segmentsForEach(decrypt, secret, options);
  return {
    async start(reader) {
      if (
        decrypt &&
        (await reader.peek(MAGIC.length)).toString('latin1', 0, MAGIC.length) === MAGIC
      )
        throw format.notAuthentic('the file needs a passphrase: give { passphrase } as the secret');
      return new SegmentedCoder(reader, candidates, signal);
    },
    wipe: () => destroyAll(candidates),
  };
}

/** @type {typeof withKeys} */
function withPassphrase(decrypt, secret, options, signal) {
  const aad = format.readAad(options.aad);
  const segmentSize = format.readSegmentSize(options.segmentSize, MAX_SEGMENT_BYTES);
  const given = readKnownOptions(secret, ['passphrase'], 'secret').passphrase;
  const bytes = readTextOrBytes('passphrase', given);
  const passphrase = copyOf(bytes);
  if (typeof given === 'string') wipe(bytes);
  const problem = passphraseProblem(passphrase, 'give one line of text, without its line ending');
  if (problem) {
    wipe(passphrase);
    throw codedError(RangeError, 'ERR_AESNI_INVALID_KEY', `the passphrase ${problem}`);
  }
  return {
    async start(reader) {
      if (decrypt && (await reader.peek(1))[0] === format.HEADER_BYTES)
        throw format.notAuthentic('the file starts as one that needs a key does, not a passphrase');
      return passphraseCoder(decrypt, reader, async () => passphrase, { aad, segmentSize, signal });
    },
    wipe: () => wipe(passphrase),
  };
}

/**
 * @param {boolean} decrypt
 * @param {unknown} givenInput
 * @param {unknown} givenOutput
 * @param {unknown} secret
 * @param {unknown} options
 */
async function cryptFile(decrypt, givenInput, givenOutput, secret, options) {
  let input, output, starter, coder;
  try {
    const given = readKnownOptions(options, FILE_OPTIONS);
    const [signal, overwrite] = [readSignal(given.signal), given.overwrite ?? false];
    if (typeof overwrite !== 'boolean') throw invalidArgument('overwrite', 'true or false');
    const outputPath = readPath('output', givenOutput, 'a path or a file URL');
    const hasPassphrase = typeof secret === 'object' && secret !== null && 'passphrase' in secret;
    starter = (hasPassphrase ? withPassphrase : withKeys)(decrypt, secret, given, signal);
    if (signal?.aborted) throw abortError(signal);

    input = isReadable(givenInput)
      ? fromReadable(givenInput, signal)
      : await fromPath(readPath('input', givenInput, 'a path, a file URL or a Readable'), signal);
    const { reader, stats, close } = input;
    output = new OutputFile(outputPath, {
      overwrite,
      overwriteHint: '; set the option `overwrite` to replace it',
      isPrivate: decrypt,
      input: stats && { stats, path: input.path, isPlaintext: !decrypt },
      signal,
    });
    await output.open();
    coder = await starter.start(reader);
    await pump(coder, output);
    await output.commit(close);
  } catch (error) {
    // Or it would keep its file or socket open, and its own error would end the process.
    if (!input && isReadable(givenInput) && !givenInput.readableEnded)
      input = fromReadable(givenInput, undefined);
    throw error;
  } finally {
    starter?.wipe();
    coder?.end();
    await output?.discard();
    await input?.close();
    await input?.reader.wipe();
  }
}

/** @type {(input: unknown, output: unknown, secret: unknown, options?: unknown) => Promise<void>} */
const encryptFile = (input, output, secret, options) =>
  cryptFile(false, input, output, secret, options);

/** @type {typeof encryptFile} */
const decryptFile = (input, output, secret, options) =>
  cryptFile(true, input, output, secret, options);

module.exports = { decryptFile, encryptFile };
