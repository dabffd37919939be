'use strict';
// What the drop-in's ciphers can do beyond node:crypto's.
const { Buffer } = require('node:buffer');
const { viewBytes, wipe } = require('../core/bytes.js');
const { invalidArgument, unsupported } = require('../core/errors.js');
const { readKnownOptions, readOutput, readSignal, wellFormed } = require('../core/options.js');
const { yieldIfDue, whenSettled } = require('../core/scheduling.js');
const { createStopSignal } = require('../core/stop-signal.js');
const { dataEncoding } = require('./arguments.js');
const { FLOW, flowOf } = require('./flow.js');

/** @import { Transform, TransformCallback } from 'node:stream' */
/** @import { Stop } from '../core/stop-signal.js' */
/** @typedef {InstanceType<typeof import('./flow.js').Flow>} Flow */

/**
 * Lets `destroy` stop a stream's job.
 * @type {WeakMap<object, Stop>}
 */
const streamStops = new WeakMap();

/**
 * @param {unknown} cipher
 * @param {string} method
 */
function aesFlow(cipher, method) {
  const flow = flowOf(cipher);
  if (flow === undefined) throw unsupported(`${method} needs an AES cipher`);
  return flow;
}

/** @param {unknown} data */
function readBytes(data) {
  const bytes = viewBytes(data);
  if (bytes === undefined) throw invalidArgument('data', 'a Buffer, a typed array or a DataView');
  return bytes;
}

/**
 * @param {Flow} flow
 * @param {unknown} data
 * @param {unknown} encoding
 * @param {AbortSignal} [signal]
 */
async function updateInBackground(flow, data, encoding, signal) {
  if (typeof data !== 'string') return flow.updateAsync(readBytes(data), signal);
  const bytes = Buffer.from(data, dataEncoding(encoding).name);
  try {
    return await flow.updateAsync(bytes, signal);
  } finally {
    wipe(bytes);
  }
}

/**
 * @param {Transform} stream
 * @param {Flow} flow
 * @param {unknown} chunk
 * @param {string} encoding
 * @param {TransformCallback} callback
 */
function transformInBackground(stream, flow, chunk, encoding, callback) {
  const stop = streamStops.get(stream) ?? createStopSignal();
  streamStops.set(stream, stop);
  whenSettled(updateInBackground(flow, chunk, encoding, stop).finally(yieldIfDue), callback);
}

const EXTRA_METHODS = {
  /**
   * @param {unknown} data
   * @param {unknown} output
   * @param {unknown} [options]
   */
  updateInto(data, output, options) {
    if (options !== undefined) readKnownOptions(options, []);
    return aesFlow(this, 'updateInto').updateInto(readBytes(data), readOutput(output));
  },

  /**
   * @param {unknown} data
   * @param {unknown} [options]
   */
  async updateAsync(data, options) {
    const signal = readSignal(readKnownOptions(options, ['signal']).signal);
    if (typeof data === 'string') wellFormed('data', data);
    return updateInBackground(aesFlow(this, 'updateAsync'), data, 'utf8', signal);
  },

  /**
   * node:crypto's ciphers outlive their streams, so only an asynchronous one ends here.
   * @this {any}
   * @param {Error | null} error
   * @param {(error: Error | null) => void} callback
   */
  _destroy(error, callback) {
    if (this._options?.async === true) {
      streamStops.get(this)?.abort();
      this[FLOW]?.end();
    }
    callback(error);
  },
};

module.exports = { EXTRA_METHODS, transformInBackground };
