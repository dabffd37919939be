'use strict';
// openEncrypted: verifies a stored file's two ends, and finds its secret.
const { Buffer } = require('node:buffer');
const { wipe } = require('../core/bytes.js');
const { abortError } = require('../core/errors.js');
const { readKnownOptions, readSignal } = require('../core/options.js');
const { createAbortController } = require('../core/stop-signal.js');
const { HEADER_BYTES, STREAM_OPTIONS, isNotAuthentic, notAuthentic } = require('./format.js');
const { Layout } = require('./layout.js');
const { EncryptedFile } = require('./ranges.js');
const { destroyAll, findSecret, segmentsForEach } = require('./secrets.js');
const { openSource } = require('./source.js');

/** @import { Segments } from './format.js' */
/** @import { Source } from './source.js' */

/**
 * @template T
 * @param {Promise<T>} work
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<T>}
 */
const unlessAborted = (work, signal) =>
  new Promise((resolve, reject) => {
    const abort = () => reject(abortError(signal));
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });

/**
 * The header and the last segment.
 * @param {InstanceType<typeof Source>} source
 * @param {InstanceType<typeof Layout>} layout
 * @param {AbortController} controller
 */
async function readEnds(source, layout, controller) {
  const { size } = source;
  if (layout.last === 0) {
    const all = size > 0 ? await source.read(0, size, controller) : Buffer.alloc(0);
    return [all.subarray(0, HEADER_BYTES), all.subarray(HEADER_BYTES)];
  }
  const header = source.read(0, HEADER_BYTES, controller);
  const position = layout.startOf(layout.last);
  return Promise.all([header, source.read(position, size - position, controller)]);
}

/**
 * Finds the secret under which the last segment is authentic.
 * @param {InstanceType<typeof Segments>[]} candidates
 * @param {InstanceType<typeof Layout>} layout
 * @param {Buffer[]} ends
 * @param {AbortSignal | undefined} signal
 */
async function verifyEnds(candidates, layout, [header, lastSegment], signal) {
  for (const segments of candidates) segments.readHeader(header);
  if (lastSegment.length === 0) throw notAuthentic('the file is cut off after its header');
  const { segments, index, plaintext } = await findSecret(candidates, (each) =>
    each.cryptAsync(lastSegment, true, signal, layout.last),
  ).catch((error) => {
    if (!isNotAuthentic(error)) throw error;
    throw notAuthentic(
      'the last segment is not authentic: the file is cut off, extended or damaged, ' +
        'or the key, the AAD or the segment size is wrong',
    );
  });
  wipe(plaintext);
  return { segments, index };
}

/**
 * @param {unknown} givenSource
 * @param {unknown} secret
 * @param {unknown} [options]
 */
async function openEncrypted(givenSource, secret, options) {
  const signal = readSignal(readKnownOptions(options, STREAM_OPTIONS).signal);
  if (signal?.aborted) throw abortError(signal);
  const controller = createAbortController();
  const candidates = segmentsForEach(true, secret, options);
  try {
    const source = await unlessAborted(openSource(givenSource), signal);
    const layout = new Layout(source.size, candidates[0].segmentBytes);
    const ends = await unlessAborted(readEnds(source, layout, controller), signal);
    const { segments, index } = await verifyEnds(candidates, layout, ends, signal);
    return new EncryptedFile(source, layout, segments, index);
  } catch (error) {
    destroyAll(candidates);
    throw error;
  } finally {
    controller.abort();
  }
}

module.exports = { openEncrypted };
