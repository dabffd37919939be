'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pipeline } = require('node:stream/promises');
const aesni = require('aesni');
const { sampleMessage, startCipher, startDecipher } = require('../../support/messages');
const { MIB, describeModes } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const FILE_BYTES = 512 * MIB;
// Room for the chunks that await garbage collection, but not for half of the file.
const MAX_GROWTH_BYTES = 160 * MIB;

/** Writes a file of random bytes and returns its digest. */
function writeRandomFile(file) {
  const random = createRandom('large file');
  const hash = crypto.createHash('sha256');
  for (let written = 0; written < FILE_BYTES; written += MIB) {
    const chunk = random.bytes(MIB);
    hash.update(chunk);
    fs.appendFileSync(file, chunk);
  }
  return hash.digest('hex');
}

/**
 * Pipes `file` through `ciphers`. Returns the digest of each one's output and how far memory grew.
 */
async function pipeThrough(file, ciphers) {
  globalThis.gc();
  const startBytes = process.memoryUsage.rss();
  let peakBytes = startBytes;
  const hashes = ciphers.map(() => crypto.createHash('sha256'));
  const tapInto = (hash) =>
    async function* (chunks) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    };
  const watchMemory = async (chunks) => {
    for await (const _ of chunks) peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  };
  const stages = ciphers.flatMap((cipher, index) => [cipher, tapInto(hashes[index])]);
  await pipeline(fs.createReadStream(file), ...stages, watchMemory);
  return { digests: hashes.map((hash) => hash.digest('hex')), growthBytes: peakBytes - startBytes };
}

describe(`a file of ${FILE_BYTES / MIB} MiB piped through cipher streams`, () => {
  let folder, file, fileDigest;

  before(() => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-'));
    file = path.join(folder, 'plaintext');
    fileDigest = writeRandomFile(file);
  });

  after(() => fs.rmSync(folder, { recursive: true, force: true }));

  describeModes(['gcm', 'ctr', 'cbc'], (cipher) => {
    it('gives the bytes of node:crypto, and the file again, in flat memory', async () => {
      const message = sampleMessage(cipher);
      const reference = startCipher(crypto, message);
      const {
        digests: [ciphertextDigest],
      } = await pipeThrough(file, [reference]);
      const tag = cipher.authenticated ? reference.getAuthTag() : undefined;

      const encrypting = startCipher(aesni, message);
      const { digests, growthBytes } = await pipeThrough(file, [
        encrypting,
        startDecipher(aesni, message, { tag }),
      ]);
      assert.deepEqual(digests, [ciphertextDigest, fileDigest]);
      if (tag) assert.deepEqual(encrypting.getAuthTag(), tag);
      assert.ok(
        growthBytes < MAX_GROWTH_BYTES,
        `memory grew by ${Math.round(growthBytes / MIB)} MiB`,
      );
    });
  });
});
