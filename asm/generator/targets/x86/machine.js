'use strict';
// Runs a kernel's NASM text. It knows no instruction that moves a vector into a general register or
// the flags, and general registers can load only pointers that no vector can overwrite. So in a
// kernel that it accepts, no key or text reaches a branch or an address, whatever path is taken.
const { BLOCK, CONSTANTS } = require('../../layout.js');
const { runProgram } = require('../../machine.js');
const { compute } = require('./semantics.js');

/** @import { Memory } from '../../types.js' */

const GENERAL = [
  'KEYS',
  'STATE',
  'SOURCE',
  'TARGET',
  'COUNT',
  'TABLE',
  'POSITION',
  'ROW',
  'PAGE',
  'LAST_ROW',
  'LAST_PAGE',
];
const IGNORED = new Set(['align', 'prefetcht0', 'sfence', 'KERNEL_BEGIN', 'KERNEL_END']);

/**
 * @typedef {object} Argument
 * @property {'vector' | 'memory' | 'general' | 'number' | 'label'} kind
 * @property {string} text
 * @property {number} value a register's number, an immediate, or a memory operand's displacement
 * @property {number} lanes
 * @property {string[]} terms the registers or the constant in an address
 * @property {boolean} masked
 */

/**
 * @param {string} source
 * @param {Map<string, string>} definitions
 * @returns {Argument}
 */
function parseArgument(source, definitions) {
  const bare = source.replace(/\{.*/, '');
  const text = definitions.get(bare) ?? bare;
  const common = { text, value: 0, lanes: 0, terms: [], masked: bare !== source };
  const vector = /^([xyz])mm(\d+)$/.exec(text);
  if (vector)
    return {
      ...common,
      kind: 'vector',
      value: Number(vector[2]),
      lanes: 1 << 'xyz'.indexOf(vector[1]),
    };
  if (GENERAL.includes(text)) return { ...common, kind: 'general' };
  if (text.startsWith('.')) return { ...common, kind: 'label' };
  if (/^-?\d/.test(text)) return { ...common, kind: 'number', value: Number(text) };
  const parts = /^\[(.*)\]$/.exec(text)?.[1].replace(' - ', ' + -').split(' + ') ?? [text];
  const terms = parts.filter((term) => !/^-?\d+$/.test(term));
  if (
    !text.startsWith('[') ||
    !terms.every((term) => GENERAL.includes(term) || Object.hasOwn(CONSTANTS, term))
  ) {
    throw new Error(`${source} is not an allowed operand`);
  }
  return {
    ...common,
    kind: 'memory',
    terms,
    value: Number(parts.find((term) => !terms.includes(term)) ?? 0),
  };
}

class Machine {
  /** @type {Record<string, number>} */
  general = {};
  /** @type {bigint[][]} */
  vectors = [];
  difference = 0;
  liveLanes = 0;

  /**
   * @param {Memory} memory
   * @param {Record<string, number>} values the arguments, and the constants' addresses
   */
  constructor(memory, values) {
    this.memory = memory;
    Object.assign(this.general, values);
  }

  /** @param {Argument} argument */
  address({ terms, value }) {
    return terms.reduce((sum, term) => sum + this.general[term], value);
  }

  /** @param {Argument} argument */
  scalar(argument) {
    if (argument.kind === 'number') return argument.value;
    const value =
      argument.kind === 'memory'
        ? this.memory.pointers.get(this.address(argument))
        : this.general[argument.text];
    if (value === undefined) throw new Error(`${argument.text} holds no public value`);
    return value;
  }

  /**
   * @param {Argument} argument
   * @param {number} lanes
   * @param {number} live
   * @param {number} bytes
   */
  read(argument, lanes, live = lanes, bytes = BLOCK) {
    const vector = argument.kind === 'vector' ? this.vectors[argument.value] : [];
    if (!vector) throw new Error(`${argument.text} is read before it is set`);
    return Array.from({ length: lanes }, (_, lane) => {
      if (lane >= live) return 0n;
      return argument.kind === 'vector'
        ? (vector[lane] ?? 0n)
        : this.memory.read(this.address(argument) + BLOCK * lane, bytes);
    });
  }

  /**
   * @param {Argument} argument
   * @param {bigint[]} blocks
   * @param {number} bytes
   */
  write(argument, blocks, bytes = BLOCK) {
    if (argument.kind === 'vector') this.vectors[argument.value] = blocks;
    else
      blocks.forEach((block, lane) =>
        this.memory.write(this.address(argument) + BLOCK * lane, block, bytes),
      );
  }
}

/** @type {Record<string, (a: number, b: number) => number>} */
const ARITHMETIC = {
  mov: (_, b) => b,
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  and: (a, b) => a & b,
  shr: (a, b) => Math.floor(a / 2 ** b),
};
/** @type {Record<string, (difference: number) => boolean>} */
const BRANCHES = { jmp: () => true, jb: (d) => d < 0, jae: (d) => d >= 0, jnz: (d) => d !== 0 };

/**
 * @param {string} mnemonic
 * @param {Argument[]} args
 * @returns {(machine: Machine) => void}
 */
function decodeScalar(mnemonic, [destination, source]) {
  if (mnemonic === 'MASK_BLOCKS') {
    return (m) => {
      m.liveLanes = m.general.COUNT;
      m.general.LAST_ROW = m.general.LAST_PAGE = NaN;
    };
  }
  const readsMemory = source?.kind === 'memory' && mnemonic === 'mov';
  if (
    destination.kind !== 'general' ||
    !(readsMemory || source?.kind === 'general' || source?.kind === 'number')
  ) {
    throw new Error(`${mnemonic} mixes general registers with something else`);
  }
  if (mnemonic === 'cmp')
    return (m) => {
      m.difference = m.scalar(destination) - m.scalar(source);
    };
  if (mnemonic === 'test')
    return (m) => {
      m.difference = m.scalar(destination) & m.scalar(source);
    };
  if (mnemonic === 'xor' && destination.text === source.text)
    return (m) => {
      m.general[destination.text] = 0;
    };
  if (!Object.hasOwn(ARITHMETIC, mnemonic))
    throw new Error(`${mnemonic} is not an allowed instruction`);
  return (m) => {
    m.general[destination.text] = ARITHMETIC[mnemonic](
      m.general[destination.text],
      m.scalar(source),
    );
  };
}

/**
 * @param {string} mnemonic
 * @param {Argument[]} all
 * @returns {(machine: Machine) => void}
 */
function decodeVector(mnemonic, all) {
  const name = mnemonic.replace(/^v/, '').replace(/^pxorq$/, 'pxor');
  const immediate = all.find(({ kind }) => kind === 'number')?.value ?? 0;
  const args = all.filter(({ kind }) => kind !== 'number');
  if (!args.every(({ kind }) => kind === 'vector' || kind === 'memory'))
    throw new Error(`${mnemonic} has a scalar operand`);
  const [destination, source, third] = args;
  const lanes = destination.lanes || source.lanes;
  const bytes = { pinsrb: 1, pextrb: 1, pinsrq: 8, pextrq: 8 }[name] ?? BLOCK;

  if (/^mov(dq[au]|ntdq)/.test(name)) {
    return (m) => {
      const live = destination.masked ? m.liveLanes : lanes;
      m.write(destination, m.read(source, destination.kind === 'memory' ? live : lanes, live));
    };
  }
  if (name.startsWith('broadcasti'))
    return (m) => m.write(destination, Array(lanes).fill(m.read(source, 1)[0]));
  if (name.startsWith('extracti')) {
    const taken = destination.lanes || 1;
    return (m) =>
      m.write(
        destination,
        m.read(source, source.lanes).slice(immediate * taken, (immediate + 1) * taken),
      );
  }
  if (name.startsWith('inserti')) {
    return (m) =>
      m.write(
        destination,
        m.read(source, lanes).map((block, i) => (i === immediate ? m.read(third, 1)[0] : block)),
      );
  }
  const destructive =
    name === 'pternlogq' ||
    (name === mnemonic && name !== 'pshufd' && destination.kind === 'vector');
  const sources = destructive ? args : args.slice(1);
  compute(
    name,
    sources.map(() => Array(lanes).fill(0n)),
    immediate,
  );
  return (m) =>
    m.write(
      destination,
      compute(
        name,
        sources.map((each) => m.read(each, lanes, lanes, bytes)),
        immediate,
      ),
      bytes,
    );
}

/**
 * Decodes a whole kernel, so that a forbidden instruction is found even where no run reaches it.
 * @param {string} text
 * @returns {(memory: Memory, values: Record<string, number>) => void}
 */
function load(text) {
  /** @type {Map<string, string>} */
  const definitions = new Map();
  /** @type {Map<string, number>} */
  const labels = new Map();
  /** @type {((machine: Machine) => number | undefined | void)[]} */
  const program = [];
  for (const row of text.split('\n')) {
    const [, mnemonic, rest] = /^\s*([^\s;]*)\s*([^;]*?)\s*(;.*)?$/.exec(row) ?? [];
    if (!mnemonic || IGNORED.has(mnemonic)) continue;
    if (mnemonic === '%define') {
      definitions.set(rest.split(' ')[0], rest.split(' ')[1]);
    } else if (mnemonic.endsWith(':')) {
      labels.set(mnemonic.slice(0, -1), program.length);
    } else {
      const args = rest
        ? rest.split(', ').map((argument) => parseArgument(argument, definitions))
        : [];
      if (Object.hasOwn(BRANCHES, mnemonic)) {
        program.push((m) =>
          BRANCHES[mnemonic](m.difference) ? labels.get(args[0].text) : undefined,
        );
      } else {
        program.push(
          (args.some(({ kind }) => kind === 'vector') ? decodeVector : decodeScalar)(
            mnemonic,
            args,
          ),
        );
      }
    }
  }
  return (memory, values) => runProgram(program, new Machine(memory, values));
}

module.exports = { load };
