'use strict';

// Calls the addon itself with seeded garbage. Usage: node --expose-gc raw-calls.js
// Two runs can still differ a little: jobs end in any order, and so free their slots in any order.

const assert = require('node:assert/strict');
const { setImmediate: turn } = require('node:timers/promises');
const { loadAddon } = require('../../../../lib/backends/native/load');
const {
  AS_ARGUMENT,
  BATCH_RECORD,
  FLAG,
  MAILBOX,
  TIERS,
  wordOf,
} = require('../../../../lib/core/interface');
const { ALGORITHMS, CMAC_ID } = require('../../../../lib/core/modes');
const { createRandom } = require('../../../support/random');

const { bytes, integer, pick } = createRandom('raw calls');
const { addon } = loadAddon();
const { fields: layout } = MAILBOX;
const words = new Int32Array(addon.mailbox, 0, wordOf(layout.scratch));
const results = new Float64Array(addon.mailbox, layout.result.offset, 1);
const fields = new Uint8Array(addon.mailbox).subarray(layout.key.offset, layout.keyHandle.offset);
/** Each field's place in `words`. */
const at = Object.fromEntries(Object.entries(layout).map(([name, field]) => [name, wordOf(field)]));
const CALLS = 30_000;
const OPERATIONS = Object.keys(addon).filter(
  (name) => typeof addon[name] === 'function' && !['selectTier', 'listen'].includes(name),
);
const COMMON = [
  'update',
  'update',
  'crypt',
  'crypt',
  'cryptBox',
  'cryptOnce',
  'cryptMany',
  'addAad',
];
const LENGTHS = [0, 1, 8, 15, 16, 17, 24, 32, 48, 63, 64, 65, 128, 255, 256, 257, 1000];
const GUARD = Buffer.alloc(64, 0xc3);

const rarely = (odds = 12) => integer(1, odds) === 1;
const orWild = (value) =>
  rarely(25)
    ? pick([-1, -2, 257, 2 ** 31 - 1, 2 ** 31, integer(0, 2 ** 32 - 1), integer(0, 300)])
    : value;
const detach = (buffer) => structuredClone(buffer, { transfer: [buffer] });
/** Recent slots, each with the algorithm that it was meant to have. Some have been closed since. */
const keys = [{ handle: 0, algorithm: ALGORITHMS[0] }];
const ciphers = [...keys];
const anyHandle = () => pick(pick([keys, ciphers])).handle;
/** A slot is released once its owner is collected. The seed chooses when, not the collector. */
let owners = [];
let guarded = [];

function guardedView(length) {
  const whole = Buffer.alloc(length + 2 * GUARD.length, GUARD);
  guarded.push(whole);
  return whole.subarray(GUARD.length, GUARD.length + length).fill(length);
}

function spoiled(View, spoil, options) {
  const buffer = new ArrayBuffer(512, options);
  const view = rarely(2) ? new View(buffer, 64) : new View(buffer, 64, 32);
  spoil(buffer);
  return view;
}

const ODDITIES = [
  () =>
    pick([
      undefined,
      null,
      1,
      NaN,
      1n,
      'text',
      Symbol('odd'),
      {},
      [],
      detach,
      addon,
      addon.mailbox,
    ]),
  () => new Proxy(new Uint8Array(64), {}),
  () => Object.create(Uint8Array.prototype, { length: { value: 1e6 } }),
  () =>
    Object.defineProperties(guardedView(16), {
      length: { value: 1e6 },
      byteLength: { value: 1e6 },
    }),
  () => spoiled(pick([Uint8Array, Float64Array, DataView]), detach),
  () =>
    spoiled(
      pick([Uint8Array, Float64Array, DataView]),
      (buffer) => buffer.resize(pick([0, 70, 128, 8192])),
      { maxByteLength: 8192 },
    ),
  () => new Uint8Array(new SharedArrayBuffer(300)),
  () => new Uint8Array(addon.mailbox, 64),
  () => new Uint8Array(pick(LENGTHS)),
];
const argument = () =>
  rarely() ? pick(ODDITIES)() : guardedView(rarely(200) ? 9000 : pick(LENGTHS));

function fillMailbox() {
  fields.set(bytes(fields.length));
  words[at.handle] = orWild(anyHandle());
  words[at.mode] = orWild(integer(0, CMAC_ID + 1));
  words[at.flags] = orWild(
    integer(0, 255) |
      (rarely(2) ? integer(0, 31) << 8 : 0) |
      (rarely(4) ? integer(0, 15) << 13 : 0),
  );
  words[at.keyHandle] = orWild(anyHandle());
  words[at.tagBytes] = orWild(pick([0, 16, integer(0, 17)]));
  words[at.keyBytes] = orWild(pick([16, 24, 32, 32, 32, 64]));
  words[at.ivBytes] = orWild(pick([0, 4, 8, 12, 12, 16, 16, 16, 32]));
  for (const field of [at.aadBytes, at.inputBytes, at.outputBytes])
    words[field] = orWild(rarely(2) ? AS_ARGUMENT : pick(LENGTHS));
  words[at.declaredLength] = orWild(pick(LENGTHS));
  words[at.position] = orWild(0);
  words[at.position + 1] = orWild(0);
  words[at.sectorBytes] = orWild(rarely() ? pick(LENGTHS) : 0);
  words[at.threads] = orWild(1);
  words[at.headerBytes] = orWild(pick([12, 16, 17]));
  words[at.nonceBytes] = orWild(pick([12, 16]));
  words[at.job] = integer(0, 5);
  words[at.holdsStores] = integer(0, 1);
}

/**
 * Mends the mailbox, and returns arguments, for a call that is valid or nearly so. Wholly random
 * calls seldom get past the first checks, and so leave the later ones untried.
 */
function nearlyValidArguments(name) {
  const slot = pick(['addAad', 'update', 'final'].includes(name) ? ciphers : keys);
  const bringsKey = ['openCipher', 'openKey', 'cryptOnce'].includes(name);
  const { mode, keyBytes } = bringsKey ? pick(ALGORITHMS) : slot.algorithm;
  const tagBytes = mode.tagBytes.at(-1) ?? 0;
  const headerBytes = mode.nonceBytes + integer(0, 5);
  const inputBytes = pick(LENGTHS);
  const ampleRoom = headerBytes + inputBytes + 32;
  const choices = FLAG.decrypt | FLAG.padding | FLAG.freshOutput | FLAG.hasAad;
  const validWords = [
    [at.handle, slot.handle],
    [at.mode, mode.id],
    [at.flags, (words[at.flags] & choices) | (tagBytes * FLAG.tagLength)],
    [at.tagBytes, tagBytes],
    [at.keyBytes, keyBytes],
    [at.ivBytes, name === 'cryptBox' ? headerBytes : mode.nonceBytes],
    [at.headerBytes, headerBytes],
    [at.nonceBytes, mode.nonceBytes],
    [at.sectorBytes, mode.name === 'xts' ? pick([0, 16, 17, inputBytes]) : 0],
    [at.position, 0],
    [at.position + 1, 0],
    ...[at.aadBytes, at.inputBytes, at.outputBytes].map((field) => [field, AS_ARGUMENT]),
  ];
  if (rarely(3)) validWords.splice(integer(0, validWords.length - 1), 1);
  for (const [field, value] of validWords) words[field] = value;

  const output = guardedView(rarely(3) ? integer(inputBytes, ampleRoom) : ampleRoom);
  const input = rarely(4) ? output.subarray(0, inputBytes) : guardedView(inputBytes);
  return [input, output, argument()];
}

function randomArguments() {
  const [input, output, aad] = [argument(), argument(), argument()];
  return [input, rarely(6) ? input : output, aad];
}

function batchArguments() {
  const count = integer(0, 10);
  const table = guardedView(BATCH_RECORD.bytes * count + 1024);
  const elements = Array.from({ length: integer(0, 3 * count) }, argument);
  const field = (length) =>
    rarely(3)
      ? [integer(0, elements.length), AS_ARGUMENT]
      : [BATCH_RECORD.bytes * count + integer(0, 1024), length];
  const { handle } = pick(keys);
  const records = Array.from({ length: count }, () =>
    [
      rarely(3) ? anyHandle() : handle,
      integer(0, 63),
      0,
      0,
      BATCH_RECORD.bytes * count,
      pick([0, 8, 12, 16, 16]),
      ...field(pick(LENGTHS)),
      ...field(pick(LENGTHS)),
      ...field(pick(LENGTHS)),
      ...field(0),
      0,
      0,
    ].map((word) => (rarely(4) ? orWild(word) : word)),
  );
  table.set(new Uint8Array(Int32Array.from(records.flat()).buffer));
  const passed = elements.splice(0, integer(0, elements.length));
  if (rarely())
    Object.defineProperty(elements, 0, { get: pick([callOnce, () => void detach(table.buffer)]) });
  words[at.inputBytes] = orWild(count);
  if (rarely(50)) elements.length = 2 ** 32 - 1;
  return [table, elements, ...passed];
}

const successes = Object.fromEntries(OPERATIONS.map((name) => [name, 0]));
let unfinished = 0;
const isIdle = () => unfinished === 0;

function argumentsFor(name) {
  if (name === 'cryptMany' && !rarely()) return batchArguments();
  return rarely(2) ? nearlyValidArguments(name) : randomArguments();
}

function remember(slots, handle, algorithm) {
  slots[integer(0, Math.min(slots.length, 7))] = { handle, algorithm };
}

function callOnce() {
  const name = pick(rarely(2) ? COMMON : OPERATIONS);
  fillMailbox();
  const values = argumentsFor(name);
  const opens =
    name === 'openCipher' || (words[at.flags] & FLAG.opens && ['addAad', 'update'].includes(name));
  const algorithm = ALGORITHMS.find(({ mode }) => mode.id === words[at.mode]) ?? ALGORITHMS[0];
  results[0] = NaN;
  Reflect.apply(addon[name], pick([addon, undefined, 1]), values);
  assert.ok(Number.isInteger(results[0]) && results[0] >= -9, `${name} gave ${results[0]}`);
  if (results[0] < 0) return;
  successes[name]++;
  if (name === 'startJob') unfinished++;
  if (name === 'openKey' || name === 'watch') owners.push(values[0]);
  if (name === 'openKey') remember(keys, results[0], algorithm);
  if (opens) remember(ciphers, words[at.handle], algorithm);
}

// A function of its own, or a register of the caller's frame would keep the old list alive.
function dropSomeOwners() {
  owners = owners.filter(() => !rarely(4));
}

async function main() {
  addon.openKey({});
  assert.equal(results[0], -1, 'a call ran before a tier was chosen');
  for (const tier of [undefined, -1, TIERS.length, 'avx', {}])
    assert.equal(typeof addon.selectTier(tier), 'string');
  const tiers = [...TIERS.keys()].filter((tier) => addon.selectTier(tier) === undefined);
  for (const oddity of [undefined, 1, {}]) addon.listen(oddity);
  const listen = () => addon.listen(() => unfinished--);
  const hook = require('node:async_hooks')
    .createHook({ init: () => hook.disable() && listen() })
    .enable();
  listen();

  for (let done = 0; done < CALLS; done += 200) {
    addon.selectTier(pick(tiers));
    listen();
    for (let call = 0; call < 200; call++) callOnce();
    do await turn();
    while (!isIdle());
    for (const whole of guarded.filter(({ length }) => length > 0)) {
      assert.ok(
        GUARD.equals(whole.subarray(0, GUARD.length)) &&
          GUARD.equals(whole.subarray(-GUARD.length)),
        'a write went out of bounds',
      );
    }
    guarded = [];
    dropSomeOwners();
    globalThis.gc();
  }
  console.log(JSON.stringify(successes));
}

main();
