'use strict';
// What the generator knows about each operation's encodings. Names are SSE mnemonics, or VEX ones
// without the v.
const { encodingOf } = require('./tiers.js');

/** @import { Op, Ref, Tier } from '../../types.js' */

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

/**
 * Whether the result overwrites the first operand.
 * @param {Op} op
 * @param {Tier} tier
 */
const isDestructive = (op, tier) =>
  op.name === 'pternlogq' || (encodingOf(tier) === 'sse' && !KEEPS_SOURCE.has(op.name));

/**
 * Whether `ref` can be the last operand of `op`.
 * @param {Op} op
 * @param {Ref} ref
 * @param {Tier} tier
 */
function takesMemory(op, ref, tier) {
  if (op.name === 'load' || INSERTS.has(op.name)) return true;
  if (REGISTERS_ONLY.has(op.name) || ref.broadcast) return false;
  if (ref.message !== undefined && op.lanes > 1) return false;
  // SSE faults on a misaligned operand, and only the caller's text can be misaligned.
  return encodingOf(tier) !== 'sse' || (ref.base !== 'in' && ref.base !== 'out');
}

/** @param {Op} op */
const isCommutative = (op) => COMMUTATIVE.has(op.name);

module.exports = { isCommutative, isDestructive, takesMemory };
