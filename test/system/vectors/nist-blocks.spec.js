'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertEncryptsTo, assertSameBytes } = require('../../support/assertions');
const { finish, startCipher, startDecipher } = require('../../support/messages');
const { cipherOf } = require('../../support/modes');
const { chunksOf } = require('../../support/references/blocks');
const { describeVectors, hex } = require('./files');

const FILE_PREFIXES = { ecb: 'ECB', cbc: 'CBC', ofb: 'OFB', cfb: 'CFB128', cfb8: 'CFB8' };
const MONTE_CARLO_STEPS = 1000;

const knownAnswerFiles = (prefix) =>
  new RegExp(`^nist/(kat|mmt)/${prefix}(GFSbox|KeySbox|VarKey|VarTxt|MMT)`);

/** A cipher in the direction of the vector's section, with the texts that go in and come out. */
function prepare(mode, { section, KEY, IV, PLAINTEXT, CIPHERTEXT }) {
  const key = hex(KEY);
  const message = { cipher: cipherOf(mode, key.length * 8), key, iv: hex(IV), padding: false };
  return section === 'ENCRYPT'
    ? { instance: startCipher(aesni, message), input: PLAINTEXT, output: CIPHERTEXT }
    : { instance: startDecipher(aesni, message), input: CIPHERTEXT, output: PLAINTEXT };
}

for (const [mode, prefix] of Object.entries(FILE_PREFIXES)) {
  describeVectors({ mode, title: 'known answers', files: knownAnswerFiles(prefix) }, (vector) => {
    const { instance, input, output } = prepare(mode, vector);
    assertSameBytes(finish(instance, hex(input)), hex(output));
  });

  // AESAVS 6.4 in every mode: the inputs are the given text, then the IV, then the outputs in their
  // order.
  describeVectors(
    { mode, title: 'Monte Carlo', files: new RegExp(`^nist/mct/${prefix}MCT`) },
    (vector) => {
      const { instance, input, output } = prepare(mode, vector);
      const segments = [hex(input), ...chunksOf(hex(vector.IV), hex(input).length)];
      for (let step = 0; step < MONTE_CARLO_STEPS; step++)
        segments.push(instance.update(segments[step]));
      assertSameBytes(segments.at(-1), hex(output));
    },
  );
}

// No output bit depends on a later input bit, so a text of any number of bits can be filled up to
// whole bytes. The Monte Carlo files feed back single bits, which a byte API cannot do.
describeVectors(
  { mode: 'cfb1', title: 'known answers', files: knownAnswerFiles('CFB1') },
  (vector) => {
    const { instance, input, output } = prepare('cfb1', vector);
    const bytes = Buffer.from(
      input.match(/.{1,8}/g).map((bits) => parseInt(bits.padEnd(8, '0'), 2)),
    );
    const bits = [...finish(instance, bytes)]
      .map((byte) => byte.toString(2).padStart(8, '0'))
      .join('');
    assert.equal(bits.slice(0, input.length), output);
  },
);

const isWholeBytes = ({ DataUnitLen }) => DataUnitLen % 8 === 0;

describeVectors(
  { mode: 'xts', title: 'known answers', files: /^nist\/xts\/./, applies: isWholeBytes },
  (vector) => {
    const key = hex(vector.Key);
    const message = {
      cipher: cipherOf('xts', key.length * 4),
      key,
      iv: hex(vector.i),
      plaintext: hex(vector.PT),
    };
    assertEncryptsTo(message, { ciphertext: hex(vector.CT) });
  },
);
