'use strict';

const assert = require('node:assert/strict');
const { createCipheriv, createKey } = require('aesni');
const { coded, randomCase } = require('../../support/keys');
const { describeCiphers, range } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const ENCODINGS = ['base64url', 'base64', 'hex'];
const key = createKey('aes-256-gcm', Buffer.alloc(32, 1));

describe('sealText and openText', () => {
  describeCiphers(
    ({ authenticated }) => authenticated,
    (cipher) => {
      it('are seal and open, on each side of every size that changes the way', () => {
        const { key } = randomCase(createRandom(`tokens ${cipher.name}`), cipher, 0);
        const lengths = [
          ...range(0, 70),
          228,
          229,
          256,
          257,
          1000,
          21845,
          21846,
          49124,
          49125,
          7e4,
        ];
        lengths.forEach((length, index) => {
          const text = (index % 2 ? '€' : 'a').repeat(length);
          const encoding = ENCODINGS[index % 3];
          const aad = [undefined, 'row é', Buffer.from('row'), 'long'.repeat(100)][index % 4];
          const token = key.sealText(text, { aad, encoding });
          assert.equal(key.open(Buffer.from(token, encoding), { aad }).toString(), text);
          assert.equal(
            key.openText(key.seal(text, { aad }).toString(encoding), { aad, encoding }),
            text,
          );
        });
      });
    },
  );

  it('keep a byte-order mark, NUL and astral characters, in base64url by default', () => {
    const text = '\ufeff\0😀'.repeat(30);
    assert.match(key.sealText(text), /^[\w-]+$/);
    assert.equal(key.openText(key.sealText(text)), text);
  });

  for (const encoding of ENCODINGS) {
    it(`take one spelling of a box in ${encoding}`, () => {
      const tokens = range(1, 30).map(() => key.sealText('x'.repeat(99), { encoding }));
      const last = (token) => token.search(/.=*$/);
      const respellings = [
        (token) => ` ${token}`,
        (token) => `${token}\n`,
        (token) => `${token}=`,
        (token) => token.replace(/=+$/, ''),
        (token) => token.toUpperCase(),
        (token) => token.replace(/[-_+/]/, (c) => ({ '-': '+', _: '/', '+': '-', '/': '_' })[c]),
        (token) => String.fromCharCode(token.charCodeAt(0) + 256) + token.slice(1),
        (token) =>
          token.slice(0, last(token)) +
          String.fromCharCode(token.charCodeAt(last(token)) + 1) +
          token.slice(last(token) + 1),
        () => '',
      ];
      for (const token of tokens) {
        for (const other of respellings.map((respell) => respell(token))) {
          if (other !== token)
            assert.throws(() => key.openText(other, { encoding }), coded('AUTH_FAILED'));
        }
      }
      assert.throws(
        () => key.openText(tokens[0], { encoding, aad: 'other' }),
        coded('AUTH_FAILED'),
      );
    });
  }

  it('refuse wrong types, unknown options, a mode without a tag and a destroyed key', () => {
    const token = key.sealText('text');
    for (const method of ['sealText', 'openText']) {
      for (const options of [{ associatedData: 'a' }, { encoding: 'utf8' }, { aad: 1 }, 'hex']) {
        assert.throws(() => key[method](token, options), coded('INVALID_ARGUMENT'));
      }
      for (const value of [undefined, 1, Buffer.from(token)]) {
        assert.throws(() => key[method](value), coded('INVALID_ARGUMENT'));
      }
      assert.throws(
        () => createKey('aes-128-ctr', Buffer.alloc(16))[method](token),
        coded('UNSUPPORTED'),
      );
      const gone = createKey('aes-256-gcm', Buffer.alloc(32, 1));
      gone.destroy();
      assert.throws(() => gone[method](token), coded('KEY_DESTROYED'));
    }
  });

  it('leave alone a cipher that waits for its first call', () => {
    const start = () => createCipheriv('aes-256-gcm', Buffer.alloc(32, 2), Buffer.alloc(12, 3));
    const [expected, token] = [start().update('text'), key.sealText('other')];
    for (const between of [() => key.sealText('other'), () => key.openText(token)]) {
      const waiting = start();
      between();
      assert.deepEqual(waiting.update('text'), expected);
    }
  });
});
