'use strict';

// Makes each call at every depth near the end of the stack, so that it overflows at every point
// within it. Whatever returns must be right, and so must the other ciphers.

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const aesni = require('aesni');
const { createRandom } = require('../../../support/random');

const random = createRandom('overflow');
const NAME = 'aes-256-gcm';
const [iv, aad, data] = [random.bytes(12), random.bytes(20), random.bytes(40)];
const asDataView = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function reference(secret, text = data) {
  const cipher = crypto.createCipheriv(NAME, secret, iv).setAAD(aad);
  return Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

const [mine, theirs] = [random.bytes(32), random.bytes(32)];
const [expected, expectedOfOthers] = [reference(mine), reference(theirs)];
const ARGUMENTS = Array.from({ length: 1000 }, (_, length) => Array(length).fill(0));

let filler = [];

/**
 * Calls `call` with 8 more bytes of stack for each step of `room`. Gives nothing if it overflowed.
 */
function squeezed(room, call) {
  const padding = ARGUMENTS[ARGUMENTS.length - 1 - room];
  try {
    return {
      value: Reflect.apply(() => Reflect.apply(call, undefined, padding), undefined, filler),
    };
  } catch (error) {
    if (!/call stack/.test(error.message)) throw error;
    return undefined;
  }
}

/** Finds the filler that leaves a call next to no stack. */
function calibrate() {
  const nothing = () => 0;
  let length = 0;
  for (let step = 1 << 16; step >= 1; step >>= 1) {
    filler = Array(length + step).fill(0);
    if (squeezed(0, nothing)) length += step;
  }
  filler = Array(length + 60).fill(0);
}

const startOther = () => aesni.createCipheriv(NAME, theirs, iv);
function assertOtherIsRight(other) {
  assert.deepEqual(
    Buffer.concat([other.setAAD(aad).update(data), other.final(), other.getAuthTag()]),
    expectedOfOthers,
  );
}

/**
 * A step that overflowed is tried again. The cipher may then refuse to go on, but never gives a
 * wrong byte.
 */
function cipherWithOverflowIn(victim, room) {
  let cipher;
  const output = Buffer.alloc(20);
  const steps = [
    () => void (cipher = aesni.createCipheriv(NAME, mine, iv, { async: true })),
    () => void cipher.setAAD(aadView),
    () => cipher.update(data.subarray(0, 20)),
    () => cipher.updateInto(restView, output) && output,
    () => cipher.final(),
    () => cipher.getAuthTag(),
  ];
  const others = [startOther()];
  const pieces = [];
  let overflowed = false;
  try {
    steps.forEach((step, index) => {
      const outcome = index === victim ? squeezed(room, step) : { value: step() };
      overflowed ||= !outcome;
      if (index >= victim) others.push(startOther(), startOther());
      pieces.push((outcome ? outcome.value : step()) ?? Buffer.alloc(0));
    });
    assert.deepEqual(Buffer.concat(pieces), expected, `step ${victim}`);
  } catch (error) {
    if (!overflowed || !/INVALID_STATE/.test(error.code)) throw error;
  }
  // With a stale handle, this would close another cipher.
  cipher._destroy(null, () => {});
  others.forEach(assertOtherIsRight);
  return overflowed;
}

const [aadView, restView] = [asDataView(aad), asDataView(data.subarray(20))];
const key = aesni.createKey(NAME, mine);
const long = random.bytes(1 << 18);
const expectedLong = reference(mine, long);
const mac = aesni.cmac(mine, data);

const oneCall = (call, check) => (room) => {
  const waiting = startOther();
  const outcome = squeezed(room, call);
  if (outcome) check(outcome.value);
  assertOtherIsRight(waiting);
  return !outcome;
};
const isExpected = (sealed) => assert.deepEqual(sealed, expected);
const dataView = asDataView(data);
const resizable = new ArrayBuffer(long.length, { maxByteLength: long.length });

const TRIALS = [
  ...[0, 1, 2, 3, 4, 5].map((victim) => (room) => cipherWithOverflowIn(victim, room)),
  oneCall(
    () => aesni.createKey(NAME, mine),
    (made) => isExpected(made.encrypt(iv, data, { aad })),
  ),
  oneCall(() => key.encrypt(iv, dataView, { aad: aadView }), isExpected),
  oneCall(() => key.encrypt(iv, data, { aad, output: Buffer.alloc(56) }), isExpected),
  oneCall(() => aesni.encryptMany([{ key, iv, data, aad: aadView }])[0], isExpected),
  oneCall(
    () => aesni.cmac(mine, dataView),
    (tag) => assert.deepEqual(tag, mac),
  ),
];

async function jobsOnAShrinkingBuffer() {
  const input = new Uint8Array(resizable);
  const jobs = [];
  const start = () => key.encryptAsync(iv, input, { aad });
  await start();
  calibrate();
  for (let room = 999; room >= 0; room -= 3) {
    resizable.resize(long.length);
    input.set(long);
    const outcome = squeezed(room, start);
    resizable.resize(0);
    jobs.push(
      (await outcome?.value.then(
        (sealed) => (sealed.equals(expectedLong) ? 'right' : 'wrong'),
        (error) => (/call stack/.test(error.message) ? 'overflowed' : error),
      )) ?? 'overflowed',
    );
  }
  assert.deepEqual(new Set(jobs), new Set(['right', 'overflowed']));
}

// Compiling a function takes far more stack than running it.
for (const trial of TRIALS) trial(0);
calibrate();
for (const [index, trial] of TRIALS.entries()) {
  let overflows = 0;
  let successes = 0;
  for (let room = 0; room < ARGUMENTS.length && successes < 30; room++) {
    if (trial(room)) overflows++;
    else successes++;
  }
  assert.ok(
    overflows > 0 && successes > 0,
    `trial ${index}: ${overflows} overflows, ${successes} successes`,
  );
}
jobsOnAShrinkingBuffer().then(() => console.log('true'));
