'use strict';
// aesni verify.
const { yieldToEventLoop } = require('../core/scheduling.js');
const { pump } = require('../files/pump.js');
const { readFormat, usage } = require('./arguments.js');
const { forEachFile } = require('./failure.js');
const { OUTDATED, startCoder } = require('./formats.js');
const { openInput } = require('./input.js');
const { showProgress } = require('./progress.js');
const { Prompt } = require('./prompt.js');
const { checkInputName, checkNames, readSecret } = require('./sources.js');

/** Its `write` yields, so that signals and the progress bar are served. */
const NOWHERE = { isTerminal: false, isPipe: false, write: yieldToEventLoop };

/**
 * Reads all of the input, and closes it.
 * @param {import('./formats.js').Format} format
 * @param {import('./formats.js').GetSecret} getSecret
 * @param {import('./input.js').Input} input
 * @param {boolean | undefined} quiet
 */
async function verifyWhole(format, getSecret, input, quiet) {
  let removeBar, coder;
  try {
    coder = await startCoder(format, true, getSecret, input);
    if (!quiet) removeBar = showProgress(input, NOWHERE);
    await pump(coder, NOWHERE);
    return coder;
  } finally {
    coder?.end();
    removeBar?.();
    input.close();
    await input.reader.wipe();
  }
}

/**
 * @param {import('./arguments.js').Values} values
 * @param {string[]} given
 */
async function verify(values, given) {
  if (values.cipher !== undefined)
    throw usage("verify takes no --cipher: OpenSSL's formats hold nothing to check a file by");
  if (values.out !== undefined || values.force)
    throw usage('verify writes nothing, and takes no --out or --force');
  const format = readFormat(values);
  const files = given.length > 0 ? given : ['-'];
  checkNames([format], undefined, files);
  if (files.length === 1) checkInputName([format], files[0]);
  let secret = await readSecret(format, true, files[0]);
  const prompt = new Prompt(format.secretOption);
  const getSecret = async () =>
    (secret ??= await prompt.ask('Passphrase', false).finally(() => prompt.close()));
  await forEachFile(files, async (file) => {
    checkInputName([format], file);
    const { isOutdated } = await verifyWhole(format, getSecret, openInput(file), values.quiet);
    if (isOutdated && !values.quiet)
      console.error(`aesni: note: ${files.length > 1 ? file : 'this file'} ${OUTDATED}`);
  }).finally(() => secret?.fill(0));
}

module.exports = { verify, verifyWhole };
