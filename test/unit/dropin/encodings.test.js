'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const {
  assertBehavesLikeNode,
  assertReturnsLikeNode,
  assertThrowsLikeNode,
} = require('../../support/assertions');
const { finish, sampleMessage, startCipher, startDecipher } = require('../../support/messages');
const { cipherOf, describeModes } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { referenceEncrypt } = require('../../support/reference');

const ENCODINGS = [
  'utf8',
  'utf-8',
  'hex',
  'HEX',
  'base64',
  'base64url',
  'latin1',
  'binary',
  'ascii',
  'utf16le',
];
const TEXT = Buffer.from('aé€😀'.repeat(12));
const CTR = sampleMessage(cipherOf('ctr'), 0, { plaintext: TEXT });
const GCM = sampleMessage(cipherOf('gcm'));

describe('strings', () => {
  describeModes(['cbc', 'ctr'], (cipher) => {
    const message = sampleMessage(cipher, 0, { plaintext: TEXT });

    for (const encoding of ENCODINGS) {
      it(`go in as ${encoding}, each call on its own`, () => {
        const texts = [0, 2, 10, 64, 120].map((length) => TEXT.toString(encoding, 0, length));
        assertReturnsLikeNode((api) => {
          const instance = startCipher(api, message);
          return [...texts, texts[4].repeat(20)].map((text) => instance.update(text, encoding));
        });
      });

      it(`come out as ${encoding}, with split characters carried over`, () => {
        const pieces = createRandom(encoding).split(referenceEncrypt(message).ciphertext, 7);
        assertReturnsLikeNode((api) => {
          const instance = startDecipher(api, message);
          return [
            ...pieces.map((piece) => instance.update(piece, null, encoding)),
            instance.final(encoding),
          ];
        });
      });
    }
  });

  it('come out as from node:crypto, whatever the bytes and wherever they are cut', () => {
    const random = createRandom('any bytes');
    const LEADS = [0x41, 0x80, 0xbf, 0xc3, 0xe2, 0xf0, 0xf8, 0xfe, 0xff, 0xd8];
    for (let round = 0; round < 300; round++) {
      const encoding = random.pick(['utf8', 'utf8', 'base64', 'base64url', 'utf16le']);
      const plaintext = random
        .bytes(random.integer(0, 90))
        .map((byte) => (round % 2 ? LEADS[byte % 10] : byte));
      const pieces = random.split(
        referenceEncrypt({ ...CTR, plaintext }).ciphertext,
        random.pick([2, 5, 80]),
      );
      assertReturnsLikeNode((api) => {
        const decipher = startDecipher(api, CTR);
        return [
          ...pieces.map((piece) => decipher.update(piece, null, encoding)),
          decipher.final(encoding),
        ];
      });
    }
  });

  it('work on either side of the size of the scratch memory', () => {
    const message = sampleMessage(cipherOf('cbc'));
    for (const text of [21845, 21846]
      .map((n) => '€'.repeat(n))
      .concat([65520, 65536, 65537].map((n) => 'a'.repeat(n)))) {
      for (const [from, to] of [
        ['utf8', 'base64'],
        ['latin1', 'hex'],
        ['utf8', undefined],
      ]) {
        assertReturnsLikeNode((api) => {
          const cipher = startCipher(api, message);
          return [
            cipher.update('odd length', 'utf8', to),
            cipher.update(text, from, to),
            cipher.final(to),
          ];
        });
      }
    }
  });

  it('stay intact as the key and IV while a getter of the options runs another cipher', () => {
    assertReturnsLikeNode((api) => {
      const options = {
        get authTagLength() {
          startCipher(api, CTR).update(TEXT, null, 'hex');
          startCipher(api, CTR).update('x'.repeat(100), 'utf8', 'hex');
          return 16;
        },
      };
      return [GCM.key, 'k'.repeat(32)].map((key) =>
        api.createCipheriv('aes-256-gcm', key, 'twelve bytes', options).update(TEXT),
      );
    });
  });

  it('are UTF-8 when the input encoding is missing or unknown', () => {
    for (const encoding of [undefined, null, '', 'buffer', 'no-such-encoding', 42]) {
      assertReturnsLikeNode((api) => startCipher(api, CTR).update('é€\ud800', encoding));
    }
  });

  it('are decoded as leniently as by node:crypto', () => {
    for (const [text, encoding] of [
      ['00zz11', 'hex'],
      ['YW Jj\nZA', 'base64'],
      ['-_+/', 'base64'],
      ['€', 'latin1'],
    ]) {
      assertReturnsLikeNode((api) => startCipher(api, CTR).update(text, encoding));
    }
  });

  it('may be hex of odd length in setAAD(), but not in update()', () => {
    assertThrowsLikeNode((api) => startCipher(api, GCM).update('abc', 'hex'));
    assertReturnsLikeNode((api) => {
      const cipher = startCipher(api, GCM).setAAD('abc', { encoding: 'hex' });
      return [cipher.final(), cipher.getAuthTag()];
    });
  });

  it('serve as AAD and as tags', () => {
    const { ciphertext, tag } = referenceEncrypt({ ...GCM, aad: TEXT });
    for (const encoding of ['hex', 'base64', 'latin1']) {
      const decipher = startDecipher(aesni, GCM).setAuthTag(tag.toString(encoding), encoding);
      decipher
        .setAAD(TEXT.toString('utf8', 0, 10))
        .setAAD(TEXT.toString(encoding, 10), { encoding });
      assert.deepEqual(finish(decipher, ciphertext), GCM.plaintext);
    }
  });
});

describe('the input encoding', () => {
  it('is ignored for binary data', () => {
    assertReturnsLikeNode((api) => startCipher(api, CTR).update(Buffer.from('abc'), 'hex'));
  });
});

describe('the output encoding', () => {
  const cutCharacter = referenceEncrypt(CTR).ciphertext.subarray(0, 4);

  it('flushes a cut character in final(encoding), and drops it in final()', () => {
    for (const [encoding, rest] of [
      ['utf8', '\ufffd'],
      [undefined, Buffer.alloc(0)],
    ]) {
      const decipher = startDecipher(aesni, CTR);
      assert.equal(decipher.update(cutCharacter, null, 'utf8'), 'aé');
      assert.deepEqual(decipher.final(encoding), rest);
    }
  });

  it('may be mixed with its aliases and with Buffers', () => {
    assertReturnsLikeNode((api) => {
      const cipher = startCipher(api, CTR);
      return ['latin1', 'buffer', 'binary', '', null, 'LATIN1'].map((encoding) =>
        cipher.update(TEXT, null, encoding),
      );
    });
  });

  for (const [problem, encoding] of [
    ['changed', 'base64'],
    ['unknown', 'no-such-encoding'],
  ]) {
    it(`throws when ${problem}, after the data was consumed`, () => {
      const start = (api) => {
        const cipher = startCipher(api, CTR);
        if (problem === 'changed') cipher.update(TEXT, null, 'hex');
        return cipher;
      };
      assertThrowsLikeNode((api) => start(api).update(TEXT, null, encoding));
      assertThrowsLikeNode((api) => start(api).final(encoding));
      assertReturnsLikeNode((api) => {
        const cipher = start(api);
        assert.throws(() => cipher.update(TEXT, null, encoding));
        return cipher.update(TEXT);
      });
    });
  }

  it("treats 'BUFFER' as node:crypto does", () => {
    assertBehavesLikeNode((api) => startCipher(api, CTR).update(TEXT, null, 'BUFFER'));
  });
});
