'use strict';

const crypto = require('node:crypto');
const fs = require('node:fs/promises');
const os = require('node:os');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');
const aesni = require('../../lib/index.js');
const { alternate, speedups } = require('../harness/measure.js');
const { KiB, MiB, formatSize } = require('../harness/units.js');

const ROUNDS = 5;
const RANGE_BYTES = 64 * KiB;
const COLUMNS = ['the last 64 KiB', 'the whole file'];

/**
 * @param {AsyncIterable<Buffer>} stream
 * @param {Buffer} ending what the stream must end with
 */
async function drain(stream, ending) {
  let tail = Buffer.alloc(0);
  for await (const chunk of stream) {
    tail = Buffer.concat([tail, chunk.subarray(-ending.length)]).subarray(-ending.length);
  }
  if (!tail.equals(ending)) throw new Error('a range gave the wrong bytes');
}

/** @param {number} size */
async function measure(size) {
  const [secret, plaintext] = [32, size].map((length) => crypto.randomBytes(length));
  const ending = plaintext.subarray(-RANGE_BYTES);
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'aesni-bench-'));
  const name = path.join(folder, 'stored');
  /** @type {((handle: fs.FileHandle) => Promise<void>)[]} */
  const readers = [
    async (handle) => {
      const file = await aesni.openEncrypted(handle, secret);
      await drain(file.createReadStream({ start: size - ending.length }), ending);
      file.close();
    },
    (handle) =>
      pipeline(
        handle.createReadStream({ highWaterMark: MiB }),
        aesni.createDecryptStream(secret),
        (stream) => drain(stream, ending),
      ),
  ];
  const runners = readers.map((read, index) => ({
    name: COLUMNS[index],
    async runRound() {
      const started = performance.now();
      const handle = await fs.open(name);
      await read(handle).finally(() => handle.close());
      return performance.now() - started;
    },
  }));
  try {
    await fs.writeFile(name, aesni.createEncryptStream(secret).end(plaintext));
    const timings = await alternate(runners, ROUNDS);
    return { timings, ratios: speedups(timings) };
  } finally {
    await fs.rm(folder, { recursive: true });
  }
}

/** @type {import('./index.js').Suite['plan']} */
const plan = ({ sizes = [256 * MiB] }) => ({
  cells: sizes
    .filter((size) => size > 0)
    .map((size) => ({
      group: 'a segmented file',
      label: formatSize(size),
      params: { size },
      bytes: Math.min(size, RANGE_BYTES),
      measure: () => measure(size),
    })),
  columns: COLUMNS,
  notes: ['The file is in the page cache. Both times include opening it.'],
  omissions: [],
});

module.exports = { plan };
