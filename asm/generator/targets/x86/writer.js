'use strict';
// The NASM around the vector instructions: a kernel's frame, its loops and pointers, and its files.
const { halvesInHex } = require('../../blocks.js');
const { BLOCK, CONSTANTS } = require('../../layout.js');
const { at, line, physical } = require('./emit.js');
const { encodingOf } = require('./tiers.js');

/** @import { Schedule, Variant, Writer } from '../../types.js' */
/**
 * With the parameters that only x86 has. Each is off if it is left out.
 * @typedef {Schedule & { prefetchIn?: number, prefetchOut?: number, nonTemporal?: boolean }} X86Schedule
 * @typedef {Variant & { schedule: X86Schedule }} X86Variant
 */

const CACHE_LINE = 64;
/**
 * The output length from which non-temporal stores are used. Shorter output gains more from staying
 * in the cache than from the memory bandwidth that they save.
 */
const NON_TEMPORAL_BLOCKS = 1 << 18;

/**
 * Spreads the schedule's prefetches over a loop's body.
 * @param {X86Variant} variant
 * @param {string[]} body
 */
function withPrefetches({ schedule, description, tier }, body) {
  if (description.shape !== 'parallel') return body;
  const length = Math.ceil((BLOCK * schedule.unroll * tier.lanes) / CACHE_LINE);
  /** @type {(pointer: string, ahead?: number) => string[]} */
  const fetch = (pointer, ahead = 0) =>
    Array.from({ length: ahead && length }, (_, i) =>
      line('prefetcht0', [at(pointer, ahead + i * CACHE_LINE)]),
    );
  const prefetches = [
    ...fetch('SOURCE', schedule.prefetchIn),
    ...fetch('TARGET', schedule.prefetchOut),
  ];
  const lines = [...body];
  prefetches.forEach((prefetch, i) =>
    lines.splice(Math.floor((i * lines.length) / prefetches.length), 0, prefetch),
  );
  return lines;
}

/** @type {(condition: string, count: number, label: string) => string[]} */
const branch = (condition, count, label) => [
  line('cmp', ['COUNT', count]),
  line(condition, [`.${label}`]),
];

/**
 * @param {X86Variant} variant
 * @returns {Writer}
 */
function writerFor(variant) {
  const { symbol, tier, schedule } = variant;
  const { shape, period, hashes } = variant.description;
  const cursors = shape === 'multiBuffer' || period ? ['POSITION', 'ROW', 'PAGE'] : [];
  return {
    comment: (text) => `; ${text}`,
    begin: () => [
      `KERNEL_BEGIN ${symbol}, ${encodingOf(tier)}`,
      ...cursors.map((name) => line('xor', [name, name])),
    ],
    end: () => [`KERNEL_END ${encodingOf(tier)}`],
    nameRegisters: (names, lanes) =>
      [...names].map(([number, name]) => `%define ${name} ${physical(number, lanes)}`),
    label: (name) => `.${name}:`,
    jump: (label) => line('jmp', [`.${label}`]),
    jumpIfFewer: (count, label) => branch('jb', count, label),
    maskBlocks: () => [line('MASK_BLOCKS')],

    advance(stride, count, remember) {
      const pointers =
        shape === 'multiBuffer'
          ? ['POSITION']
          : ['SOURCE', 'TARGET', ...(period ? ['POSITION'] : [])];
      const lines = pointers.map((pointer) => line('add', [pointer, stride]));
      if (period) {
        if (remember)
          lines.push(line('mov', ['LAST_ROW', 'ROW']), line('mov', ['LAST_PAGE', 'PAGE']));
        lines.push(line('mov', ['ROW', 'POSITION']), line('and', ['ROW', period * BLOCK - 1]));
        lines.push(line('mov', ['PAGE', 'POSITION']), line('sub', ['PAGE', 'ROW']));
        lines.push(line('shr', ['PAGE', Math.log2(period)]));
      }
      return [...lines, line('sub', ['COUNT', count])];
    },

    loop: (label, body, advance, count) => [
      line('align', [64]),
      `.${label}:`,
      ...withPrefetches(variant, body),
      ...advance,
      ...branch('jae', count, label),
    ],

    mainLoops(loop) {
      if (!schedule.nonTemporal || shape !== 'parallel' || hashes === 'output') return loop('loop');
      return [
        ...branch('jb', NON_TEMPORAL_BLOCKS, 'cached'),
        line('test', ['TARGET', BLOCK * tier.lanes - 1]),
        line('jnz', ['.cached']),
        ...loop('non_temporal_loop', { nonTemporal: true }),
        line('sfence'),
        line('jmp', ['.rest']),
        '.cached:',
        ...loop('loop'),
      ];
    },
  };
}

/**
 * A source file that NASM can assemble, given asm/ as an include path.
 * @param {string[]} kernels
 */
const assemblySource = (kernels) => [
  '%include "abi.inc"',
  '',
  'CONSTANT_SECTION',
  ...Object.entries(CONSTANTS).flatMap(([name, blocks]) => [
    `${name}:`,
    ...blocks.map((block) => `    dq ${halvesInHex(block)}`),
  ]),
  '',
  'CODE_SECTION',
  ...kernels,
];

module.exports = { NON_TEMPORAL_BLOCKS, assemblySource, writerFor };
