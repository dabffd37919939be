'use strict';
// Selects ARM instructions for a graph's operations.
//
// A described round ends by XORing its key, and ARM's begins by XORing its two operands. So a round
// gives a sum whose terms are not yet XORed, and the next round takes that sum as its operands.
const { constant, isInvariant, isRef } = require('../../describe.js');
const { BLOCK } = require('../../layout.js');
const { HIGH } = require('../../operations.js');

/** @import { Graph, Op, Operand, Ref, Tier } from '../../types.js' */

const ZERO = constant('zero');

/** @param {Op} op */
const isRound = ({ name }) => name.endsWith('Round');

/**
 * The sums that are left for their only user to XOR: the result of a round, and what a round takes.
 * @param {Graph} graph
 */
function deferredSums({ ops, links }) {
  /** @type {Map<Operand | undefined, Op[]>} */
  const users = new Map(ops.map((op) => [op, []]));
  for (const op of ops) for (const arg of op.args) users.get(arg)?.push(op);
  for (const { after } of links) users.delete(after);
  return new Set(
    ops.filter((op) => {
      const [user, another] = users.get(op) ?? [];
      if (user === undefined || another !== undefined) return false;
      return isRound(op)
        ? isRound(user) || user.name === 'xor'
        : op.name === 'xor' && isRound(user);
    }),
  );
}

class Selection {
  /** @type {Op[]} */
  ops = [];
  /** @type {Map<Operand, Operand>} */
  lowered = new Map();
  /** @type {Map<Operand, Operand[]>} */
  #sums = new Map();
  /** @type {Map<Operand, Operand>} */
  #swapped = new Map();
  /** @type {Set<Op>} */
  #deferred;
  #xorOperands;

  /**
   * @param {Graph} graph
   * @param {Tier} tier
   */
  constructor(graph, tier) {
    this.#deferred = deferredSums(graph);
    this.#xorOperands = tier.xorsThree ? 3 : 2;
    for (const op of graph.ops) {
      const terms = this.#termsFor(op);
      if (this.#deferred.has(op)) this.#sums.set(op, terms);
      else this.lowered.set(op, this.#xor(op, terms, op.name === 'xor' ? op : {}));
    }
  }

  /**
   * Only loads and stores reach memory. Round keys and constants get their registers later.
   * @param {Op} like
   * @param {string} name
   * @param {Operand[]} args
   * @param {Partial<Op>} [more]
   * @returns {Op}
   */
  #add(like, name, args, more) {
    /** @param {Operand} arg */
    const inRegister = (arg) =>
      name === 'load' || !isRef(arg) || isInvariant(arg) ? arg : this.#add(like, 'load', [arg]);
    const { lanes, vector, note } = like;
    const op = { ...more, name, args: args.map(inRegister), lanes, vector, note };
    this.ops.push(op);
    return op;
  }

  /**
   * The first term is combined last.
   * @param {Op} like
   * @param {Operand[]} terms
   * @param {Partial<Op>} [more]
   */
  #xor(like, terms, more) {
    const left = [...terms];
    while (left.length > 1) {
      const args = left.splice(-this.#xorOperands);
      left.push(this.#add(like, args.length === 3 ? 'xor3' : 'xor', args, more));
    }
    return left[0] ?? ZERO;
  }

  /** @param {Operand} operand */
  #termsOf(operand) {
    const terms = this.#sums.get(operand) ?? [this.lowered.get(operand) ?? operand];
    return terms.filter((term) => !isRef(term) || term.label !== ZERO.label);
  }

  /**
   * @param {Op} like
   * @param {Operand} value
   */
  #swapHalves(like, value) {
    const swapped =
      this.#swapped.get(value) ?? this.#add(like, 'shiftIn', [value, value], { immediate: 8 });
    this.#swapped.set(value, swapped);
    return swapped;
  }

  /**
   * PMULL takes both low halves or both high ones, so a crossed product first swaps an operand.
   * @param {Op} op
   * @param {Operand[]} args
   */
  #multiply(op, [value, factor]) {
    const [ofValue, ofFactor] = op.halves ?? [];
    /** @type {(half: number, args: Operand[]) => Op} */
    const product = (half, args) =>
      this.#add(op, half === HIGH ? 'multiplyHighs' : 'multiplyLows', args, op);
    if (ofValue === ofFactor || (isRef(factor) && factor.hasEqualHalves))
      return product(ofValue, [value, factor]);
    if (isRef(factor) && factor.base === 'constant')
      return product(ofValue, [value, constant(`swapped_${factor.label}`)]);
    return product(ofFactor, [this.#swapHalves(op, value), factor]);
  }

  /**
   * @param {Op} op
   * @returns {Operand[]} whose XOR is its value
   */
  #termsFor(op) {
    if (op.name === 'xor') return op.args.flatMap((arg) => this.#termsOf(arg));
    if (!isRound(op))
      return [
        this.#instructionFor(
          op,
          op.args.map((arg) => this.lowered.get(arg) ?? arg),
        ),
      ];
    const [state, key] = op.args;
    const [first, ...others] = this.#termsOf(state);
    return [this.#add(op, op.name, [first, this.#xor(op, others)], op), ...this.#termsOf(key)];
  }

  /**
   * @param {Op} op
   * @param {Operand[]} args
   */
  #instructionFor(op, args) {
    const { name, immediate = 0, destination } = op;
    /** @type {(high: Operand, low: Operand, bytes: number) => Op} */
    const shiftIn = (high, low, bytes) =>
      this.#add(op, 'shiftIn', [high, low], { immediate: bytes });
    switch (name) {
      case 'multiplyHalves':
        return this.#multiply(op, args);
      case 'byteSwap':
        return this.#add(op, 'shuffle', [args[0], constant('byte_swap')]);
      case 'swapHalves':
        return this.#swapHalves(op, args[0]);
      case 'shiftUp':
        return shiftIn(args[0], ZERO, BLOCK - immediate);
      case 'shiftDown':
        return shiftIn(ZERO, args[0], immediate);
      case 'loadPart': {
        const offset = immediate * /** @type {Ref} */ (args[0]).bytes;
        const loaded = this.#add(op, 'load', args);
        return offset === 0 ? loaded : shiftIn(loaded, ZERO, BLOCK - offset);
      }
      case 'storePart': {
        const lowest = shiftIn(args[0], args[0], immediate * (destination?.bytes ?? 0));
        return this.#add(op, 'store', [lowest], { destination });
      }
      default:
        return this.#add(op, name, args, op);
    }
  }
}

/** @type {(graph: Graph, tier: Tier) => Selection} */
const select = (graph, tier) => new Selection(graph, tier);

module.exports = { select };
