'use strict';

// Runs with MALLOC_PERTURB_, which makes glibc fill new memory with one byte. Prints a digest of
// every output, and of all the memory behind it: an unfilled byte makes the digest depend on that
// byte.

const { createHash } = require('node:crypto');
const aesni = require('aesni');
const { fitLength, keyFor } = require('../../../support/keys');
const { flipBit, sampleMessage, startCipher, startDecipher } = require('../../../support/messages');
const { MODES, cipherOf } = require('../../../support/modes');

async function digestOf(cipher) {
  const hash = createHash('sha256');
  const note = (value) =>
    hash.update(value instanceof Error ? value.message : new Uint8Array(value.buffer));
  const record = async (call) =>
    [await (async () => call())().catch((error) => error)].flat().forEach(note);
  for (const length of [1, 50, 65, 1500, 1536, /cfb[18]|wrap/.test(cipher.mode) ? 3001 : 270_001]) {
    const message = sampleMessage(cipher, fitLength(cipher, length));
    const { iv, plaintext } = message;
    const key = keyFor(message);
    const sealed = key.encrypt(iv, plaintext);
    const inputs = [sealed, flipBit(sealed, 8 * sealed.length - 1), sealed.subarray(1)];
    note(sealed);
    await record(() => key.encryptAsync(iv, plaintext));
    await record(() => aesni.encryptMany(Array(3).fill({ key, iv, data: plaintext })));
    await record(() => aesni.decryptMany(inputs.map((data) => ({ key, iv, data }))));
    for (const data of inputs) {
      await record(() => key.decrypt(iv, data));
      await record(() => key.decryptAsync(iv, data));
    }
    for (const method of ['update', 'updateAsync']) {
      const forged = { ciphertext: sealed, tag: cipher.authenticated && Buffer.alloc(16) };
      for (const [instance, data] of [
        [startCipher(aesni, message), plaintext],
        [startDecipher(aesni, message, forged), sealed],
      ]) {
        await record(() => instance[method](data));
        await record(() => instance.final());
      }
    }
  }
  return hash.digest('hex');
}

(async () => {
  const digests = { fresh: Buffer.allocUnsafeSlow(1500)[700] };
  for (const { mode } of MODES) digests[mode] = await digestOf(cipherOf(mode));
  console.log(JSON.stringify(digests));
})();
