'use strict';
// The assembly around the vector instructions: a kernel's frame, its loops and pointers, and its
// files. No prefetch or non-temporal store is written, since only a real processor could judge them.
const { halvesInHex } = require('../../blocks.js');
const { BLOCK } = require('../../layout.js');
const { TABLE } = require('./constants.js');
const { line } = require('./emit.js');

/** @import { Tier, Variant, Writer } from '../../types.js' */

/** @type {(instructions: string[]) => string[]} */
const lines = (instructions) => instructions.map((each) => line(each));

/**
 * @param {Variant} variant
 * @returns {Writer}
 */
function writerFor({ symbol, description: { shape, period } }) {
  const multiBuffer = shape === 'multiBuffer';
  /** @param {string} name */
  const local = (name) => `LOCAL(${symbol}_${name})`;
  /** @type {(condition: string, count: number, label: string) => string[]} */
  const branch = (condition, count, label) =>
    lines([`cmp COUNT, #${count}`, `b.${condition} ${local(label)}`]);
  return {
    comment: (text) => `// ${text}`,
    begin: () => [
      `KERNEL_BEGIN ${symbol}`,
      line('POINT_TO_CONSTANTS'),
      ...lines(multiBuffer || period ? ['mov POSITION, #0'] : []),
      ...lines(period ? ['mov ROW, TABLE', 'mov PAGE, STATE'] : []),
    ],
    nameRegisters: (names) => [...names].map(([number, name]) => `${name} .req v${number}`),
    end: (names) => [
      ...[...names.values()].map((name) => `.unreq ${name}`),
      `KERNEL_END ${symbol}`,
    ],
    label: (name) => `${local(name)}:`,
    jump: (label) => line(`b ${local(label)}`),
    jumpIfFewer: (count, label) => branch('lo', count, label),

    advance(stride, count, remember) {
      const pointers = multiBuffer
        ? ['POSITION']
        : ['SOURCE', 'TARGET', ...(period ? ['POSITION'] : [])];
      const steps = pointers.map(
        (each) => `${stride < 0 ? 'sub' : 'add'} ${each}, ${each}, #${Math.abs(stride)}`,
      );
      if (period) {
        if (remember) steps.push('mov LAST_ROW, ROW', 'mov LAST_PAGE, PAGE');
        steps.push(`and ROW, POSITION, #${period * BLOCK - 1}`, 'add ROW, ROW, TABLE');
        steps.push(
          `lsr PAGE, POSITION, #${Math.log2(period * BLOCK)}`,
          `add PAGE, STATE, PAGE, lsl #${Math.log2(BLOCK)}`,
        );
      }
      return lines([...steps, `sub COUNT, COUNT, #${count}`]);
    },

    loop: (label, body, advance, count) => [
      line('.balign 32'),
      `${local(label)}:`,
      ...body,
      ...advance,
      ...branch('hs', count, label),
    ],
    mainLoops: (loop) => loop('loop'),
  };
}

/**
 * A source file for a C compiler, given asm/ as an include path.
 * @param {Tier} tier
 * @param {string[]} paths
 */
const assemblySource = ({ xorsThree }, paths) => [
  '#include "arm64/abi.inc"',
  ...(xorsThree ? ['.arch armv8.2-a+crypto+sha3'] : []),
  '',
  'CONSTANT_SECTION',
  ...TABLE.map(({ name, block }) => line(`.quad ${halvesInHex(block)}`, name)),
  '',
  'CODE_SECTION',
  ...paths.map((path) => `#include "${path}"`),
];

module.exports = { assemblySource, writerFor };
