'use strict';
// aesni rekey: decrypts and encrypts again in one pass, so that the plaintext is only ever in memory.
const { timingSafeEqual } = require('node:crypto');
const { USUAL_SEGMENT_SIZES } = require('../files/format.js');
const { MAX_SEGMENT_BYTES } = require('../files/passphrase.js');
const { syncExisting } = require('../files/places.js');
const { ReusedOutput, pump } = require('../files/pump.js');
const { Reader, readFromChunks } = require('../files/reader.js');
const { readRekeyFormats, usage } = require('./arguments.js');
const { requireUnchanged } = require('./argument-bytes.js');
const { cannot, forEachFile, isKind, refused, warn } = require('./failure.js');
const { startCoder } = require('./formats.js');
const { openInput } = require('./input.js');
const { Output, syncSecretFile } = require('./output.js');
const { isOnePipe } = require('./places.js');
const { showProgress } = require('./progress.js');
const { Prompt } = require('./prompt.js');
const { checkInputName, checkNames, isTyped, readSecret } = require('./sources.js');
const { verifyWhole } = require('./verify.js');

/** @import { Values } from './arguments.js' */
/** @import { Format, GetSecret } from './formats.js' */
/** @typedef {ReturnType<typeof readRekeyFormats>[number]} Authenticated */
/** @typedef {{ from: Authenticated, to: Authenticated, getOld: GetSecret, getNew: GetSecret }} Rotation */

/**
 * A file under a key does not store its segment size, so it keeps only one that readers will try.
 * @param {Authenticated} to
 * @param {number | undefined} found
 */
function keptSegmentSize({ kind, segmentSize }, found = 0) {
  const isStored = kind === 'passphrase' && found > 0 && found <= MAX_SEGMENT_BYTES;
  return segmentSize ?? (isStored || USUAL_SEGMENT_SIZES.includes(found) ? found : undefined);
}

/**
 * Whether an earlier run has rotated the file. That run may have ended before its last sync.
 * @param {string} file
 * @param {Rotation} rotation
 * @param {boolean | undefined} quiet
 */
async function isDoneAlready(file, { to, getNew }, quiet) {
  try {
    await verifyWhole(to, getNew, openInput(file), quiet);
  } catch (error) {
    if (isKind(error, 'notAuthentic')) return false;
    throw error;
  }
  await syncSecretFile(to);
  await syncExisting(file).catch((error) => {
    throw cannot('io', `sync ${file}`, error);
  });
  if (!quiet) console.error(`aesni: note: ${file} was rekeyed already`);
  return true;
}

/**
 * Gives whether the file had an older format, or nothing if it was left as it is.
 * @param {string} file
 * @param {Rotation} rotation
 * @param {Values} values
 */
async function rekeyFile(file, rotation, { out, force, quiet }) {
  const { from, to, getOld, getNew } = rotation;
  const input = openInput(file);
  const output = new Output(out ?? file, {
    force: Boolean(force) || out === undefined,
    secret: false,
    input,
    formats: [from, to],
  });
  const memory = new ReusedOutput();
  let decoder, plaintext, encoder, removeBar;
  try {
    if (out === undefined && (file === '-' || !input.stats?.isFile()))
      throw usage(`${input.name} is not a file that can be replaced; use --out`);
    await output.open();
    try {
      decoder = await startCoder(from, true, getOld, input);
      plaintext = new Reader(readFromChunks(decoder.chunks(memory)), Number(input.stats?.size));
      await plaintext.peek(1);
    } catch (error) {
      const mayBeDone = output.file?.replacesInput && file !== '-' && isKind(error, 'notAuthentic');
      if (mayBeDone && (await isDoneAlready(file, rotation, quiet))) return undefined;
      throw error;
    }
    const segmentSize = keptSegmentSize(to, decoder.segmentSize);
    encoder = await startCoder({ ...to, segmentSize }, false, getNew, {
      name: input.name,
      reader: plaintext,
    });
    if (!quiet) removeBar = showProgress(input, output);
    await pump(encoder, output);
    await output.commit();
  } finally {
    for (const coder of [decoder, encoder]) coder?.end();
    removeBar?.();
    input.close();
    await output.discard();
    for (const holder of [memory, plaintext]) await holder?.wipe();
  }
  if (output.file?.replacesInput && Number(input.stats?.nlink) > 1)
    warn(`${output.name} had other hard links, which still open with the old secret`);
  return Boolean(decoder.isOutdated);
}

/**
 * @param {Format} from
 * @param {Format} to
 * @param {Values} values
 * @param {string[]} files
 */
function checkRekeyNames(from, to, values, files) {
  if (files.length === 0) throw usage('rekey needs an input: a file, or "-" with --out');
  checkNames([from, to], values.out, files);
  if (files.length === 1) checkInputName([from, to], files[0]);
  else if (values.out !== undefined) throw usage('--out takes only one input');
  requireUnchanged('--new-aad', values['new-aad'], true);
  if (from.secretOption === to.secretOption || !from.secretFile || !to.secretFile) return;
  if (isOnePipe(from.secretFile, to.secretFile))
    throw refused(`--${from.secretOption} and --${to.secretOption} are the same pipe`);
}

/** @type {(a: Buffer | undefined, b: Buffer | undefined) => boolean} */
const isSameSecret = (a, b) => Boolean(a && b && a.length === b.length && timingSafeEqual(a, b));

/**
 * @param {Values} values
 * @param {string[]} files
 */
async function rekey(values, files) {
  const [from, to] = readRekeyFormats(values);
  checkRekeyNames(from, to, values, files);
  const keepsSecret = from.secretOption === to.secretOption;
  // One prompt for both passphrases, so that echo stays off while the old one is checked.
  const prompt = new Prompt(isTyped(from) ? from.secretOption : to.secretOption);
  /** @type {Buffer | undefined} */
  let oldSecret;
  /** @type {Buffer | undefined} */
  let newSecret;
  const getOld = async () => {
    oldSecret ??= await prompt.ask(keepsSecret ? 'Passphrase' : 'Old passphrase', false);
    if (keepsSecret || newSecret) prompt.close();
    return oldSecret;
  };
  const getNew = async () => {
    newSecret ??= keepsSecret ? await getOld() : await prompt.ask('New passphrase', true);
    prompt.close();
    return newSecret;
  };
  try {
    // A secret that is kept encrypts too, and must be fit for that.
    oldSecret = await readSecret(from, !keepsSecret, files[0]);
    newSecret = keepsSecret ? oldSecret : await readSecret(to, false, files[0]);
    let changesNothing = false;
    await forEachFile(files, async (file) => {
      checkInputName([from, to], file);
      const wasOutdated = await rekeyFile(file, { from, to, getOld, getNew }, values);
      changesNothing ||= wasOutdated === false && isSameSecret(oldSecret, newSecret);
    });
    if (changesNothing && (from.aad ?? '') === (to.aad ?? ''))
      warn('the new secret is the same as the old one');
  } finally {
    for (const secret of [oldSecret, newSecret]) secret?.fill(0);
    prompt.close();
  }
}

module.exports = { rekey };
