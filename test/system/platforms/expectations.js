'use strict';
// What program/ must compute, worked out on the host without the package.
const { KIB, MIB, MODES, cipherOf, usableLengths } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');
const { digest, textOf } = require('./program/data');

/**
 * Short enough for the mailbox; past the widest loop, with a tail; long enough for a background
 * job.
 */
const lengthsFor = ({ stepBytes }) => [24, stepBytes === 1 ? 1717 : 1720, 4 * KIB];
/** These are long enough to be split between threads. */
const LONG = {
  gcm: MIB + 5,
  ctr: MIB + 5,
  cbc: MIB + 5,
  xts: MIB + 5,
  ocb: MIB + 5,
  ccm: 64 * KIB,
};

function expectation(cipher, length) {
  const { name, mode, authenticated, oneShot } = cipher;
  const random = createRandom(`${name} ${length}`);
  const [key, iv] = [random.bytes(cipher.keyBytes), random.bytes(cipher.ivBytes)];
  const aad = authenticated ? random.bytes(21) : undefined;
  const tagLength = authenticated ? 16 : undefined;
  const { ciphertext, tag = Buffer.alloc(0) } = referenceEncrypt({
    cipher,
    key,
    iv,
    aad,
    tagLength,
    plaintext: textOf(length),
  });
  const hex = Object.entries({ key, iv, aad, tag }).map(([field, bytes]) => [
    field,
    bytes?.toString('hex'),
  ]);
  return { name, mode, oneShot, length, ...Object.fromEntries(hex), digest: digest(ciphertext) };
}

const expectations = () =>
  MODES.flatMap(({ mode, keyBits }) =>
    keyBits.flatMap((bits) => {
      const cipher = cipherOf(mode, bits);
      const lengths = [
        ...lengthsFor(cipher),
        ...(bits === 256 && mode in LONG ? [LONG[mode]] : []),
      ];
      return usableLengths(cipher, lengths).map((length) => expectation(cipher, length));
    }),
  );

module.exports = { expectations };
