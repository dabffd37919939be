'use strict';
// Register allocation for a scheduled loop. The loop repeats, so a value's lifetime is an arc on a
// circle that is one iteration long. Nothing is ever spilled: every vector may be secret, so a
// schedule that does not fit is refused.
const { isInvariant, isRef } = require('./describe.js');
const { OutOfRegisters, Unschedulable } = require('./errors.js');

/** @import { Instruction, Op, Operand, Plan, Ref, Tier } from './types.js' */
/**
 * @typedef {object} Registers
 * @property {Tier} tier
 * @property {Map<string, number>} carried by role
 * @property {Map<string, number>} pinned round keys and constants, by label
 * @property {number} reach instructions over which a loaded key is kept for its next use
 */
/** @typedef {{ op: Op, args: Operand[], stages: number[], shared?: boolean }} Slot */
/**
 * A lifetime, in half instructions: instruction n reads at 2n and writes at 2n + 1.
 * @typedef {{ from: number, to: number }} Span
 */

/**
 * Gives each use of a round key or constant that has no register of its own a memory operand, or a
 * load that nearby uses share.
 * @param {Plan} plan
 * @param {Registers} registers
 * @returns {Slot[]}
 */
function loadInvariants({ order, stage }, { tier, pinned, reach }) {
  const slots = order.map((op) => ({ op, args: [...op.args], stages: [stage.get(op) ?? 0] }));
  /** @typedef {{ ref: Ref, uses: [slot: number, arg: number][] }} Run */
  /** @type {Run[]} */
  const runs = [];
  /** @type {Map<string | undefined, Run>} */
  const latest = new Map();
  slots.forEach(({ op, args }, position) =>
    args.forEach((ref, index) => {
      if (!isRef(ref) || !isInvariant(ref) || op.name === 'load' || pinned.has(ref.label ?? ''))
        return;
      let run = latest.get(ref.label);
      if (!run || position - run.uses[run.uses.length - 1][0] > reach) {
        run = { ref, uses: [] };
        runs.push(run);
        latest.set(ref.label, run);
      }
      run.uses.push([position, index]);
    }),
  );

  /** @type {Slot[][]} */
  const loads = slots.map(() => []);
  for (const { ref, uses } of runs) {
    const [position, index] = uses[0];
    const user = slots[position].op;
    if (
      uses.length === 1 &&
      index === user.args.length - 1 &&
      tier.target.takesMemory(user, ref, tier)
    )
      continue;
    const op = {
      name: 'load',
      args: [ref],
      lanes: user.lanes,
      vector: 0,
      note: ref.label?.replaceAll('_', ' ') ?? '',
    };
    loads[position].push({
      op,
      args: op.args,
      stages: uses.map(([at]) => slots[at].stages[0]),
      shared: true,
    });
    for (const [at, arg] of uses) slots[at].args[arg] = op;
  }
  return slots.flatMap((slot, position) => [...loads[position], slot]);
}

/**
 * @param {Slot[]} slots
 * @param {Plan['links']} links
 */
function lifetimes(slots, links) {
  /** @type {Map<Operand, Span & { firstUse: number }>} */
  const spans = new Map();
  const shared = new Set(
    slots.filter((slot) => slot.shared).map((slot) => /** @type {Operand} */ (slot.op)),
  );
  /**
   * @param {Slot} slot
   * @param {number} position
   */
  const timeOf = (slot, position) =>
    2 * (position + (slot.shared ? 0 : slot.stages[0] * slots.length));
  for (const { before } of links)
    if (before) spans.set(before, { from: -1, to: -1, firstUse: Infinity });
  slots.forEach((slot, position) => {
    const from = timeOf(slot, position) + 1;
    spans.set(slot.op, { from, to: from, firstUse: Infinity });
  });
  slots.forEach((slot, position) => {
    for (const arg of slot.args) {
      const span = spans.get(arg);
      if (!span) continue;
      const time = shared.has(arg) ? 2 * position : timeOf(slot, position);
      span.to = Math.max(span.to, time);
      span.firstUse = Math.min(span.firstUse, time);
    }
  });
  return { spans, shared };
}

/**
 * Finds each arc a register.
 * @param {Span[]} arcs
 * @param {number} loopLength
 * @param {number[]} free
 */
function colour(arcs, loopLength, free) {
  const busy = free.map(() => new Uint8Array(loopLength));
  /** @param {Span} arc */
  const wraps = (arc) => Number((arc.from % loopLength) + arc.to - arc.from >= loopLength);
  /** @type {Map<Span, number>} */
  const colours = new Map();
  for (const arc of [...arcs].sort(
    (a, b) => wraps(b) - wraps(a) || (a.from % loopLength) - (b.from % loopLength),
  )) {
    const length = arc.to - arc.from + 1;
    let best = -1;
    let bestRoom = Infinity;
    busy.forEach((row, index) => {
      let room = 0;
      while (room < loopLength && !row[(arc.from + room) % loopLength]) room++;
      if (room >= length && room < bestRoom) [best, bestRoom] = [index, room];
    });
    if (best < 0) throw new OutOfRegisters('out of registers');
    for (let time = arc.from; time <= arc.to; time++) busy[best][time % loopLength] = 1;
    colours.set(arc, free[best]);
  }
  return colours;
}

/**
 * @param {Plan} plan
 * @param {Registers} registers
 * @returns {Instruction[]}
 */
function allocate(plan, registers) {
  const { tier, carried, pinned } = registers;
  const { isCommutative, isDestructive } = tier.target;
  const slots = loadInvariants(plan, registers);
  const loopLength = 2 * slots.length;
  const { spans, shared } = lifetimes(slots, plan.links);
  /** @param {Operand} value */
  const spanOf = (value) => /** @type {Span & { firstUse: number }} */ (spans.get(value));
  const outlivesLoop = new Set(plan.links.map(({ before, after }) => after ?? before));

  /**
   * The operand whose register a result can take over.
   * @type {Map<Operand, Operand>}
   */
  const heirOf = new Map();
  for (const { op, args } of slots) {
    /** @param {Operand} arg */
    const endsHere = (arg) =>
      spans.has(arg) &&
      !shared.has(arg) &&
      !outlivesLoop.has(arg) &&
      spanOf(arg).to === spanOf(op).from - 1;
    if (isCommutative(op)) {
      const own = plan.links.find(({ after }) => after === op)?.before;
      const index = own && args.includes(own) ? args.indexOf(own) : args.findIndex(endsHere);
      if (index > 0) [args[0], args[index]] = [args[index], args[0]];
    }
    if (endsHere(args[0])) heirOf.set(op, args[0]);
  }

  /** @type {Map<Operand, number>} */
  const assigned = new Map();
  for (const { role, before, after } of plan.links) {
    const register = /** @type {number} */ (carried.get(role));
    if (before) assigned.set(before, register);
    if (!after) continue;
    if (before && spanOf(after).from - loopLength > spanOf(before).firstUse)
      throw new Unschedulable(`${role} comes too late`);
    if (spanOf(after).to - spanOf(after).from >= loopLength)
      throw new Unschedulable(`${role} outlives an iteration`);
    assigned.set(after, register);
    // The chain that leads to the new value can work in the same register once the old value is
    // dead.
    const freeFrom = Math.max(before ? spanOf(before).to : -1, spanOf(after).to - loopLength);
    for (let value = heirOf.get(after); value && !assigned.has(value); value = heirOf.get(value)) {
      const copied = isDestructive(/** @type {Op} */ (value), tier) && heirOf.get(value) !== before;
      if (spanOf(value).from - Number(copied) <= freeFrom) break;
      assigned.set(value, register);
    }
  }

  /** @type {Map<Operand, Span>} */
  const arcs = new Map();
  const values = slots.map(({ op }) => op).filter((op) => !assigned.has(op) && !op.destination);
  for (const op of values.sort((a, b) => spanOf(a).from - spanOf(b).from)) {
    const { from, to } = spanOf(op);
    const inherited = arcs.get(heirOf.get(op) ?? op);
    if (inherited && to - inherited.from < loopLength) {
      inherited.to = to;
      arcs.set(op, inherited);
    } else {
      // A destructive instruction first copies its operand, so its result must avoid the other
      // operands too.
      arcs.set(op, { from: from - Number(isDestructive(op, tier)), to });
    }
  }
  const reserved = new Set([...carried.values(), ...pinned.values()]);
  const free = [...Array(tier.registers).keys()].filter((register) => !reserved.has(register));
  const colours = colour([...new Set(arcs.values())], loopLength, free);
  for (const [op, arc] of arcs) assigned.set(op, /** @type {number} */ (colours.get(arc)));

  return slots.map(({ op, args, stages }) => ({
    op,
    stages,
    result: assigned.get(op),
    operands: args.map((arg) => {
      if (!isRef(arg)) return /** @type {number} */ (assigned.get(arg));
      return (
        (op.name !== 'load' && isInvariant(arg) ? pinned.get(arg.label ?? '') : undefined) ?? arg
      );
    }),
  }));
}

module.exports = { allocate };
