'use strict';
// Selects x86 instructions for a graph's operations, and gives each its best memory operand.
const { advancesWithText, constant, isInvariant, isRef } = require('../../describe.js');
const { isCommutative, takesMemory } = require('./instructions.js');

/** @import { Graph, Op, Operand, Ref, Tier } from '../../types.js' */
/**
 * Only ARM's own counter uses the one that is left out.
 * @typedef {Exclude<import('../../operations.js').Operation, 'byteSwapHalves'>} X86Operation
 */

/** @type {(operand: Operand | undefined) => string} */
const partSuffix = (operand) => (/** @type {Ref} */ (operand).bytes === 1 ? 'b' : 'q');

/**
 * A mnemonic, or what else changes in the operation.
 * @type {Record<X86Operation, string | ((op: Op) => Partial<Op>)>}
 */
const INSTRUCTIONS = {
  load: 'load',
  store: 'store',
  move: 'move',
  loadPart: ({ args: [ref], lanes }) => ({
    name: `pinsr${partSuffix(ref)}`,
    args: [constant('zero', lanes), ref],
  }),
  storePart: ({ destination }) => ({ name: `pextr${partSuffix(destination)}` }),
  xor: 'pxor',
  encRound: 'aesenc',
  decRound: 'aesdec',
  encLastRound: 'aesenclast',
  decLastRound: 'aesdeclast',
  multiplyHalves: ({ halves = [] }) => ({
    name: 'pclmulqdq',
    immediate: halves[0] | (halves[1] << 4),
  }),
  add8: 'paddb',
  add32: 'paddd',
  add64: 'paddq',
  subtract8: 'psubb',
  signs8: ({ args, lanes }) => ({ name: 'pcmpgtb', args: [constant('zero', lanes), ...args] }),
  byteSwap: ({ args, lanes }) => ({
    name: 'pshufb',
    args: [...args, constant('byte_swap', lanes)],
  }),
  swapHalves: () => ({ name: 'pshufd', immediate: 0x4e }),
  shiftUp: 'pslldq',
  shiftDown: 'psrldq',
  shiftIn: 'palignr',
  shiftHalvesUp: 'psllq',
  shiftHalvesDown: 'psrlq',
  lowHalves: 'punpcklqdq',
  highHalves: 'punpckhqdq',
  joinHalves: () => ({ name: 'pblendw', immediate: 0xf0 }),
  keepLiveLanes: 'keep',
  shiftLanes: ({ args: [below, value], lanes, immediate = 1 }) =>
    lanes === 2
      ? { name: 'perm2i128', immediate: 0x21 }
      : { name: 'alignq', args: [value, below], immediate: 8 - 2 * immediate },
  lastLane: ({ args: [value], lanes }) =>
    lanes === 2
      ? { name: 'permq', immediate: 0xee }
      : { name: 'shufi64x2', args: [value, value], immediate: 0xff },
  upperLanes: () => ({ name: 'extract', immediate: 1 }),
};

/**
 * @param {Graph} graph
 * @param {Tier} tier
 * @param {boolean} masked
 */
function select(graph, tier, masked) {
  /** @type {Op[]} */
  const ops = [];
  /** @type {Map<Operand, Op>} */
  const lowered = new Map();

  /**
   * @param {Op} like
   * @param {string} name
   * @param {Operand[]} args
   * @returns {Op}
   */
  function add({ lanes, vector, note }, name, args) {
    const op = { name, args, lanes, vector, note };
    ops.push(op);
    return op;
  }

  /** @param {Op} source */
  function addInstruction(source) {
    const op = { ...source, args: [...source.args] };
    /** @param {Operand} arg */
    const foldable = (arg) =>
      isRef(arg) &&
      takesMemory(op, arg, tier) &&
      (op.name === 'load' || !(masked && advancesWithText(arg)));
    if (isCommutative(op)) {
      /**
       * Sorts operands so that the one best read from memory comes last, where x86 allows a memory
       * operand: values first, then what needs a load anyway.
       * @param {Operand} arg
       */
      const rank = (arg) => {
        if (!isRef(arg)) return 0;
        if (isInvariant(arg)) return foldable(arg) ? 3 : 2;
        return foldable(arg) ? 4 : 1;
      };
      op.args.sort((a, b) => rank(a) - rank(b));
    }
    op.args = op.args.map((arg, i) => {
      const stays = !isRef(arg) || isInvariant(arg) || (i === op.args.length - 1 && foldable(arg));
      return stays ? arg : add(op, 'load', [arg]);
    });
    ops.push(op);
    return op;
  }

  /** @param {Op} op */
  function addXor(op) {
    const terms = [...op.args];
    for (;;) {
      const three = tier.xorsThree && terms.length >= 3;
      const args = terms.splice(three ? -3 : -2);
      const sum = addInstruction(
        three ? { ...op, name: 'pternlogq', args, immediate: 0x96 } : { ...op, args },
      );
      if (terms.length === 0) return sum;
      terms.push(sum);
    }
  }

  for (const source of graph.ops) {
    const op = { ...source, args: source.args.map((arg) => lowered.get(arg) ?? arg) };
    const instruction = INSTRUCTIONS[/** @type {X86Operation} */ (op.name)];
    Object.assign(op, typeof instruction === 'string' ? { name: instruction } : instruction(op));
    lowered.set(source, op.name === 'pxor' ? addXor(op) : addInstruction(op));
  }
  return { ops, lowered };
}

module.exports = { select };
