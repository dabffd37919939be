'use strict';
// The language that modes/*.js are written in, and the unrolling of a description into a graph of
// operations.
const { BLOCK, MAX_MESSAGES, STATE } = require('./layout.js');

/** @import { Operation } from './operations.js' */
/** @import { Carried, Graph, Link, Op, Operand, OwnParts, Ref, Variant } from './types.js' */
/** @typedef {Variant & { lanes: number, ownParts: OwnParts }} Setting */
/** @typedef {'enc' | 'dec'} Direction */

/**
 * @param {Operand} operand
 * @returns {operand is Ref}
 */
const isRef = (operand) => 'base' in operand;

/**
 * Whether the memory at `ref` holds the same bytes throughout a call.
 * @param {Ref} ref
 */
const isInvariant = (ref) => ref.base === 'keys' || ref.base === 'constant';

/**
 * Whether the address of `ref` advances from block to block of the message.
 * @param {Ref} ref
 */
const advancesWithText = (ref) => ref.base === 'in' || ref.base === 'out' || ref.base === 'table';

/** @type {(label: string, lanes?: number) => Ref} */
const constant = (label, lanes = 1) => ({
  base: 'constant',
  offset: 0,
  bytes: BLOCK * lanes,
  label,
});

class Builder {
  /** @type {Op[]} */
  ops = [];
  /** The vector being described, from 0 to `vectors` - 1. */
  index = 0;
  /** Rounds by which the following AES rounds trail the start of their vector. */
  delay = 0;
  /** The comment on the following operations, after the vector's number if `labelsVectors`. */
  note = '';
  labelsVectors = true;
  /** @type {Map<string, any>} */
  #shared = new Map();

  /**
   * @param {Setting} setting
   * @param {number} vectors
   * @param {boolean} masked
   */
  constructor({ description, tier, rounds, schedule, lanes, ownParts }, vectors, masked) {
    this.ownParts = ownParts;
    /** The most that one instruction can XOR, in the tier's full vectors. */
    this.xorOperands = tier.xorsThree && lanes === tier.lanes ? 3 : 2;
    this.rounds = rounds;
    this.schedule = schedule;
    this.lanes = lanes;
    this.vectors = vectors;
    this.masked = masked;
    this.multiBuffer = description.shape === 'multiBuffer';
    /** From one vector of text to the next; negative runs backwards. */
    this.pitch = (description.bytesPerCount ?? BLOCK) * lanes;
    this.bytes = Math.abs(this.pitch);
  }

  get isLast() {
    return this.index === this.vectors - 1;
  }

  /**
   * @param {Operation} name
   * @param {Operand[]} args
   * @param {Partial<Op>} [more]
   * @returns {Op}
   */
  op(name, args, more) {
    const note =
      `${this.labelsVectors && this.vectors > 1 ? `v${this.index} ` : ''}${this.note}`.trim();
    const op = { name, args, lanes: this.lanes, vector: this.index, note, ...more };
    this.ops.push(op);
    return op;
  }

  /**
   * Something that all vectors of one iteration share.
   * @template T
   * @param {string} name
   * @param {() => T} make
   * @returns {T}
   */
  once(name, make) {
    if (!this.#shared.has(name)) this.#shared.set(name, make());
    return this.#shared.get(name);
  }

  /**
   * @param {'in' | 'out'} base
   * @returns {Ref}
   */
  #text(base) {
    const { bytes, index, lanes } = this;
    return this.multiBuffer
      ? { base, offset: 0, bytes, message: index * lanes }
      : { base, offset: index * this.pitch, bytes };
  }

  /**
   * @param {'keys' | 'state'} base
   * @param {number} offset
   * @param {string} label
   * @returns {Ref}
   */
  #perMessage(base, offset, label) {
    if (!this.multiBuffer) return { base, offset, bytes: BLOCK, broadcast: this.lanes > 1, label };
    const bytes = BLOCK * this.lanes;
    return {
      base,
      offset: offset * MAX_MESSAGES + this.index * bytes,
      bytes,
      label: `${label}_v${this.index}`,
    };
  }

  input() {
    return this.#text('in');
  }

  /** What `store` has written. */
  output() {
    return this.#text('out');
  }

  /**
   * This vector's entries in the repeating table, or those so many blocks further on.
   * @returns {Ref}
   */
  table(ahead = 0) {
    return { base: 'table', offset: this.index * this.bytes + BLOCK * ahead, bytes: this.bytes };
  }

  /**
   * A fixed place in the table.
   * @param {number} block
   * @returns {Ref}
   */
  ring(block) {
    return { base: 'ring', offset: BLOCK * block, bytes: this.bytes };
  }

  /**
   * The block of the state's pages that goes with the current pass over the table.
   * @returns {Ref}
   */
  page() {
    return { base: 'page', offset: STATE.pages, bytes: BLOCK, broadcast: this.lanes > 1 };
  }

  /** @param {number} round */
  key(round) {
    return this.#perMessage('keys', BLOCK * round, `key_${round}`);
  }

  get lastKey() {
    return this.key(this.rounds);
  }

  /** @param {string} field */
  state(field) {
    return this.#perMessage('state', STATE[field], field);
  }

  /**
   * The field in the first lane, and zero in the others.
   * @param {string} field
   */
  stateInFirstLane(field) {
    return this.op('load', [{ ...this.state(field), broadcast: false }], { lanes: 1 });
  }

  /**
   * Saves the first lane, or in a multi-buffer kernel every lane.
   * @param {string} field
   * @param {Operand} value
   */
  setState(field, value) {
    const destination = { ...this.state(field), broadcast: false };
    this.op('store', [value], { destination, lanes: this.multiBuffer ? this.lanes : 1 });
  }

  /**
   * @param {string} label
   * @returns {Ref}
   */
  constant(label) {
    return constant(label, this.lanes);
  }

  /**
   * @param {Operand} value
   * @param {Ref} [destination]
   */
  store(value, destination = this.output()) {
    this.op('store', [value], { destination });
  }

  /**
   * The first operand is combined last: put the one that arrives last there.
   * @param {Operand[]} operands
   */
  xor(...operands) {
    return operands.length === 1 ? operands[0] : this.op('xor', operands);
  }

  /** @param {Operand} value */
  byteSwap(value) {
    return this.op('byteSwap', [value]);
  }

  /**
   * Zero in the lanes that a masked tail does not use.
   * @param {Operand} value
   */
  live(value) {
    return this.masked ? this.op('keepLiveLanes', [value]) : value;
  }

  /**
   * Moves `value` up by `count` lanes, and fills in from the top of `below`.
   * @param {Operand} below
   * @param {Operand} value
   */
  shiftLanes(below, value, count = 1) {
    return this.lanes === 1 ? below : this.op('shiftLanes', [below, value], { immediate: count });
  }

  /**
   * The last lane, in every lane.
   * @param {Operand} value
   */
  lastLane(value) {
    return this.lanes === 1 ? value : this.op('lastLane', [value]);
  }

  /**
   * The XOR of all lanes in the first lane, and zero in the others.
   * @param {Operand} value
   */
  sumLanes(value) {
    for (let lanes = this.lanes / 2; lanes >= 1; lanes /= 2) {
      value = this.op('xor', [this.op('upperLanes', [value], { lanes }), value], {
        lanes,
      });
    }
    return value;
  }

  /**
   * @param {Operation} name
   * @param {Operand} value
   * @param {Operand} key
   * @param {number} round
   */
  aesRound(name, value, key, round) {
    const op = this.op(name, [value, key], { round: this.delay + round });
    op.note = `${op.note} round ${round || this.rounds}`.trim();
    return op;
  }

  /**
   * Every round but the last.
   * @param {Direction} direction
   * @param {Operand} value already whitened
   */
  middleRounds(direction, value, first = 1) {
    for (let round = first; round < this.rounds; round++) {
      value = this.aesRound(`${direction}Round`, value, this.key(round), round);
    }
    return value;
  }

  /**
   * The last round, XORed with `mixes`. The round ends by XORing its key, so XORing `mixes` into
   * that key beforehand takes them off the block's critical path.
   * @param {Direction} direction
   * @param {Operand} value
   * @param {Operand[]} mixes
   * @param {Operand} key
   */
  lastRound(direction, value, mixes = [], key = this.lastKey) {
    const name = /** @type {const} */ (`${direction}LastRound`);
    if (this.schedule.fold) return this.aesRound(name, value, this.xor(key, ...mixes), this.rounds);
    return this.xor(this.aesRound(name, value, key, this.rounds), ...mixes);
  }

  /**
   * AES of the XOR of `inputs`, XORed with `mixes`.
   * @param {Direction} direction
   * @param {Operand[]} inputs
   * @param {Operand[]} mixes
   */
  aes(direction, inputs, mixes = []) {
    return this.lastRound(
      direction,
      this.middleRounds(direction, this.xor(...inputs, this.key(0))),
      mixes,
    );
  }
}

/**
 * Unrolls one part of a description.
 * @param {Setting} setting
 * @param {'enter' | 'step' | 'leave'} part
 * @param {number} vectors
 * @param {boolean} [masked]
 * @returns {Graph}
 */
function expand(setting, part, vectors, masked = false) {
  const { description } = setting;
  const b = new Builder(setting, vectors, masked);
  const roles = Object.keys(description.enter?.(new Builder(setting, 1, false)) ?? {});
  /** @type {Link[]} */
  const links = [];

  /**
   * @param {string} suffix
   * @param {(carried: Carried) => void} run
   */
  function withCarried(suffix, run) {
    const before = roles.map((role) => ({
      name: 'carried',
      args: [],
      lanes: b.lanes,
      vector: b.index,
      note: role,
    }));
    /** @type {Carried} */
    const carried = Object.fromEntries(roles.map((role, i) => [role, before[i]]));
    run(carried);
    roles.forEach((role, i) =>
      links.push({
        role: role + suffix,
        before: part === 'enter' ? undefined : before[i],
        after: carried[role] === before[i] ? undefined : carried[role],
      }),
    );
  }
  /** @param {Carried} carried */
  function describe(carried) {
    b.delay = 0;
    b.note = '';
    if (part === 'enter') Object.assign(carried, description.enter?.(b));
    else description[part]?.(b, carried);
  }

  if (b.multiBuffer) {
    for (; b.index < vectors; b.index++) withCarried(`_v${b.index}`, describe);
  } else {
    withCarried('', (carried) => {
      for (; b.index < vectors; b.index++) describe(carried);
    });
  }
  return { ops: b.ops, links };
}

module.exports = { Builder, advancesWithText, constant, expand, isInvariant, isRef };
