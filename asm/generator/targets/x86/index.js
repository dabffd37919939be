'use strict';
// The x86-64 target.
const foldedChain = require('./chain.js');
const { emit } = require('./emit.js');
const instructions = require('./instructions.js');
const { load } = require('./machine.js');
const { select } = require('./select.js');
const { TIERS, encodingOf } = require('./tiers.js');
const followingTweaks = require('./tweaks.js');
const { NON_TEMPORAL_BLOCKS, assemblySource, writerFor } = require('./writer.js');

/** In an untuned multi-buffer kernel. SSE overwrites an operand, so it needs registers for copies. */
const MAX_SSE_MESSAGES = 6;

/** @type {import('../../types.js').Target} */
module.exports = {
  ...instructions,
  tiers: TIERS,
  schedule({ description: { shape }, tier, rounds, schedule }) {
    if (shape === 'serial') return { pipeline: true, distance: rounds - 0.5 };
    if (shape !== 'multiBuffer' || encodingOf(tier) !== 'sse') return {};
    const unroll = Math.min(schedule.unroll, MAX_SSE_MESSAGES);
    return { unroll, batch: unroll };
  },
  ownParts: { foldedChain, followingTweaks },
  select,
  emit,
  writerFor,
  load,
  // No test length reaches the loop with non-temporal stores, so it is also run without its threshold.
  textsToVerify: (text) => [
    ...new Set([text, text.replace(`COUNT, ${NON_TEMPORAL_BLOCKS}`, 'COUNT, 0')]),
  ],
  files: {
    tables: 'kernel_tables.inc',
    extension: 'asm',
    abi: 'asm/abi.inc',
    comment: ';',
    source: (_, paths) => assemblySource(paths.map((path) => `%include "${path}"`)),
  },
};
