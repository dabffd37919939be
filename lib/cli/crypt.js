'use strict';
// aesni encrypt and aesni decrypt.
const fs = require('node:fs');
const tty = require('node:tty');
const { readFormat, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { Failure } = require('./failure.js');
const { startCoder } = require('./formats.js');
const { Input } = require('./input.js');
const { KEY_BYTES } = require('../files/format.js');
const { configure } = require('../core/threads.js');
const { Output } = require('./output.js');
const { isOneSource } = require('./places.js');
const { showProgress } = require('./progress.js');
const { readKeyFile, readPasswordFile } = require('./secret-files.js');

/**
 * malloc starts a large block 16 bytes into a page. On AMD's Zen 3 the kernel copies five times
 * slower to an address that is so little ahead of its source. These bytes move the start on to a
 * cache line.
 */
const SKIPPED_BYTES = 112;

/** @param {number} bytes */
const allocateForReading = (bytes) =>
  Buffer.allocUnsafeSlow(SKIPPED_BYTES + bytes).subarray(SKIPPED_BYTES);

/**
 * Three buffers take turns: one is read, one is crypted, one is written. A chunk waits for the next
 * read, which tells whether it is the last. No read is pending when this fails, since one on a
 * silent pipe would keep the process alive.
 * @param {InstanceType<typeof Input>} input
 * @param {import('./formats.js').Coder} coder
 * @param {InstanceType<typeof Output>} output
 */
async function pump(input, coder, output) {
  const buffers = [0, 1, 2].map(() => allocateForReading(coder.bufferBytes));
  let length = await input.read(buffers[0], coder.firstBytes);
  let writing = coder.header && output.write(coder.header);
  try {
    for (let turn = 0, isLast = false; !isLast; turn++) {
      writing?.catch(() => {}); // It is awaited below.
      const nextLength = await input.read(buffers[(turn + 1) % 3], coder.laterBytes);
      isLast = nextLength === 0;
      const result = coder.crypt(buffers[turn % 3], length, isLast);
      await writing;
      writing = output.write(result);
      length = nextLength;
    }
  } finally {
    await writing;
  }
}

/**
 * @param {boolean} decrypt
 * @param {import('./arguments.js').Values} values
 * @param {string[]} inputs
 */
async function crypt(decrypt, values, inputs) {
  const format = readFormat(values);
  if (inputs.length > 1) throw usage('only one input can be given');
  if (values.out === '') throw usage('--out needs a file name');
  if (format.secretFile === '-')
    throw usage('a key or password comes from a file, or from a pipe such as /dev/fd/3');
  const inputFile = inputs[0] ?? '-';
  const secretOption = format.kind === 'salted' ? '--password-file' : '--key-file';
  requireUnchanged('--out', values.out, true);
  // A file that was encrypted with a changed AAD opens with the same change.
  if (!decrypt) requireUnchanged('--aad', values.aad, true);
  requireUnchanged(secretOption, format.secretFile, false);
  requireUnchanged("the input's name", inputFile, false);
  if (isOneSource(format.secretFile, inputFile)) {
    throw new Failure('refused', `${secretOption} and the input are the same pipe or file`);
  }
  const secret =
    format.kind === 'salted'
      ? readPasswordFile(format.secretFile, (message) =>
          console.error(`aesni: warning: ${message}`),
        )
      : readKeyFile(
          format.secretFile,
          format.kind === 'raw' ? format.algorithm.keyBytes : KEY_BYTES,
          decrypt,
        );
  const input = new Input(inputFile);
  const output = new Output(values.out ?? '-', {
    force: Boolean(values.force),
    secret: decrypt,
    input: input.stats,
    secretFile: fs.statSync(format.secretFile, { bigint: true }),
  });
  // Writing, on a thread of its own, takes longer than reading and the cipher together.
  if (!process.env.AESNI_THREADS) configure({ threads: 1 });

  const showsBar =
    !values.quiet && tty.isatty(2) && !output.isTerminal && !input.stats.isCharacterDevice();
  const removeBar = showsBar ? showProgress(input) : undefined;
  let coder;
  try {
    coder = await startCoder(format, decrypt, secret, input);
    await pump(input, coder, output);
    input.close();
    output.commit();
  } finally {
    secret.fill(0);
    coder?.end();
    removeBar?.();
    output.discard();
  }
}

module.exports = { crypt };
