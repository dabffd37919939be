'use strict';
// What the generator knows about each operation's encodings. Names are SSE mnemonics, or VEX ones
// without the v.

/** @import { Op, Ref, Tier } from './types.js' */

const COMMUTATIVE = new Set(['pxor', 'paddb', 'paddd', 'paddq', 'pternlogq']);
const STORES = new Set(['store', 'pextrb', 'pextrq']);
const REGISTERS_ONLY = new Set([
  ...STORES,
  'pslldq',
  'psrldq',
  'psllq',
  'psrlq',
  'extract',
  'move',
  'keep',
]);
const KEEPS_SOURCE = new Set([...STORES, 'load', 'move', 'pshufd']);
const INSERTS = new Set(['pinsrb', 'pinsrq']);

/** The schedule asks for something that the registers or the dependencies do not allow. */
class Unschedulable extends Error {}

/** Fewer keys in registers may cure this one. */
class OutOfRegisters extends Unschedulable {}

/**
 * Whether the result overwrites the first operand.
 * @param {Op} op
 * @param {Tier} tier
 */
const isDestructive = (op, tier) =>
  op.name === 'pternlogq' || (tier.encoding === 'sse' && !KEEPS_SOURCE.has(op.name));

/**
 * Whether it holds the same bytes throughout a call.
 * @param {Ref} ref
 */
const isInvariant = (ref) => ref.base === 'keys' || ref.base === 'constant';

/**
 * Whether it moves along with the message.
 * @param {Ref} ref
 */
const isStreamed = (ref) => ref.base === 'in' || ref.base === 'out' || ref.base === 'table';

/**
 * Whether `ref` can be the last operand of `op`.
 * @param {Op} op
 * @param {Ref} ref
 * @param {Tier} tier
 */
function takesMemory(op, ref, tier) {
  if (op.name === 'load' || INSERTS.has(op.name)) return true;
  if (REGISTERS_ONLY.has(op.name) || ref.broadcast) return false;
  if (ref.stream !== undefined && op.lanes > 1) return false;
  // SSE faults on a misaligned operand, and only the caller's text can be misaligned.
  return tier.encoding !== 'sse' || (ref.base !== 'in' && ref.base !== 'out');
}

module.exports = {
  COMMUTATIVE,
  OutOfRegisters,
  STORES,
  Unschedulable,
  isDestructive,
  isInvariant,
  isStreamed,
  takesMemory,
};
