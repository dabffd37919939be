'use strict';
// Writes allocated instructions for the GNU assembler. The general registers' names are defined in
// asm/arm64/abi.inc.
const { Unschedulable } = require('../../errors.js');
const { MULTI_BUFFER_STATE } = require('../../layout.js');
const { offsetOfConstant } = require('./constants.js');
const { FORMS } = require('./instructions.js');

/** @import { Context, Instruction, Ref } from '../../types.js' */

const POINTERS = { in: 'SOURCE', out: 'TARGET', keys: 'KEYS', state: 'STATE', ring: 'TABLE' };
/**
 * A register's name in a load or store of so many bytes.
 * @type {Record<number, string>}
 */
const PREFIXES = { 1: 'b', 8: 'd', 16: 'q' };
const MIN_OFFSET = -256;

/**
 * @param {string} instruction
 * @param {string} [note]
 */
function line(instruction, note = '') {
  const text = `    ${instruction.replace(/^\S+ /, (mnemonic) => mnemonic.padEnd(8))}`;
  return note ? `${text.padEnd(55)} // ${note}` : text;
}

/**
 * @param {string} base
 * @param {number} offset
 */
function at(base, offset) {
  if (offset < MIN_OFFSET) throw new Unschedulable('a load or store cannot reach so far back');
  return offset === 0 ? `[${base}]` : `[${base}, #${offset}]`;
}

/**
 * @param {Ref} ref
 * @param {number} age iterations since the one that it belongs to
 * @param {number} stride
 * @returns {string[]} the operand, then the instructions that must come before it
 */
function address({ base, offset, message, label }, age, stride) {
  if (base === 'constant') return [at('CONSTANTS', offsetOfConstant(label))];
  if (base === 'keys' || base === 'state' || base === 'ring') return [at(POINTERS[base], offset)];
  if (base === 'table' || base === 'page') {
    if (age > 1) throw new Unschedulable('the table is used two iterations late');
    return [at(`${age ? 'LAST_' : ''}${base === 'table' ? 'ROW' : 'PAGE'}`, offset)];
  }
  if (message === undefined) return [at(POINTERS[base], offset - age * stride)];
  const fetch = `ldr ROW, ${at('STATE', MULTI_BUFFER_STATE[base] + 8 * message)}`;
  return age === 0
    ? ['[ROW, POSITION]', fetch]
    : [at('ROW', -age * stride), fetch, 'add ROW, ROW, POSITION'];
}

/**
 * @param {Instruction} instruction
 * @param {Context} context
 */
function emit({ op, stages, result, operands }, { names, stride, behind = 0 }) {
  const [first] = operands;
  const ref = op.destination ?? (typeof first === 'number' ? undefined : first);
  if (ref) {
    const [operand, ...before] = address(ref, stages[0] - behind, stride);
    const [mnemonic, register] = op.destination ? ['str', first] : ['ldr', result];
    const access = `${mnemonic} ${PREFIXES[ref.bytes]}${register}, ${operand}`;
    return [
      ...before.map((each) => line(each)),
      line(access, op.note || names.get(Number(register))),
    ];
  }
  /** @param {string} template */
  const fill = (template) =>
    template.replace(/%(.)/g, (_, field) => {
      if (field === 'n') return String(op.immediate);
      const number = Number(field === 'd' ? result : operands[field]);
      return names.get(number) ?? `v${number}`;
    });
  const { lines, destructive } = FORMS[op.name];
  const copy = destructive && result !== first ? FORMS.move.lines : [];
  return [...copy, ...lines].map((each, i) => line(fill(each), i === copy.length ? op.note : ''));
}

module.exports = { emit, line };
