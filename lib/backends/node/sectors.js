'use strict';
// Many XTS sectors on node:crypto, which takes one in each cipher.
const { copyOf, lengthOf, slice, wipe } = require('../../core/bytes.js');
const { createNodeCipher } = require('../../core/node-crypto.js');
const { decrypts } = require('../../core/request.js');
const { move, obstacleFor, runToEnd, runWithYields } = require('./slices.js');

/** Each is about a millisecond of work. */
const MAX_STEP_SECTORS = 128;
const MAX_STEP_BYTES = 1 << 18;

class SectorsRun {
  #written = 0;

  /**
   * @param {import('../types.js').Request} request
   * @param {import('node:crypto').KeyObject} secret
   * @param {Uint8Array} output
   */
  constructor(request, secret, output) {
    this.request = request;
    this.secret = secret;
    this.output = output;
    this.tweak = copyOf(request.iv);
  }

  /** @returns {import('./slices.js').Steps<number>} */
  *#steps() {
    const { key, flags, data, sectorBytes, size } = this.request;
    const { secret, tweak, output } = this;
    const perStep = Math.min(MAX_STEP_SECTORS, Math.ceil(MAX_STEP_BYTES / sectorBytes));
    for (let count = 1; this.#written < size; count++) {
      const cipher = createNodeCipher(decrypts(flags), key.setup.algorithm.name, secret, tweak);
      const sector = cipher.update(slice(data, this.#written, sectorBytes));
      this.#written = move(sector, output, this.#written);
      // A little-endian increment. The sector's number is no secret.
      for (let i = 0; i < 16 && ++tweak[i] > 255; i++);
      if (count % perStep === 0) yield;
    }
    return size;
  }

  run() {
    return runToEnd(this.#steps());
  }

  /** @param {AbortSignal} [signal] */
  async runAsync(signal) {
    const { output } = this;
    const outcome = await runWithYields(
      this.#steps(),
      obstacleFor([this.request.data, output], signal),
    );
    if (outcome < 0 && lengthOf(output) > 0) wipe(slice(output, 0, this.#written));
    return outcome;
  }
}

module.exports = { SectorsRun };
