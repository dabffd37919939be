'use strict';
// openEncrypted: verifies a stored file's two ends, and finds its secret.
const { Buffer } = require('node:buffer');
const { wipe } = require('../core/bytes.js');
const { abortError } = require('../core/errors.js');
const { readKnownOptions, readSignal } = require('../core/options.js');
const { unlessAborted } = require('../core/scheduling.js');
const { createAbortController } = require('../core/stop-signal.js');
const { HEADER_BYTES, STREAM_OPTIONS, isNotAuthentic, notAuthentic } = require('./format.js');
const { Layout } = require('./layout.js');
const { EncryptedFile } = require('./ranges.js');
const { destroyAll, findSecret, segmentsForEach } = require('./secrets.js');
const { openSource } = require('./source.js');

/** @import { Segments } from './format.js' */
/** @import { Source } from './source.js' */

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
 * Finds the secret and the layout under which the last segment is authentic.
 * @param {InstanceType<typeof Segments>[]} candidates
 * @param {InstanceType<typeof Layout>[]} layouts
 * @param {Buffer[]} ends with the longest of the layouts' last segments
 * @param {AbortSignal | undefined} signal
 */
async function verifyEnds(candidates, layouts, [header, tail], signal) {
  for (const segments of candidates) segments.readHeader(header);
  if (tail.length === 0) throw notAuthentic('the file is cut off after its header');
  for (const layout of layouts) {
    const segment = tail.subarray(layout.startOf(layout.last) - layout.startOf(layout.last + 1));
    try {
      const { segments, index, plaintext } = await findSecret(candidates, (each) =>
        each.decryptInBackground(layout.last, true, segment, signal),
      );
      wipe(plaintext);
      segments.sizes = [layout.segmentBytes];
      return { segments, index, layout };
    } catch (error) {
      if (!isNotAuthentic(error)) throw error;
    }
  }
  throw notAuthentic(
    'the last segment is not authentic: the file is cut off, extended or damaged, ' +
      'or the key, the AAD or the segment size is wrong',
  );
}

/**
 * A last segment that is short enough for either size verifies under both, once the bytes before it
 * are cut or padded to suit. Its plaintext would then be served at the wrong place, and with the
 * wrong length of the file. Only a full segment proves the size.
 * @param {InstanceType<typeof Source>} source
 * @param {InstanceType<typeof Segments>} segments
 * @param {InstanceType<typeof Layout>} layout
 * @param {AbortController} controller
 * @param {AbortSignal | undefined} signal
 */
async function verifyFirst(source, segments, layout, controller, signal) {
  const reading = source.read(HEADER_BYTES, layout.segmentBytes - HEADER_BYTES, controller);
  wipe(await segments.decryptInBackground(0, false, await unlessAborted(reading, signal), signal));
}

/**
 * @param {unknown} givenSource
 * @param {unknown} secret
 * @param {unknown} [options]
 */
async function openEncrypted(givenSource, secret, options) {
  const given = readKnownOptions(options, STREAM_OPTIONS);
  const signal = readSignal(given.signal);
  if (signal?.aborted) throw abortError(signal);
  const controller = createAbortController();
  const candidates = segmentsForEach(true, secret, given);
  try {
    const source = await unlessAborted(openSource(givenSource), signal);
    const layouts = candidates[0].sizes.map((size) => new Layout(source.size, size));
    const ends = await unlessAborted(
      readEnds(source, layouts[layouts.length - 1], controller),
      signal,
    );
    const { segments, index, layout } = await verifyEnds(candidates, layouts, ends, signal);
    const fitsEither =
      layouts.length > 1 && source.size - layout.startOf(layout.last) <= layouts[0].segmentBytes;
    if (fitsEither && layout.last > 0)
      await verifyFirst(source, segments, layout, controller, signal);
    return new EncryptedFile(source, layout, segments, index);
  } catch (error) {
    destroyAll(candidates);
    throw error;
  } finally {
    controller.abort();
  }
}

module.exports = { openEncrypted };
