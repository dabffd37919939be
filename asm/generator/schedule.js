'use strict';
// Modulo scheduling. AES rounds and hash multiplications are anchors, placed by the schedule's
// parameters. What feeds them runs as late as it can and what follows them as early as it can,
// which keeps registers free. Times past the initiation interval wrap around into later pipeline
// stages.
const { isRef } = require('./describe.js');
const { Unschedulable } = require('./errors.js');

/** @import { Graph, Op, Plan, Ref, Schedule } from './types.js' */

const MAX_STAGES = 3;
const TICK = 1e-5;

/**
 * Input and output may be the same memory.
 * @param {Ref} a
 * @param {Ref} b
 */
function mayOverlap(a, b) {
  /** @param {Ref} ref */
  const space = (ref) => (ref.base === 'out' ? 'in' : ref.base);
  return (
    space(a) === space(b) &&
    a.message === b.message &&
    a.offset < b.offset + b.bytes &&
    b.offset < a.offset + a.bytes
  );
}

/**
 * For each operation, those that must come before it.
 * @param {Graph} graph
 */
function dependencies({ ops, links }) {
  const present = new Set(ops);
  const before = new Map(
    ops.map((op) => [op, new Set(/** @type {Op[]} */ (op.args).filter((arg) => present.has(arg)))]),
  );
  const stores = ops.filter((op) => op.destination);
  for (const reader of ops) {
    for (const ref of reader.args.filter(isRef)) {
      for (const store of stores) {
        if (store === reader || !mayOverlap(ref, /** @type {Ref} */ (store.destination))) continue;
        if (ref.base === 'out') before.get(reader)?.add(store);
        else before.get(store)?.add(reader);
      }
    }
  }
  // A carried value has one register, so the new one must wait for the last reader of the old.
  for (const link of links) {
    const after = /** @type {Op | undefined} */ (link.after);
    if (!after || !link.before) continue;
    for (const reader of ops)
      if (reader !== after && reader.args.includes(link.before)) before.get(after)?.add(reader);
  }
  return before;
}

/** @param {Map<Op, Set<Op>>} before */
function sortTopologically(before) {
  /** @type {Set<Op>} */
  const sorted = new Set();
  /** @type {Set<Op>} */
  const entered = new Set();
  /** @param {Op} op */
  function visit(op) {
    if (sorted.has(op)) return;
    if (entered.has(op)) throw new Unschedulable('a carried value is needed after its successor');
    entered.add(op);
    before.get(op)?.forEach(visit);
    sorted.add(op);
  }
  for (const op of before.keys()) visit(op);
  return [...sorted];
}

/**
 * @param {Graph} graph
 * @param {Schedule} schedule
 * @param {number} batch
 * @param {number} interval
 */
function assignTimes(graph, schedule, batch, interval) {
  const before = dependencies(graph);
  const ops = sortTopologically(before);
  const read = new Set(ops.flatMap((op) => op.args));
  /** @param {Op} op */
  const start = ({ vector }) =>
    Math.floor(vector / batch) * schedule.distance + (vector % batch) / batch;
  /** @param {Op} op */
  function anchorTime(op) {
    if (op.round !== undefined) return start(op) + op.round;
    return op.hashAt === undefined
      ? undefined
      : (schedule.hashStart + schedule.hashSpan * op.hashAt) * interval;
  }

  /** @type {Map<Op, number>} */
  const times = new Map();
  /** @param {Op} op */
  const timeOf = (op) => times.get(op) ?? 0;
  /** @type {Set<unknown>} */
  const followsAnchor = new Set();
  for (const op of ops) {
    const anchored = anchorTime(op);
    if (anchored !== undefined || op.args.some((arg) => followsAnchor.has(arg)))
      followsAnchor.add(op);
    let time = anchored ?? (followsAnchor.has(op) || read.has(op) ? -1000 : start(op));
    for (const earlier of before.get(op) ?? []) {
      const waits = anchored === undefined && anchorTime(earlier) !== undefined;
      time = Math.max(time, timeOf(earlier) + TICK + (waits ? schedule.lag : 0));
    }
    times.set(op, time);
  }

  /** @type {Map<Op, number>} */
  const deadlines = new Map();
  for (const op of ops.reverse()) {
    const deadline = deadlines.get(op);
    if (!followsAnchor.has(op) && read.has(op) && deadline !== undefined)
      times.set(op, Math.max(timeOf(op), deadline));
    const latest = timeOf(op) - TICK - (anchorTime(op) === undefined ? 0 : schedule.lead);
    for (const earlier of before.get(op) ?? [])
      deadlines.set(earlier, Math.min(deadlines.get(earlier) ?? Infinity, latest));
  }
  return times;
}

/**
 * @param {Graph} graph
 * @param {Schedule} schedule
 * @param {number} vectors
 * @param {boolean} pipelined
 * @returns {Plan}
 */
function plan(graph, schedule, vectors, pipelined) {
  const batch = Math.min(schedule.batch, vectors);
  const interval = Math.ceil(vectors / batch) * schedule.distance;
  const times = assignTimes(graph, schedule, batch, interval);
  const origin = Math.min(...times.values());
  const placed = graph.ops.map((op) => {
    const time = (times.get(op) ?? 0) - origin;
    const stage = pipelined ? Math.floor(time / interval) : 0;
    return { op, stage, phase: time - stage * interval };
  });
  placed.sort((a, b) => a.phase - b.phase || b.stage - a.stage);
  const stages = 1 + Math.max(0, ...placed.map(({ stage }) => stage));
  if (stages > MAX_STAGES) throw new Unschedulable(`${stages} pipeline stages`);
  return {
    order: placed.map(({ op }) => op),
    stage: new Map(placed.map(({ op, stage }) => [op, stage])),
    stages,
    links: graph.links,
  };
}

/**
 * Keeps the order of the description, for the code around the loop.
 * @param {Graph} graph
 * @returns {Plan}
 */
const planInOrder = ({ ops, links }) => ({ order: ops, stage: new Map(), stages: 1, links });

module.exports = { plan, planInOrder };
