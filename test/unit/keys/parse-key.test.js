'use strict';
// test/unit/cli/secret-files.test.js has the many ways to save a key file, which the same parser reads.

const assert = require('node:assert/strict');
const { parseKey } = require('aesni');
const { evaluateInChild } = require('../../support/child');
const { createRandom } = require('../../support/random');

const KEY = createRandom('parseKey').bytes(32);
const hex = KEY.toString('hex');

describe('parseKey()', () => {
  it('reads what Node encodes, as text or bytes, at any length', () => {
    const random = createRandom('encodings');
    for (const bytes of [16, 17, 18, 24, 32, 48, 64, 1024]) {
      for (let round = 0; round < 10; round++) {
        const key = random.bytes(bytes);
        assert.deepEqual(parseKey(key, { bytes }), key);
        for (const text of ['hex', 'base64', 'base64url'].map((form) => key.toString(form))) {
          assert.deepEqual(parseKey(text, { bytes }), key);
          assert.deepEqual(parseKey(Buffer.from(`${text}\n`), { bytes }), key);
        }
      }
    }
  });

  it('takes random keys for neither sentences nor text', () => {
    const random = createRandom('random keys');
    for (const bytes of [16, 24, 32]) {
      for (let round = 0; round < 2000; round++) {
        const key = random.bytes(bytes);
        const text = key.toString('base64url');
        for (const given of [key, text, text.replace(/.{4}/g, '$& ')])
          assert.deepEqual(parseKey(given, { bytes }), key);
      }
    }
  });

  it('refuses text in place of a short key', () => {
    assert.throws(
      () => parseKey('open the old cave doors now', { bytes: 16 }),
      /reads as a sentence/,
    );
    assert.throws(() => parseKey(Buffer.from('мой ключ!'), { bytes: 16 }), /never a raw key/);
  });

  it('skips what surrounds the key in a string', () => {
    for (const text of [
      `"${hex}"\r`,
      `\ufeff# clé 1\n'0X${hex.toUpperCase()}'\n# added 2024`,
      hex.match(/../g).join('-'),
    ])
      assert.deepEqual(parseKey(text), KEY);
  });

  it('gives a Buffer that owns its memory, and leaves its argument alone', () => {
    for (const source of [KEY, Buffer.from(hex)]) {
      const given = Uint8Array.from(source);
      for (const key of [given, given.buffer, new DataView(given.buffer)].map((v) => parseKey(v))) {
        assert.deepEqual(key, KEY);
        assert.equal(key.buffer.byteLength, 32);
        key.fill(0);
      }
      assert.deepEqual(Buffer.from(given), source);
    }
  });

  it('wipes its copies, after a refusal too', () => {
    const outcome = evaluateInChild(
      (digits) => {
        const { allocUnsafeSlow } = Buffer;
        const made = [];
        Buffer.allocUnsafeSlow = (size) => made[made.push(allocUnsafeSlow(size)) - 1];
        const { parseKey } = require('aesni');
        made.length = 0;
        const key = parseKey(Buffer.from(digits), { bytes: 96 });
        require('node:assert').throws(() => parseKey(Buffer.from(digits)));
        return {
          hasCopies: made.length > 1,
          left: made.filter((b) => b !== key && b.some(Boolean)),
        };
      },
      { args: [hex.repeat(3)] },
    );
    assert.deepEqual(outcome, { hasCopies: true, left: [] });
  });

  for (const [what, given, cause] of [
    ['an unset variable', undefined, /undefined.*environment variable.*not set/],
    ['empty text', '', /holds nothing; it needs 64 hex digits/],
    ['blank text', ' \n', /holds nothing/],
    ['a digit too few', hex.slice(1), /63 hex digits; it needs 64/],
    ['a shorter key', hex.slice(32), /32 hex digits; it needs 64/],
    ['shorter base64', KEY.toString('base64', 8), /give 24 bytes/],
    ['a mixture of base64 and base64url', `+_${'A'.repeat(41)}`, /neither hex nor base64/],
    ['base64 with bits left over', `${'Zz'.repeat(21)}B`, /neither hex nor base64/],
    ['a whole line of a .env file', `APP_KEY=${hex}`, /a name and "="/],
    ['a line of a shell script', `export KEY="${KEY.toString('base64')}"\n`, /a name and "="/],
    ['a prefix', `base64:${KEY.toString('base64')}`, /prefix such as "base64:"/],
    ...[
      'My dog has fleas and he likes to sleep on 2 green sofas',
      'My Dog Has Fleas And He Likes To Sleep On 2 Green Sofas',
      'MY DOG HAS FLEAS AND HE LIKES TO SLEEP ON THE GREEN SEA',
      'correct-horse-battery-staple-and-seven-cats',
      'correct_horse_battery_staple_and_seven_cats=',
      'CorrectHorseBatteryStapleAndThirteenOldCats',
    ].map((sentence) => [sentence, sentence, /reads as a sentence/]),
    ...[
      ['Russian', Buffer.from('оченьдлинныйключ')],
      ['Chinese', Buffer.from('这是一个非常长的密码\r\n')],
      ['Spanish', Buffer.from('la contraseña de mis archivos 1')],
      ['Russian in UTF-16', Buffer.from('\ufeffмой тайный ключ', 'utf16le')],
      ['ASCII in UTF-16', Buffer.from('open sesame, now', 'utf16le')],
    ].map(([what, bytes]) => [`32 bytes of ${what}`, bytes, /text is never a raw key/]),
    ['a string of 32 bytes, which is never raw', 'é'.repeat(16), /neither hex nor base64/],
    ['too few raw bytes', KEY.subarray(1), /31 bytes that are not plain text/],
    ['something large', hex.repeat(100), /more than 4096 bytes/],
  ]) {
    it(`names the cause, and shows no key, for ${what}`, () => {
      assert.throws(() => parseKey(given), { code: 'ERR_AESNI_INVALID_KEY', message: cause });
      assert.throws(
        () => parseKey(given),
        ({ message }) => !/[\w+/]{12}/.test(message),
      );
    });
  }

  it('refuses other types, lengths and options', () => {
    const options = [{ length: 32 }, 32, ...[15, 1025, 32.5, '32'].map((bytes) => ({ bytes }))];
    for (const args of [[null], [1], [[...KEY]], ...options.map((option) => [hex, option])])
      assert.throws(() => parseKey(...args), { code: 'ERR_AESNI_INVALID_ARGUMENT' });
  });
});
