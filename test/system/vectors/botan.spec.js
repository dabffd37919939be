'use strict';

const { assertEncryptsTo } = require('../../support/assertions');
const { cipherOf } = require('../../support/modes');
const { describeVectors, hex } = require('./files');

const applies = ({ section }) => section.startsWith('AES-');

for (const [mode, files] of [
  ['ocb', /^botan\/ocb\.vec/],
  ['gcm-siv', /^botan\/gcm_siv\.vec/],
]) {
  describeVectors({ mode, title: 'Botan', files, applies }, ({ Key, Nonce, AD, In, Out }) => {
    const [key, iv, aad, plaintext, sealed] = [Key, Nonce, AD, In, Out].map((text) => hex(text));
    const [ciphertext, tag] = [
      sealed.subarray(0, plaintext.length),
      sealed.subarray(plaintext.length),
    ];
    const message = {
      cipher: cipherOf(mode, key.length * 8),
      key,
      iv,
      aad,
      plaintext,
      tagLength: tag.length,
    };
    assertEncryptsTo(message, { ciphertext, tag });
  });
}

// SIV puts its tag first, and takes a nonce as the last component of the AAD.
describeVectors(
  { mode: 'siv', title: 'Botan', files: /^botan\/siv\.vec/, applies },
  ({ Key, Nonce, AD, In, Out }) => {
    const [key, plaintext, sealed] = [hex(Key), hex(In), hex(Out)];
    const aad = Nonce ? [hex(AD), hex(Nonce)] : [hex(AD)];
    const message = {
      cipher: cipherOf('siv', key.length * 4),
      key,
      iv: hex(),
      aad,
      plaintext,
      tagLength: 16,
    };
    assertEncryptsTo(message, { ciphertext: sealed.subarray(16), tag: sealed.subarray(0, 16) });
  },
);
