'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { cipherOf } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const SOURCE = fs.readFileSync(path.join(__dirname, '../../../src/modes/self_test.cc'), 'utf8');
const BYTES = { kSerialBytes: 3 * 16, kShortBytes: 255 * 16, kLongBytes: (255 + 2048) * 16 };
const TEXT = Buffer.alloc(BYTES.kLongBytes).map((_, i) => i + (i >> 8));

function mix(digest, bytes) {
  for (let i = 0; i + 8 <= bytes.length; i += 8) {
    const product = BigInt.asUintN(64, (digest ^ bytes.readBigUInt64LE(i)) * 0x100000001b3n);
    digest = BigInt.asUintN(64, (product << 23n) | (product >> 41n));
  }
  return digest;
}

describe('the self-test', () => {
  it('expects what other implementations make of its cases', () => {
    const cases = [...SOURCE.matchAll(/\{Mode::k(\w+), (\d+), (\d+), (\d+), (k\w+)\}/g)];
    assert.ok(cases.length >= 16);
    let digest = 0n;
    for (const [, name, keyBytes, ivBytes, tagBytes, size] of cases) {
      const mode = name.replace(/(?<=.)[A-Z]/g, '-$&').toLowerCase();
      const plaintext = TEXT.subarray(0, BYTES[size]);
      const { ciphertext, tag = Buffer.alloc(0) } = referenceEncrypt({
        cipher: cipherOf(mode, keyBytes * (mode === 'xts' ? 4 : 8)),
        key: TEXT.subarray(0, Number(keyBytes)),
        iv: TEXT.subarray(1, 1 + Number(ivBytes)),
        plaintext,
        padding: false,
        ...(tagBytes > 0 && { aad: plaintext, tagLength: Number(tagBytes) }),
      });
      digest = mix(digest, Buffer.concat([ciphertext, tag]));
    }
    assert.equal(/kExpectedDigest = 0x(\w+);/.exec(SOURCE)[1], digest.toString(16));
  });
});
