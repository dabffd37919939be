'use strict';

const { cmac: referenceCmac } = require('@noble/ciphers/aes.js');
const aesni = require('aesni');
const { assertSameBytes } = require('../support/assertions');
const { assertOwnsItsMemory, fitLength, randomCase, referenceSealed } = require('../support/keys');
const { describeCiphers, describeModes, everyMode, range } = require('../support/modes');
const { createRandom } = require('../support/random');

/**
 * Either side of a block, and of the sizes at which bytes travel to and from the addon in another
 * way.
 */
const LENGTHS = [0, 1, 15, 16, 17, 47, 48, 49, 63, 64, 65, 80, 81, 255, 256, 257, 1100];

function assertBothWays({ message, key, iv, plaintext, aad }) {
  const expected = referenceSealed(message);
  const [sealed, opened] = [
    key.encrypt(iv, plaintext, { aad }),
    key.decrypt(iv, expected, { aad }),
  ];
  assertSameBytes(sealed, expected, `encryption of ${plaintext.length} bytes`);
  assertSameBytes(opened, plaintext, `decryption of ${plaintext.length} bytes`);
  [sealed, opened].forEach(assertOwnsItsMemory);
}

describe('a prepared key matches the reference', () => {
  describeCiphers(everyMode, (cipher) => {
    it('message after message', () => {
      const random = createRandom(`keys ${cipher.name}`);
      const first = randomCase(random, cipher, 0);
      for (const length of LENGTHS) {
        const fresh = {
          iv: random.bytes(cipher.ivBytes),
          plaintext: random.bytes(fitLength(cipher, length)),
        };
        assertBothWays({ ...first, ...fresh, message: { ...first.message, ...fresh } });
      }
    });
  });

  describeModes(
    ({ authenticated }) => authenticated,
    (cipher) => {
      it('with each length of tag, IV and AAD', () => {
        const random = createRandom(`parameters ${cipher.name}`);
        const ivLengths = cipher.mode === 'siv' ? [0, 1, 16, 128] : cipher.ivLengths;
        const variants = [
          ...cipher.tagLengths.map((tagLength) => ({ tagLength })),
          ...ivLengths.map((length) => ({ iv: random.bytes(length) })),
          ...[0, 1, 256, 257, 3000].map((length) => ({ aad: random.bytes(length) })),
          { aad: undefined },
        ];
        for (const variant of variants) assertBothWays(randomCase(random, cipher, 70, variant));
      });
    },
  );

  describeModes(
    ({ padded }) => padded,
    (cipher) => {
      it('without padding', () => {
        const random = createRandom(`unpadded ${cipher.name}`);
        for (const length of [0, 16, 64, 80, 512])
          assertBothWays(randomCase(random, cipher, length, { padding: false }));
      });
    },
  );

  describeCiphers(['gcm'], (cipher) => {
    it('with every ending, after no turn of the main loop and after several', () => {
      const random = createRandom(`endings ${cipher.name}`);
      for (let blocks = 0; blocks <= 130; blocks++) {
        for (const rest of [0, random.integer(1, 15)]) {
          const iv = random.bytes(random.pick([12, 12, 16]));
          assertBothWays(randomCase(random, cipher, 16 * blocks + rest, { iv }));
        }
      }
    });
  });

  describeModes(['cbc-cts'], (cipher) => {
    it('in each order of the last blocks', () => {
      const random = createRandom('stealing');
      for (const ctsMode of ['CS1', 'CS2', 'CS3']) {
        for (const length of [16, 17, 32, 100])
          assertBothWays(randomCase(random, cipher, length, { ctsMode }));
      }
    });
  });
});

describe('cmac', () => {
  for (const keyBytes of [16, 24, 32]) {
    it(`matches the reference with a key of ${keyBytes} bytes`, () => {
      const random = createRandom(`cmac ${keyBytes}`);
      for (const length of [...range(0, 50), 255, 256, 257, 140_000]) {
        const [secret, data] = [random.bytes(keyBytes), random.bytes(length)];
        const tag = aesni.cmac(secret, data);
        assertSameBytes(tag, referenceCmac(data, secret), `tag of ${length} bytes`);
        assertOwnsItsMemory(tag);
      }
    });
  }
});
