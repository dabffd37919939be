'use strict';
// The segmented format from its first byte to its last, for the streams, the file calls and the command.
const { allocate } = require('../core/bytes.js');
const { HEADER_BYTES, TAG_BYTES, isNotAuthentic } = require('./format.js');
const { destroyAll, findSecret } = require('./secrets.js');

/** @import { Coder, OutputMemory } from './pump.js' */
/** @typedef {InstanceType<typeof import('./format.js').Segments>} Segments */

/** More would hold up the event loop, if they are tiny. */
const MAX_SEGMENTS_IN_CHUNK = 256;

/** @implements {Coder} */
class SegmentedCoder {
  #reader;
  #candidates;
  #signal;
  #prefix;
  /** What a segment's input gains. */
  #growth;
  #index = 1;
  isDone = false;
  /** @type {unknown} */
  #failure;
  /**
   * A file of one segment fits any size that it is not too long for, and so leaves this unknown.
   * @type {number | undefined}
   */
  segmentSize;

  /**
   * @param {InstanceType<typeof import('./reader.js').Reader>} reader
   * @param {Segments[]} candidates one for each secret. The first encrypts.
   * @param {AbortSignal} [signal]
   * @param {Uint8Array} [prefix] to be written before the header
   */
  constructor(reader, candidates, signal, prefix = allocate(0)) {
    this.#reader = reader;
    this.#candidates = candidates;
    this.#signal = signal;
    this.#prefix = prefix;
    this.#growth = candidates[0].decrypts ? -TAG_BYTES : TAG_BYTES;
  }

  /**
   * Only the last segment is followed by no byte.
   * @param {number} segmentBytes
   */
  async #peekFirst(segmentBytes) {
    const fullBytes = segmentBytes - HEADER_BYTES - Math.max(0, this.#growth);
    const input = await this.#reader.peek(fullBytes + 1);
    return { input: input.subarray(0, fullBytes), isLast: input.length <= fullBytes };
  }

  /**
   * The header goes out with the first segment: S3 refuses a short chunk that is not the last.
   * @param {OutputMemory} memory
   */
  async #encryptFirst(memory) {
    const [segments] = this.#candidates;
    destroyAll(this.#candidates.slice(1));
    // Before any waiting, since this wipes the secret.
    const header = segments.makeHeader();
    const [segmentBytes] = segments.sizes;
    const { input, isLast } = await this.#peekFirst(segmentBytes);
    const start = this.#prefix.length + HEADER_BYTES;
    const output = await memory.next(start + input.length + TAG_BYTES);
    output.set(this.#prefix);
    output.set(header, this.#prefix.length);
    await segments.crypt(0, isLast, input, output.subarray(start), this.#signal);
    return { segments, segmentBytes, input, output, isLast };
  }

  /**
   * Finds the secret and the segment size under which the first segment is authentic.
   * @param {OutputMemory} memory
   */
  async #decryptFirst(memory) {
    const header = await this.#reader.take(HEADER_BYTES);
    for (const segments of this.#candidates) segments.readHeader(header);
    const { sizes } = this.#candidates[0];
    for (let attempt = 0; ; attempt++) {
      const segmentBytes = sizes[attempt];
      const { input, isLast } = await this.#peekFirst(segmentBytes);
      const output = await memory.next(Math.max(0, input.length - TAG_BYTES));
      try {
        const { segments } = await findSecret(this.#candidates, (each) =>
          each.crypt(0, isLast, input, output, this.#signal),
        );
        return { segments, segmentBytes, input, output, isLast };
      } catch (error) {
        if (!isNotAuthentic(error) || isLast || attempt === sizes.length - 1) throw error;
      }
    }
  }

  /** @param {OutputMemory} memory */
  async #cryptFirst(memory) {
    const first = this.#candidates[0].decrypts
      ? this.#decryptFirst(memory)
      : this.#encryptFirst(memory);
    const { segments, segmentBytes, input, output, isLast } = await first;
    segments.sizes = [segmentBytes];
    this.#candidates = [segments];
    this.#reader.skip(input.length);
    this.isDone = isLast;
    if (!isLast) this.segmentSize = segmentBytes;
    return output;
  }

  /** @param {OutputMemory} memory */
  async #cryptMore(memory) {
    const [segments] = this.#candidates;
    const [segmentBytes] = segments.sizes;
    const fullBytes = segmentBytes - Math.max(0, this.#growth);
    const most = Math.max(
      1,
      Math.min(MAX_SEGMENTS_IN_CHUNK, Math.floor(memory.chunkBytes / segmentBytes)),
    );
    const all = await this.#reader.peek(fullBytes + 1, most * fullBytes + 1);
    // The last segment gets a chunk of its own.
    const isLast = all.length <= fullBytes;
    const count = isLast ? 1 : Math.min(most, Math.floor((all.length - 1) / fullBytes));
    const inputBytes = isLast ? all.length : fullBytes;
    const outputBytes = Math.max(0, inputBytes + this.#growth);
    const output = await memory.next(count * outputBytes);
    let done = 0;
    try {
      for (; done < count; done++) {
        const input = all.subarray(done * inputBytes, (done + 1) * inputBytes);
        const room = output.subarray(done * outputBytes, (done + 1) * outputBytes);
        await segments.crypt(this.#index++, isLast, input, room, this.#signal);
      }
    } catch (error) {
      // The segments before it are verified, and go out first.
      if (done === 0) throw error;
      this.#failure = error;
    }
    this.#reader.skip(done * inputBytes);
    this.isDone = isLast;
    return output.subarray(0, done * outputBytes);
  }

  /** @param {OutputMemory} memory */
  async *chunks(memory) {
    yield this.#cryptFirst(memory);
    while (!this.isDone) {
      if (this.#failure) throw this.#failure;
      yield this.#cryptMore(memory);
    }
  }

  end() {
    destroyAll(this.#candidates);
  }
}

module.exports = { SegmentedCoder };
