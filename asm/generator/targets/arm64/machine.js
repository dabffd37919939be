'use strict';
// Runs a kernel's ARM text. It knows no instruction that moves a vector into a general register or
// the flags, and general registers can load only pointers that no vector can overwrite. So in a
// kernel that it accepts, no key or text reaches a branch or an address, whatever path is taken.
const {
  AES,
  BLOCK_MASK,
  build,
  carrylessProduct,
  elementwise,
  part,
  shuffleBytes,
  toBytes,
} = require('../../blocks.js');
const { runProgram } = require('../../machine.js');
const { TABLE } = require('./constants.js');

/** @import { Memory } from '../../types.js' */
/**
 * @typedef {{ memory: Memory, general: Record<string, number>, vectors: bigint[], difference: number }}
 *   Machine
 * @typedef {(machine: Machine) => number | undefined | void} Step
 */

const GENERAL =
  /\b(KEYS|STATE|SOURCE|TARGET|COUNT|TABLE|POSITION|(?:LAST_)?(?:ROW|PAGE)|CONSTANTS)\b/;
const OPERAND = new RegExp(`${GENERAL.source}|\\b[vqdb](\\d+)\\b|#(-?\\d+)`, 'g');
const IGNORED = /^(\.balign \d+|\.unreq \w+|KERNEL_(BEGIN|END) \w+|POINT_TO_CONSTANTS|)$/;
const CONSTANT_BYTES = Buffer.concat(TABLE.map(({ block }) => toBytes(block)));

// The tables below list every instruction that is allowed, by its text with each operand replaced:
// X for a general register, V for a vector register, and N for a number.

/**
 * Each is given all of its operands, with its result's old value first.
 * @type {Record<string, (values: number[]) => number>}
 */
const SCALAR = {
  'mov X, X': ([, a]) => a,
  'mov X, N': ([, a]) => a,
  'add X, X, X': ([, a, b]) => a + b,
  'add X, X, N': ([, a, b]) => a + b,
  'add X, X, X, lsl N': ([, a, b, shift]) => a + b * 2 ** shift,
  'sub X, X, N': ([, a, b]) => a - b,
  'and X, X, N': ([, a, b]) => a & b,
  'lsr X, X, N': ([, a, shift]) => Math.floor(a / 2 ** shift),
};

/**
 * These read their result's old value.
 * @type {Record<string, (blocks: bigint[]) => bigint>}
 */
const IN_PLACE = {
  'aese V.16b, V.16b': ([a, key]) => AES.enc.substitute(a ^ key),
  'aesd V.16b, V.16b': ([a, key]) => AES.dec.substitute(a ^ key),
  'ins V.d[1], V.d[1]': (blocks) => build(64, (i) => part(blocks[i], i, 64)),
};

/** @type {Record<string, (sources: bigint[]) => bigint>} */
const VECTOR = {
  'mov V.16b, V.16b': ([a]) => a,
  'eor V.16b, V.16b, V.16b': ([a, b]) => a ^ b,
  'eor3 V.16b, V.16b, V.16b, V.16b': ([a, b, c]) => a ^ b ^ c,
  'aesmc V.16b, V.16b': ([a]) => AES.enc.mix(a),
  'aesimc V.16b, V.16b': ([a]) => AES.dec.mix(a),
  'pmull V.1q, V.1d, V.1d': ([a, b]) => carrylessProduct(part(a, 0, 64), part(b, 0, 64)),
  'pmull2 V.1q, V.2d, V.2d': ([a, b]) => carrylessProduct(part(a, 1, 64), part(b, 1, 64)),
  'add V.16b, V.16b, V.16b': elementwise(8, (a, b) => a + b),
  'add V.4s, V.4s, V.4s': elementwise(32, (a, b) => a + b),
  'add V.2d, V.2d, V.2d': elementwise(64, (a, b) => a + b),
  'sub V.16b, V.16b, V.16b': elementwise(8, (a, b) => a - b),
  'cmlt V.16b, V.16b, N': elementwise(8, (a) => (BigInt.asIntN(8, a) < 0n ? -1n : 0n)),
  'rev64 V.16b, V.16b': ([a]) => build(8, (i) => part(a, i ^ 7, 8)),
  'tbl V.16b, {V.16b}, V.16b': ([a, order]) => shuffleBytes(a, order),
  'ext V.16b, V.16b, V.16b, N': ([low, high, bytes]) =>
    (((high << 128n) | low) >> (8n * bytes)) & BLOCK_MASK,
  'shl V.2d, V.2d, N': ([a, bits]) => build(64, (i) => part(a, i, 64) << bits),
  'ushr V.2d, V.2d, N': ([a, bits]) => build(64, (i) => part(a, i, 64) >> bits),
  'zip1 V.2d, V.2d, V.2d': (blocks) => build(64, (i) => part(blocks[i], 0, 64)),
  'zip2 V.2d, V.2d, V.2d': (blocks) => build(64, (i) => part(blocks[i], 1, 64)),
};

/** @type {Record<string, (difference: number) => boolean>} */
const BRANCHES = { b: () => true, 'b.lo': (d) => d < 0, 'b.hs': (d) => d >= 0 };
/** @type {Record<string, number>} */
const ACCESS_BYTES = { b: 1, d: 8, q: 16 };

/**
 * @param {string} text one instruction, with its vector registers by number
 * @returns {Step}
 */
function decode(text) {
  /** @type {{ general?: string, vector?: string, number?: string }[]} */
  const operands = [];
  const form = text.replace(OPERAND, (_, general, vector, number) => {
    operands.push({ general, vector, number });
    return general ? 'X' : vector ? 'V' : 'N';
  });
  const [{ general: name = '', vector: destination } = {}, ...sources] = operands;
  /** @type {(m: Machine, from?: typeof operands) => number[]} */
  const scalars = (m, from = operands) =>
    from.map(({ general, number }) => (general ? m.general[general] : Number(number)));
  /** @type {(m: Machine, from: typeof operands) => bigint[]} */
  const blocks = (m, from) =>
    from.map(({ vector, number }) => {
      const block = vector ? m.vectors[Number(vector)] : BigInt(number ?? 0);
      if (block === undefined) throw new Error(`v${vector} is read before it is set`);
      return block;
    });
  /** @param {Machine} m */
  const address = (m) => scalars(m, sources).reduce((a, b) => a + b);
  /** @type {(compute: (m: Machine) => bigint) => Step} */
  const setsVector = (compute) => (m) => void (m.vectors[Number(destination)] = compute(m));

  if (Object.hasOwn(VECTOR, form)) return setsVector((m) => VECTOR[form](blocks(m, sources)));
  if (Object.hasOwn(IN_PLACE, form)) return setsVector((m) => IN_PLACE[form](blocks(m, operands)));
  if (Object.hasOwn(SCALAR, form)) return (m) => void (m.general[name] = SCALAR[form](scalars(m)));
  if (form === 'cmp X, N') return (m) => void (m.difference = scalars(m).reduce((a, b) => a - b));
  if (form === 'ldr X, [X, N]') {
    return (m) => {
      const pointer = m.memory.pointers.get(address(m));
      if (pointer === undefined) throw new Error(`${text} reads no public value`);
      m.general[name] = pointer;
    };
  }
  const bytes = /^(ldr|str) V, \[X(, [XN])?\]$/.test(form) && ACCESS_BYTES[text[4]];
  if (!bytes) throw new Error(`${text} is not an allowed instruction`);
  if (form.startsWith('ldr')) return setsVector((m) => m.memory.read(address(m), bytes));
  return (m) => m.memory.write(address(m), blocks(m, [operands[0]])[0], bytes);
}

/**
 * A kernel's lines, without comments, with labels as ELF spells them, and with each vector register's
 * role replaced by its number.
 * @param {string} text
 */
function bareLines(text) {
  const roles = new Map(
    [...text.matchAll(/^(\w+) \.req (v\d+)$/gm)].map(([, role, register]) => [role, register]),
  );
  return text
    .split('\n')
    .map((row) =>
      row
        .replace(/\/\/.*/, '')
        .replace(/\bLOCAL\((\w+)\)/, '.L$1')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .filter((row) => !IGNORED.test(row) && !/^\w+ \.req v\d+$/.test(row))
    .map((row) => row.replace(/\b[A-Z]\w*(?=\.)/g, (role) => roles.get(role) ?? role));
}

/**
 * Decodes a whole kernel, so that a forbidden instruction is found even where no run reaches it.
 * @type {import('../../types.js').Target['load']}
 */
function load(text) {
  const rows = bareLines(text);
  const program = rows.map(
    /** @returns {Step} */ (row) => {
      if (/^\.L\w+:$/.test(row)) return () => {};
      const [mnemonic, label] = row.split(' ');
      if (!Object.hasOwn(BRANCHES, mnemonic)) return decode(row);
      const goal = rows.indexOf(`${label}:`);
      if (goal < 0) throw new Error(`${row} leaves the kernel`);
      return (m) => (BRANCHES[mnemonic](m.difference) ? goal : undefined);
    },
  );
  return (memory, values) => {
    const general = { ...values, CONSTANTS: memory.add(CONSTANT_BYTES, false) };
    runProgram(program, { memory, general, vectors: [], difference: 0 });
  };
}

module.exports = { bareLines, load };
