'use strict';
// Shows that a kernel's text computes what its description says. The description runs block by
// block, unscheduled and unfolded; the text runs on its target's machine.js; both start from the same
// random memory and must leave the same bytes. Lengths are chosen to take every path, with separate
// buffers and in place.
const { createHash } = require('node:crypto');
const { toBytes } = require('./blocks.js');
const { expand, isRef } = require('./describe.js');
const { blocksAtOnce } = require('./kernel.js');
const {
  BLOCK,
  CONSTANTS,
  HASH,
  MAX_POWERS,
  MAX_MESSAGES,
  STATE,
  MULTI_BUFFER_STATE,
} = require('./layout.js');
const { Memory } = require('./machine.js');
const { OPERATIONS } = require('./operations.js');

/** @import { Graph, Operand, Ref, Variant } from './types.js' */

/**
 * @param {string} seed
 * @param {number} length
 */
const noise = (seed, length) =>
  createHash('shake128', { outputLength: length }).update(seed).digest();

/**
 * Multiplies in POLYVAL's field, bit by bit.
 * @param {bigint} a
 * @param {bigint} b
 */
function fieldProduct(a, b) {
  let product = 0n;
  for (let bit = 0n; bit < 128n; bit++) {
    if ((b >> bit) & 1n) product ^= a;
    product = (product >> 1n) ^ (product & 1n ? 0xe1n << 120n : 0n);
  }
  return product;
}

/** Round keys, followed by true powers of one hash key. */
function keysWithPowers() {
  const keys = noise('keys', HASH.halves + MAX_POWERS * BLOCK);
  const hashKey = BigInt(`0x${noise('hash key', BLOCK).toString('hex')}`);
  for (
    let power = hashKey, row = MAX_POWERS - 1;
    row >= 0;
    row--, power = fieldProduct(power, hashKey)
  ) {
    const half = BigInt.asUintN(64, power ^ (power >> 64n));
    keys.set(toBytes(power), HASH.powers + row * BLOCK);
    keys.set(toBytes(half | (half << 64n)), HASH.halves + row * BLOCK);
  }
  return keys;
}
const KEYS = keysWithPowers();
const CONSTANT_BYTES = Object.entries(CONSTANTS).map(([name, blocks]) => ({
  name,
  bytes: Buffer.concat(blocks.map(toBytes)),
}));

/**
 * Memory for one call, and the parts of it that hold results.
 * @param {Variant} variant
 * @param {number} count
 * @param {boolean} inPlace
 */
function prepare(variant, count, inPlace) {
  const { shape, bytesPerCount = BLOCK, period = 0, overhang = 0, results } = variant.description;
  const messages = shape === 'multiBuffer' ? blocksAtOnce(variant) : 0;
  const memory = new Memory();
  const state = noise(
    'state',
    messages
      ? MULTI_BUFFER_STATE.in
      : STATE.pages + BLOCK * Math.ceil(count / (period || Infinity)),
  );
  const table = noise('table', BLOCK * (overhang ? period + overhang : Math.min(period, count)));
  // The counter's low word wraps within the call.
  if (!messages) state.writeUInt32LE(0xfffffffd, STATE.counter);
  /** @type {Record<string, number>} */
  const values = {
    KEYS: memory.add(messages ? noise('keys', 15 * BLOCK * MAX_MESSAGES) : KEYS, false),
    STATE: memory.add(state, true),
    TABLE: memory.add(table, true),
    COUNT: count,
  };
  for (const { name, bytes } of CONSTANT_BYTES) values[name] = memory.add(bytes, false);

  const observed = [table.subarray(0, BLOCK * period)];
  for (const field of results) {
    const start = STATE[field] * (messages ? MAX_MESSAGES : 1);
    observed.push(state.subarray(start, start + BLOCK * (messages || 1)));
  }
  for (let message = 0; message < (messages || 1); message++) {
    const input = noise(`input ${message}`, count * Math.abs(bytesPerCount));
    const output = inPlace ? input : noise('output', input.length);
    const start = bytesPerCount < 0 ? input.length + bytesPerCount : 0;
    values.SOURCE = memory.add(input, inPlace) + start;
    values.TARGET = inPlace ? values.SOURCE : memory.add(output, true) + start;
    if (messages) {
      memory.pointers.set(values.STATE + MULTI_BUFFER_STATE.in + 8 * message, values.SOURCE);
      memory.pointers.set(values.STATE + MULTI_BUFFER_STATE.out + 8 * message, values.TARGET);
    }
    observed.push(output);
  }
  return { memory, values, results: () => Buffer.concat(observed) };
}

/**
 * The description as a function of memory, in its plain form: with none of a target's own parts.
 * @param {Variant} variant
 */
function interpreter(variant) {
  const { description } = variant;
  const { bytesPerCount = BLOCK, period = 1 } = description;
  const setting = {
    ...variant,
    ownParts: {},
    lanes: 1,
    schedule: { ...variant.schedule, fold: false, karatsuba: false },
  };
  const vectors = description.shape === 'multiBuffer' ? blocksAtOnce(variant) : 1;
  const [enter, step, leave] = /** @type {const} */ (['enter', 'step', 'leave']).map((part) =>
    expand(setting, part, vectors),
  );

  /**
   * @param {InstanceType<typeof Memory>} memory
   * @param {Record<string, number>} values
   * @param {boolean} inPlace
   */
  return (memory, values, inPlace) => {
    /** @type {Map<string, bigint>} */
    const carried = new Map();
    /**
     * @param {Graph} graph
     * @param {number} iteration
     */
    function run({ ops, links }, iteration) {
      /** @param {Ref} ref */
      function address({ base, offset, message, label = '' }) {
        if (base === 'constant') return values[label];
        if (base === 'ring') return values.TABLE + offset;
        if (base === 'table') return values.TABLE + offset + BLOCK * (iteration % period);
        if (base === 'page') return values.STATE + offset + BLOCK * Math.floor(iteration / period);
        if (base === 'keys' || base === 'state') return values[base.toUpperCase()] + offset;
        const pointer = values.STATE + MULTI_BUFFER_STATE[base] + 8 * (message ?? 0);
        return (
          (memory.pointers.get(pointer) ?? values[base === 'in' ? 'SOURCE' : 'TARGET']) +
          iteration * bytesPerCount
        );
      }
      /** @type {Map<Operand | undefined, bigint | undefined>} */
      const known = new Map(links.map(({ role, before }) => [before, carried.get(role)]));
      // A description's input is always what the caller passed, even after the output has replaced
      // it.
      for (const ref of [...ops.flatMap(({ args }) => args), ...links.map(({ after }) => after)]) {
        if (inPlace && ref && isRef(ref) && ref.base === 'in')
          known.set(ref, memory.read(address(ref), ref.bytes));
      }
      /** @param {Operand} operand */
      const valueOf = (operand) =>
        known.get(operand) ?? (isRef(operand) ? memory.read(address(operand), operand.bytes) : 0n);
      for (const op of ops) {
        const { immediate: n = 0, halves = [] } = op;
        const partBits = 8 * ((op.destination ?? op.args.find(isRef))?.bytes ?? BLOCK);
        /** @type {import('./operations.js').Meaning} */
        const meaning = OPERATIONS[/** @type {keyof typeof OPERATIONS} */ (op.name)];
        const value = meaning(op.args.map(valueOf), { n, halves, partBits });
        if (op.destination) memory.write(address(op.destination), value, op.destination.bytes);
        known.set(op, value);
      }
      for (const { role, after } of links) if (after) carried.set(role, valueOf(after));
    }
    run(enter, 0);
    for (let iteration = 0; iteration < values.COUNT; iteration++) run(step, iteration);
    run(leave, 0);
  };
}

/**
 * Counts that enter and skip the loop and every tail.
 * @param {Variant} variant
 * @param {boolean} quick
 */
function countsFor(variant, quick) {
  const { shape, period = 0 } = variant.description;
  if (shape !== 'parallel') return quick ? [4] : [0, 1, 2, 3, 5];
  const stride = blocksAtOnce(variant);
  const longest = 5 * stride - 1;
  if (quick) return [longest];
  const beyondTable = period ? [period + 2 * stride + 1] : [];
  return [
    ...new Set([
      0,
      1,
      2,
      3,
      stride >> 1,
      stride,
      stride + 1,
      2 * stride - 1,
      2 * stride,
      longest,
      ...beyondTable,
    ]),
  ];
}

/**
 * Throws unless `text` is a faithful kernel for `variant`.
 * @param {Variant} variant
 * @param {string} text
 * @param {{ quick?: boolean }} [options]
 */
function verify(variant, text, { quick = false } = {}) {
  const { load, textsToVerify } = variant.tier.target;
  const kernels = (textsToVerify?.(text) ?? [text]).map(load);
  const described = interpreter(variant);
  for (const count of countsFor(variant, quick)) {
    for (const inPlace of count > 200 ? [true] : [true, false]) {
      const expected = prepare(variant, count, inPlace);
      described(expected.memory, expected.values, inPlace);
      for (const kernel of kernels) {
        const actual = prepare(variant, count, inPlace);
        kernel(actual.memory, actual.values);
        if (actual.results().equals(expected.results())) continue;
        throw new Error(
          `${variant.symbol} differs from its description on ${count} blocks${inPlace ? ' in place' : ''}`,
        );
      }
    }
  }
}

module.exports = { KEYS, verify };
