'use strict';
// New Buffers drive full collections, whose cost grows with the heap. Each contender has a process
// of its own, so that none pays for another's garbage.

const crypto = require('node:crypto');
const { messageCall } = require('../contenders/cipheriv.js');
const { createVector } = require('../contenders/reference.js');
const { HEAPS, KiB, compareCpu, fillHeap, grid } = require('../harness/index.js');
const { hasBytes, specFor } = require('../harness/index.js');

const PRELOADS = { aesni: 'register', 'node:crypto': '' };
const CALLS = { dropIn: 'the drop-in', key: 'a key with `output`' };
const ROUNDS = 5;

/** @type {(inputs: Bench.Params, aesni?: typeof import('../../lib/index.js')) => Bench.Work} */
function prepare({ call, heap, direction, spec, input }, aesni) {
  fillHeap(heap);
  if (call === 'dropIn' || !aesni) return { call: messageCall(direction, crypto, spec, input) };
  const key = aesni.createKey(spec.name, spec.key);
  const tagBytes = direction === 'encrypt' ? spec.mode.tagLength : -spec.mode.tagLength;
  const output = Buffer.alloc(input.length + tagBytes);
  return {
    call: () => key[/** @type {Bench.Direction} */ (direction)](spec.iv, input, { output }),
  };
}

/** @type {Bench.Measure} Rounds are long, so that each has its share of full collections. */
async function measure(scope, params) {
  const spec = specFor(params);
  const { input, output } = await createVector(spec, params);
  const inputs = { ...params, spec, input };
  const job = { title: spec.name, file: __filename, inputs, isCorrect: hasBytes(output) };
  const schedule = { warmUpMs: 2 * scope.timeMs, roundMs: scope.timeMs, roundCount: ROUNDS };
  return { timings: (await compareCpu(scope, PRELOADS, job, schedule)).timings };
}

/** @type {Bench.Planner} */
function plan(options, omit) {
  const modes = options.modes?.filter((m) => m === 'gcm' || omit(m, '--heap measures only GCM'));
  const cases = [];
  for (const row of grid({ ...options, modes }, { sizes: [16 * KiB] }))
    for (const [heap, held] of Object.entries(HEAPS))
      for (const [call, title] of Object.entries(CALLS)) {
        const params = { ...row.params, heap, call };
        cases.push({ ...row, group: `${row.group}, ${held}, ${title}`, params });
      }
  return { cases, columns: Object.keys(PRELOADS), measure };
}

module.exports = { plan, prepare };
