'use strict';
// Writes allocated instructions as NASM. The general registers' names are defined in asm/abi.inc.
const { advancesWithText } = require('../../describe.js');
const { Unschedulable } = require('../../errors.js');
const { MULTI_BUFFER_STATE } = require('../../layout.js');
const { isDestructive } = require('./instructions.js');
const { encodingOf } = require('./tiers.js');

/** @import { Context, Instruction, Ref } from '../../types.js' */

const POINTERS = { in: 'SOURCE', out: 'TARGET', keys: 'KEYS', state: 'STATE', ring: 'TABLE' };

/**
 * @param {string} mnemonic
 * @param {(string | number)[]} [operands]
 * @param {string} [note]
 */
function line(mnemonic, operands = [], note = '') {
  const text = `    ${mnemonic.padEnd(11)} ${operands.join(', ')}`;
  return note ? `${text.padEnd(51)} ; ${note}` : text.trimEnd();
}

/**
 * @param {number} number
 * @param {number} lanes
 */
const physical = (number, lanes) => `${'xy z'[lanes - 1]}mm${number}`;

/**
 * @param {string} base
 * @param {number} offset
 */
const at = (base, offset) =>
  `[${base}${offset ? ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}` : ''}]`;

/**
 * @param {Instruction} instruction
 * @param {Context & { nonTemporal?: boolean }} context
 * @returns {string[]}
 */
function emit({ op, stages, result, operands }, context) {
  const { tier, names } = context;
  const encoding = encodingOf(tier);
  const evex = encoding === 'evex';
  const age = stages[0] - (context.behind ?? 0);
  /** @type {string[]} */
  const lines = [];
  /** @param {string} name */
  const mnemonic = (name) => {
    if (encoding === 'sse') return name;
    if (!evex) return `v${name}`;
    return `v${name}${{ pxor: 'q', movdqa: '64', movdqu: '64' }[name] ?? ''}`;
  };
  const block = evex ? 'i32x4' : 'i128';
  /**
   * @param {number | undefined} number
   * @param {number} lanes
   */
  const register = (number = -1, lanes = op.lanes) =>
    (lanes === context.lanes && names.get(number)) || physical(number, lanes);
  /**
   * @param {Ref} ref
   * @param {string} suffix
   */
  const mask = (ref, suffix) => (context.masked && advancesWithText(ref) ? suffix : '');

  /**
   * @param {Ref} ref
   * @param {number} lane
   */
  function address(ref, lane = 0) {
    const { base, offset, message } = ref;
    if (base === 'constant') return `[${ref.label}]`;
    if (base === 'keys' || base === 'state' || base === 'ring') return at(POINTERS[base], offset);
    if (base === 'table' || base === 'page') {
      if (age > 1) throw new Unschedulable('the table is used two iterations late');
      const cursor = `${age ? 'LAST_' : ''}${base === 'table' ? 'ROW' : 'PAGE'}`;
      return at(`${base === 'table' ? 'TABLE' : 'STATE'} + ${cursor}`, offset);
    }
    if (message === undefined) return at(POINTERS[base], offset - age * context.stride);
    lines.push(line('mov', ['ROW', at('STATE', MULTI_BUFFER_STATE[base] + 8 * (message + lane))]));
    return at('ROW + POSITION', -age * context.stride);
  }
  /**
   * @param {string} name
   * @param {(string | number)[]} texts
   */
  const put = (name, ...texts) => lines.push(line(name, texts, op.note));
  /** @param {number | Ref} operand */
  const text = (operand) => (typeof operand === 'number' ? register(operand) : address(operand));
  const immediate =
    op.immediate === undefined
      ? []
      : [op.immediate > 15 ? `0x${op.immediate.toString(16)}` : op.immediate];
  const first = /** @type {number} */ (operands[0]);

  if (op.name === 'load') {
    const ref = /** @type {Ref} */ (operands[0]);
    if (ref.broadcast) {
      put(`vbroadcast${block}`, register(result), address(ref));
    } else if (ref.message === undefined) {
      put(mnemonic('movdqu'), register(result) + mask(ref, '{k1}{z}'), address(ref));
    } else {
      put(mnemonic('movdqu'), register(result, 1), address(ref));
      for (let lane = 1; lane < op.lanes; lane++) {
        put(`vinsert${block}`, register(result), register(result), address(ref, lane), lane);
      }
    }
  } else if (op.destination) {
    const ref = op.destination;
    if (op.name !== 'store') {
      put(mnemonic(op.name), address(ref), register(first), ...immediate);
    } else if (ref.message === undefined) {
      const name = context.nonTemporal && ref.base === 'out' ? 'movntdq' : 'movdqu';
      put(mnemonic(name), address(ref) + mask(ref, '{k1}'), register(first));
    } else {
      put(mnemonic('movdqu'), address(ref), register(first, 1));
      for (let lane = 1; lane < op.lanes; lane++)
        put(`vextract${block}`, address(ref, lane), register(first), lane);
    }
  } else if (op.name === 'move' || op.name === 'keep') {
    put(
      mnemonic('movdqa'),
      register(result) + (op.name === 'keep' ? '{k1}{z}' : ''),
      register(first),
    );
  } else if (op.name === 'extract') {
    put(
      `vextract${op.lanes === 2 ? 'i64x4' : block}`,
      register(result),
      register(first, 2 * op.lanes),
      ...immediate,
    );
  } else if (isDestructive(op, tier)) {
    if (result !== first) lines.push(line(mnemonic('movdqa'), [register(result), register(first)]));
    put(mnemonic(op.name), register(result), ...operands.slice(1).map(text), ...immediate);
  } else {
    put(mnemonic(op.name), register(result), ...operands.map(text), ...immediate);
  }
  return lines;
}

module.exports = { at, emit, line, physical };
