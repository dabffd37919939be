'use strict';
// Scores candidate kernels for the tuner by their modelled cycles, on every core that runs them.
const { requireTool } = require('../../../../scripts/tools.js');
const { Unschedulable } = require('../../errors.js');
const { blocksAtOnce } = require('../../kernel.js');
const { LLVM_MCA, coresFor, mainLoopOf, modelCycles } = require('./model.js');

/** @import { Candidate, Rig, Variant } from '../../types.js' */

/** About this many blocks are modelled, whatever a candidate's stride. */
const BLOCKS = 320;

/**
 * A model's queues never fill, so it finds work anywhere in a loop. A real core's are short, and it
 * needs the rounds of several blocks side by side in the text.
 */
const MIN_INTERLEAVED = 4;

/** @param {Variant} variant */
function interleavedBlocks({ schedule: { unroll, batch, distance, pipeline }, rounds }) {
  const overlapping = (batch * (rounds + 1)) / distance;
  return Math.max(batch, pipeline ? overlapping : Math.min(unroll, overlapping));
}

/** @implements {Rig} */
class ModelRig {
  processor = `modelled by ${LLVM_MCA}`;
  unit = 'modelled cycles';
  /** @type {Map<string, number[]>} */
  #scores = new Map();

  constructor() {
    requireTool(LLVM_MCA, ['--version'], 'Install the package "llvm-19", or name it in LLVM_MCA.');
  }

  /** @param {Variant} variant */
  assemble(variant) {
    if (interleavedBlocks(variant) < Math.min(MIN_INTERLEAVED, variant.schedule.unroll))
      throw new Unschedulable('too few blocks are interleaved');
    return { variant, code: mainLoopOf(variant).code.join('\n') };
  }

  /** @param {Candidate[]} candidates */
  race(candidates) {
    return candidates.map(({ variant, code }) => {
      const loop = { code: code.split('\n'), blocks: blocksAtOnce(variant) };
      const iterations = Math.ceil(BLOCKS / loop.blocks);
      const scores =
        this.#scores.get(code) ??
        coresFor(variant.tier).map((core) => modelCycles([loop], core, iterations)[0]);
      this.#scores.set(code, scores);
      return scores;
    });
  }

  forget() {
    this.#scores.clear();
  }

  close() {}
}

module.exports = { ModelRig };
