'use strict';

const assert = require('node:assert/strict');
const aesni = require('aesni');
const { assertSameBytes } = require('../support/assertions');
const {
  assertNoPlaintext,
  assertOwnsItsMemory,
  filled,
  inPlace,
  randomCase,
  restoreThreadsAfterEach,
} = require('../support/keys');
const { flipBit } = require('../support/messages');
const { KIB, MODES, cipherOf, describeCiphers, range, isProvided } = require('../support/modes');
const { createRandom } = require('../support/random');

/** Each gives an item's `data` and `output`. */
const LAYOUTS = {
  fresh: (data) => ({ data }),
  exact: (data, room) => ({ data, output: filled(room) }),
  larger: (data, room) => ({ data, output: filled(room + 40) }),
  'in place': inPlace,
};

const itemOf = ({ key, iv, aad, position }) => ({ key, iv, aad, position });

function withSerialResult(item) {
  return {
    ...item,
    sealed: item.key.encrypt(item.iv, item.plaintext, { aad: item.aad, position: item.position }),
  };
}

function assertEqualsSerial(cases, pickLayout) {
  for (const [run, from, to] of [
    [aesni.encryptMany, 'plaintext', 'sealed'],
    [aesni.decryptMany, 'sealed', 'plaintext'],
  ]) {
    const items = cases.map((each) => ({
      ...itemOf(each),
      ...pickLayout()(each[from], each[to].length),
    }));
    const results = run(items);
    assert.equal(results.length, items.length);
    results.forEach((result, index) => {
      assertSameBytes(
        result,
        cases[index][to],
        `${run.name}, item ${index}, ${cases[index].cipher.name}`,
      );
      if (items[index].output) assert.equal(result.buffer, items[index].output.buffer);
      else assertOwnsItsMemory(result);
    });
  }
}

const randomLength = (random) => random.integer(0, random.pick([70, 300, 5000]));

describe('a batch equals one message after another', () => {
  restoreThreadsAfterEach();

  describeCiphers(['cbc', 'pcbc', 'ige', 'cbc-cts', 'cfb', 'ofb', 'ccm'], (cipher) => {
    it('with fewer and more messages than lanes', () => {
      const random = createRandom(`lanes ${cipher.name}`);
      const cases = range(1, 40).map(() =>
        withSerialResult(randomCase(random, cipher, 64 + randomLength(random))),
      );
      for (const count of [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 40]) {
        for (const layout of [LAYOUTS.fresh, inPlace])
          assertEqualsSerial(cases.slice(0, count), () => layout);
      }
    });

    it('when all lanes end together', () => {
      const random = createRandom(`even lanes ${cipher.name}`);
      assertEqualsSerial(
        range(1, 33).map(() => withSerialResult(randomCase(random, cipher, 256))),
        () => inPlace,
      );
    });
  });

  it('for any mix of keys, modes, lengths and outputs', () => {
    const random = createRandom('mixed batch');
    const cases = range(1, 500).map(() => {
      const { mode, keyBits, tagLengths } = random.pick(
        MODES.filter((row) => isProvided(row.mode)),
      );
      const item = randomCase(random, cipherOf(mode, random.pick(keyBits)), randomLength(random), {
        ...(tagLengths.length > 0 && {
          tagLength: random.pick(tagLengths),
          aad: random.pick([undefined, random.bytes(random.integer(0, 300))]),
        }),
        ...(mode === 'cbc-cts' && { ctsMode: random.pick(['CS1', 'CS2', 'CS3']) }),
      });
      return withSerialResult({
        ...item,
        position: mode === 'ctr' ? random.bytes(8).readBigUInt64LE() : undefined,
      });
    });
    const layouts = Object.values(LAYOUTS);
    for (const layout of layouts) assertEqualsSerial(cases, () => layout);
    assertEqualsSerial(cases, () => random.pick(layouts));
  });

  it('with one key for all, and items long enough to split', () => {
    const random = createRandom('long items');
    aesni.configure({ threads: 1 });
    const cases = ['gcm', 'cbc', 'ccm'].flatMap((mode) => {
      const first = randomCase(random, cipherOf(mode), 0);
      return [600 * KIB, 100, 800 * KIB + 1].map((length) =>
        withSerialResult({ ...first, plaintext: random.bytes(length) }),
      );
    });
    aesni.configure({ threads: 5 });
    assertEqualsSerial(cases, () => inPlace);
  });

  it('when some items are forged', () => {
    const random = createRandom('forged items');
    const modes = ['ccm', 'ccm', 'gcm', 'ocb', 'siv', 'gcm-siv', 'wrap'].filter(isProvided);
    const cases = range(0, 119).map(() =>
      withSerialResult(randomCase(random, cipherOf(random.pick(modes)), randomLength(random))),
    );
    const isForged = (index) => index % 3 === 1;
    const items = cases.map(({ sealed, ...rest }, index) => ({
      ...itemOf(rest),
      data: isForged(index) ? flipBit(sealed, random.integer(0, 8 * sealed.length - 1)) : sealed,
      output: filled(sealed.length),
    }));
    aesni.decryptMany(items).forEach((result, index) => {
      if (!isForged(index)) return assertSameBytes(result, cases[index].plaintext, `item ${index}`);
      assert.equal(result.code, 'ERR_AESNI_AUTH_FAILED');
      assert.ok(result.message.startsWith(`items[${index}]: `));
      return assertNoPlaintext(items[index].output);
    });
  });
});
