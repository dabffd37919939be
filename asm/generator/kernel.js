'use strict';
// Builds one kernel: a pipelined main loop, then tails of halving size that the processor runs side
// by side, then the blocks that do not fill a vector.
const { allocate } = require('./allocate.js');
const { expand, isInvariant, isRef } = require('./describe.js');
const { OutOfRegisters, Unschedulable } = require('./errors.js');
const { BLOCK, MAX_POWERS, MAX_MESSAGES } = require('./layout.js');
const { lower } = require('./lower.js');
const { plan, planInOrder } = require('./schedule.js');

/** @import { Context, Instruction, Plan, Ref, Variant } from './types.js' */

/**
 * Blocks in one iteration of the main loop. A multi-buffer kernel takes one from each message.
 * @param {Variant} variant
 */
const blocksAtOnce = ({ schedule, tier }) => schedule.unroll * tier.lanes;

/**
 * The highest power of H that a kernel reads.
 * @param {Variant} variant
 */
const powersNeeded = ({ schedule, tier }) =>
  Math.min(schedule.hashVectors, schedule.unroll) * tier.lanes;

/** @param {Variant} variant */
function checkFits(variant) {
  const { shape, period, overhang, hashes } = variant.description;
  if (period && period % blocksAtOnce(variant) !== 0)
    throw new Unschedulable('an iteration would straddle the table');
  if (period && overhang && 4 * blocksAtOnce(variant) > period)
    throw new Unschedulable('the overhang would be stale');
  if (hashes && powersNeeded(variant) > MAX_POWERS) throw new Unschedulable('too many powers of H');
  if (shape === 'multiBuffer' && blocksAtOnce(variant) > MAX_MESSAGES)
    throw new Unschedulable('too many messages');
}

/**
 * The scheduler orders memory accesses within one iteration only. So iterations that overlap in the
 * pipeline must not share a place in a table that they rewrite.
 * @param {Variant} variant
 * @param {Plan} loop
 */
function checkTableOutlastsPipeline(variant, { order, stages }) {
  const { period = Infinity } = variant.description;
  if (
    order.some(({ destination }) => destination?.base === 'table') &&
    stages * blocksAtOnce(variant) > period
  ) {
    throw new Unschedulable('the table would be stale');
  }
}

/**
 * The round keys and constants of a loop, those that gain most from a register first.
 * @param {Plan} loop
 */
function invariantsByWorth({ order }) {
  /** @type {Map<string | undefined, { ref: Ref, worth: number }>} */
  const found = new Map();
  for (const op of order) {
    for (const ref of op.args.filter(isRef).filter(isInvariant)) {
      const worth = ref.label?.startsWith('key') ? 1 : 0.9;
      found.set(ref.label, { ref, worth: (found.get(ref.label)?.worth ?? 0) + worth });
    }
  }
  return [...found.values()].sort((a, b) => b.worth - a.worth).map(({ ref }) => ref);
}

/** The code for one vector width: it loads the state, runs loops and saves the state. */
class Section {
  /**
   * @param {Variant} variant
   * @param {number} lanes
   * @param {number[]} sizes vectors in each loop
   * @param {boolean} masked
   */
  constructor(variant, lanes, sizes, masked) {
    const { description, schedule } = variant;
    this.variant = variant;
    this.writer = variant.tier.target.writerFor(variant);
    this.lanes = lanes;
    this.tier = { ...variant.tier, lanes };
    this.multiBuffer = description.shape === 'multiBuffer';
    const setting = { ...variant, lanes, ownParts: variant.tier.target.ownParts };
    const isMain = lanes === variant.tier.lanes;
    /** @param {'enter' | 'leave'} part */
    const around = (part) =>
      planInOrder(lower(expand(setting, part, this.multiBuffer ? sizes[0] : 1), this.tier, false));
    /**
     * @param {number} vectors
     * @param {boolean} pipelined
     * @param {boolean} partial
     */
    const body = (vectors, pipelined, partial = false) =>
      plan(
        lower(expand(setting, 'step', vectors, partial), this.tier, partial),
        schedule,
        vectors,
        pipelined,
      );
    const loops = sizes.map((vectors, index) =>
      body(vectors, isMain && index === 0 && schedule.pipeline),
    );
    const plans = [
      around('enter'),
      around('leave'),
      ...loops,
      ...(masked ? [body(1, false, true)] : []),
    ];
    checkTableOutlastsPipeline(variant, loops[0]);
    this.stages = loops[0].stages;

    const roles = plans[0].links.map(({ role }) => role);
    const wanted = isMain ? invariantsByWorth(loops[0]) : [];
    /** @type {Instruction[][]} */
    let code;
    /** @type {Map<number, string>} */
    this.names = new Map();
    /** @type {Instruction[]} */
    this.pinning = [];
    for (
      let count = Math.min(schedule.pinned, wanted.length, this.tier.registers - roles.length - 1);
      ;
      count--
    ) {
      const labels = wanted.slice(0, Math.max(0, count)).map((ref) => ref.label ?? '');
      const top = this.tier.registers - 1;
      const carried = new Map(roles.map((role, index) => [role, top - index]));
      const pinned = new Map(labels.map((label, index) => [label, top - roles.length - index]));
      try {
        code = plans.map((each) =>
          allocate(each, { tier: this.tier, carried, pinned, reach: schedule.reach }),
        );
      } catch (error) {
        if (count > 0 && error instanceof OutOfRegisters) continue;
        throw error;
      }
      this.names = new Map(
        [...carried, ...pinned].map(([name, number]) => [number, name.toUpperCase()]),
      );
      this.pinning = labels.map((label, index) => ({
        op: { name: 'load', args: [], lanes, vector: 0, note: '' },
        stages: [0],
        result: pinned.get(label),
        operands: [wanted[index]],
      }));
      break;
    }
    this.enter = code[0];
    this.leave = code[1];
    this.bodies = code.slice(2);
  }

  /**
   * How much an iteration of so many vectors subtracts from COUNT.
   * @param {number} vectors
   */
  count(vectors) {
    return this.multiBuffer ? 1 : vectors * this.lanes;
  }

  /** @param {number} vectors */
  stride(vectors) {
    return this.count(vectors) * (this.variant.description.bytesPerCount ?? BLOCK);
  }

  /**
   * @param {Instruction[]} code
   * @param {Partial<Context>} [more]
   */
  write(code, more) {
    const context = { tier: this.tier, lanes: this.lanes, names: this.names, stride: 0, ...more };
    return code.flatMap((instruction) => this.tier.target.emit(instruction, context));
  }

  opening() {
    const definitions = this.writer.nameRegisters(this.names, this.lanes);
    return [...definitions, ...this.write(this.pinning), ...this.write(this.enter)];
  }

  /**
   * @param {number} vectors
   * @param {boolean} [remember] a later stage still needs the old place in the table
   */
  advance(vectors, remember = false) {
    return this.writer.advance(this.stride(vectors), this.count(vectors), remember);
  }

  /**
   * Fills the pipeline, loops, and drains it.
   * @param {number} vectors
   * @param {string} label
   * @param {object} [form] what the target's writer tells its `emit` about this loop
   */
  mainLoop(vectors, label, form) {
    const { stages, writer } = this;
    const stride = this.stride(vectors);
    /**
     * @param {(stage: number) => boolean} wanted
     * @param {number} behind
     */
    const iteration = (wanted, behind = 0) =>
      this.write(
        this.bodies[0].filter((instruction) => instruction.stages.some(wanted)),
        { ...form, stride, behind },
      );
    const count = this.count(vectors);
    const lines = [];
    for (let filled = 0; filled < stages - 1; filled++) {
      lines.push(
        `    ${writer.comment('Fill the pipeline.')}`,
        ...iteration((stage) => stage <= filled),
        ...this.advance(vectors, true),
      );
    }
    if (stages > 1) lines.push(...writer.jumpIfFewer(count, `${label}_drain`));
    const body = iteration(() => true);
    lines.push(...writer.loop(label, body, this.advance(vectors, stages > 1), count));
    if (stages > 1) lines.push(writer.label(`${label}_drain`));
    for (let drained = 1; drained < stages; drained++)
      lines.push(...iteration((stage) => stage >= drained, drained - 1));
    return lines;
  }

  /**
   * @param {Instruction[]} body
   * @param {number} vectors
   * @param {string} label
   * @param {boolean} repeats
   */
  tail(body, vectors, label, repeats) {
    const { writer } = this;
    return [
      writer.label(label),
      ...writer.jumpIfFewer(this.count(vectors), `${label}_end`),
      ...this.write(body),
      ...this.advance(vectors),
      ...(repeats ? [writer.jump(label)] : []),
      writer.label(`${label}_end`),
    ];
  }
}

/**
 * @param {Variant} variant
 * @returns {{ text: string, stages: number, pinned: number }}
 */
function buildKernel(variant) {
  checkFits(variant);
  const { description, tier, schedule } = variant;
  const { unroll } = schedule;
  const multiBuffer = description.shape === 'multiBuffer';
  const masked = Boolean(tier.hasMasks && description.maskable);
  const tails = multiBuffer ? [] : [8, 4, 2, 1].filter((vectors) => vectors < unroll);
  let wide = new Section(variant, tier.lanes, [unroll, ...tails], masked);
  // A pipeline of three stages needs at least two iterations, so a message with only one runs it in
  // a copy of the loop that is not pipelined.
  if (wide.stages > 2 && tails.length === 0) {
    tails.push(unroll);
    wide = new Section(variant, tier.lanes, [unroll, unroll], masked);
  }
  const hasNarrow = !multiBuffer && !masked && tier.lanes > 1;

  const { writer } = wide;
  const lines = [
    writer.comment(description.summary),
    writer.comment(
      `${unroll} vector(s) an iteration, ${wide.stages} stage(s), ${wide.pinning.length} key(s) and constant(s) in registers.`,
    ),
    ...writer.begin(),
    ...writer.jumpIfFewer(hasNarrow ? tier.lanes : 1, 'blocks'),
    ...wide.opening(),
    ...writer.jumpIfFewer(wide.count(unroll) * Math.max(1, wide.stages - 1), 'rest'),
    ...writer.mainLoops((label, form) => wide.mainLoop(unroll, label, form)),
    writer.label('rest'),
    ...tails.flatMap((vectors, index) =>
      wide.tail(wide.bodies[index + 1], vectors, `tail_${vectors}`, index === 0 && wide.stages > 2),
    ),
  ];
  if (masked) {
    lines.push(...writer.jumpIfFewer(1, 'leave'), ...(writer.maskBlocks?.() ?? []));
    lines.push(...wide.write(wide.bodies[tails.length + 1], { masked }), writer.label('leave'));
  }
  lines.push(...wide.write(wide.leave), writer.label('blocks'));
  if (hasNarrow) {
    const narrow = new Section(variant, 1, [1], false);
    lines.push(...writer.jumpIfFewer(1, 'done'), ...narrow.opening());
    lines.push(...narrow.tail(narrow.bodies[0], 1, 'block', true));
    lines.push(...narrow.write(narrow.leave), writer.label('done'));
  }
  lines.push(...writer.end(wide.names));
  return { text: `${lines.join('\n')}\n`, stages: wide.stages, pinned: wide.pinning.length };
}

module.exports = { blocksAtOnce, buildKernel, powersNeeded };
