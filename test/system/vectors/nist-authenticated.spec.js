'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertEncryptsTo, assertSameBytes } = require('../../support/assertions');
const { DATA_REFUSED, NOT_AUTHENTIC } = require('../../support/errors');
const { decrypt } = require('../../support/messages');
const { cipherOf } = require('../../support/modes');
const { describeVectors, hex } = require('./files');

const WRAP_IV = hex('a6a6a6a6a6a6a6a6');
const WRAP_PAD_IV = hex('a65959a6');
// Despite their names and headers, the unwrapping files KW[P]_AD_*_inv were made with the forward
// cipher.
const WRAPS = [
  { mode: 'wrap', iv: WRAP_IV, files: /^nist\/keywrap\/KW_(AE_\d+\.|AD_)/ },
  { mode: 'wrap-inv', iv: WRAP_IV, files: /^nist\/keywrap\/KW_AE_\d+_inv\./ },
  { mode: 'wrap-pad', iv: WRAP_PAD_IV, files: /^nist\/keywrap\/KWP_(AE_\d+\.|AD_)/ },
  { mode: 'wrap-pad-inv', iv: WRAP_PAD_IV, files: /^nist\/keywrap\/KWP_AE_\d+_inv\./ },
];

const keyed = (mode, key) => ({ cipher: cipherOf(mode, key.length * 8), key });

/** The CCM and CMAC files write an empty field as 00. */
const field = (text, length) => hex(text).subarray(0, Number(length));

describeVectors(
  { mode: 'gcm', title: 'NIST', files: /^nist\/gcm\/./ },
  ({ Key, IV, AAD, PT, CT, Tag, FAIL }) => {
    const encrypted = { ciphertext: hex(CT), tag: hex(Tag) };
    const message = {
      ...keyed('gcm', hex(Key)),
      iv: hex(IV),
      aad: hex(AAD),
      tagLength: encrypted.tag.length,
    };
    if (FAIL) assert.throws(() => decrypt(aesni, message, encrypted), NOT_AUTHENTIC);
    else assertEncryptsTo({ ...message, plaintext: hex(PT) }, encrypted);
  },
);

describeVectors({ mode: 'ccm', title: 'NIST', files: /^nist\/ccm\/./ }, (vector) => {
  const { Key, Nonce, Adata, Alen, Payload, Plen, CT, Tlen, Result } = vector;
  const tagLength = Number(Tlen);
  const encrypted = {
    ciphertext: hex(CT).subarray(0, -tagLength),
    tag: hex(CT).subarray(-tagLength),
  };
  const message = { ...keyed('ccm', hex(Key)), iv: hex(Nonce), aad: field(Adata, Alen), tagLength };
  if (Result === 'Fail') assert.throws(() => decrypt(aesni, message, encrypted), NOT_AUTHENTIC);
  else assertEncryptsTo({ ...message, plaintext: field(Payload, Plen) }, encrypted);
});

for (const { mode, iv, files } of WRAPS) {
  describeVectors({ mode, title: 'NIST', files }, ({ K, P, C, FAIL }) => {
    const message = { ...keyed(mode, hex(K)), iv };
    if (FAIL) assert.throws(() => decrypt(aesni, message, { ciphertext: hex(C) }), DATA_REFUSED);
    else assertEncryptsTo({ ...message, plaintext: hex(P) }, { ciphertext: hex(C) });
  });
}

describeVectors(
  { mode: 'cmac', title: 'NIST', files: /^nist\/cmac\/./ },
  ({ Key, Msg, Mlen, Mac, Tlen }) => {
    assertSameBytes(aesni.cmac(hex(Key), field(Msg, Mlen)).subarray(0, Number(Tlen)), hex(Mac));
  },
);
