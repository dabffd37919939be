'use strict';
// Compares a Windows binary's unwind data with its instructions, both as objdump reads them.
const { execFileSync } = require('node:child_process');

/**
 * @typedef {{ address: number, text: string }} Instruction
 * @typedef {object} Routine a row of .pdata
 * @property {number} start
 * @property {number} end
 * @property {number} prologueBytes
 * @property {string[]} codes in objdump's words, in the order of the instructions
 * @property {Instruction[]} instructions
 */

const MOVES_STACK = /^(push|pop|call|enter|leave)|^(?!cmp|test)\w+ rsp,/;
/** Only KERNEL_BEGIN starts so: the compiler pushes these in another order. */
const KERNEL_START = 'push rbx; push rbp; push rsi; push rdi';

/** @param {string[]} args */
const objdump = (...args) =>
  execFileSync('objdump', args, { encoding: 'utf8', maxBuffer: 1 << 28 });
/** @param {number} number */
const hex = (number) => `0x${number.toString(16)}`;
/** @param {Instruction[]} instructions */
const listing = (instructions) => instructions.map(({ text }) => text).join('; ');

/** @param {string} file */
function readBinary(file) {
  const headers = objdump('-p', file);
  /** @type {Map<string, { prologueBytes: number, codes: string[] }>} */
  const records = new Map();
  for (const [, address, body] of headers.matchAll(/^ (\w{16}) \(rva: .*\n((?:\t.*\n)+)/gm)) {
    const codes = [...body.matchAll(/pc\+(\w+): (.*)/g)].map(
      ([, offset, action]) =>
        `${hex(Number(offset))} ${action.replace(/ (small|large) area| \(info.*/, '')}`,
    );
    records.set(address, {
      prologueBytes: Number(/Prologue size: (\w+)/.exec(body)?.[1]),
      codes: codes.reverse(),
    });
  }
  /** @type {Routine[]} */
  const routines = [...headers.matchAll(/^ \w{16}:\t(\w{16}) (\w{16}) (\w{16})$/gm)].map(
    ([, start, end, record]) => ({
      start: parseInt(start, 16),
      end: parseInt(end, 16),
      prologueBytes: NaN,
      codes: [],
      ...records.get(record),
      instructions: [],
    }),
  );
  /** @type {Instruction[]} */
  const uncovered = [];
  let row = 0;
  const code = objdump('-d', '-Mintel', '--no-show-raw-insn', file);
  for (const [, at, text] of code.matchAll(/^ *(\w+):\t(.*)/gm)) {
    const address = parseInt(at, 16);
    while (routines[row]?.end <= address) row++;
    const owner = routines[row]?.start <= address ? routines[row].instructions : uncovered;
    owner.push({ address, text: text.replace(/ +/g, ' ').trim() });
  }
  return { routines, uncovered };
}

/**
 * The codes that a routine's prologue calls for.
 * @param {Routine} routine
 */
function codesFor({ start, end, prologueBytes, instructions }) {
  const codes = [];
  let [probed, frame] = [0, 0];
  for (const [index, { address, text }] of instructions.entries()) {
    if (address >= start + prologueBytes) break;
    const after = hex((instructions[index + 1]?.address ?? end) - start);
    const number = Number(/-?0x\w+/.exec(text)?.[0] ?? 0);
    const saved = /^v?mov\w+ XMMWORD PTR \[(r[sb]p).*\],(xmm\d+)$/.exec(text);
    if (text === 'push rax') codes.push(`${after} alloc: rsp = rsp - 0x8`);
    else if (text.startsWith('push')) codes.push(`${after} ${text}`);
    else if (text.startsWith('mov eax,')) probed = number;
    else if (text.startsWith('sub rsp,'))
      codes.push(`${after} alloc: rsp = rsp - ${hex(number || probed)}`);
    else if (/^(lea rbp,\[|mov rbp,)rsp/.test(text)) {
      frame = number;
      codes.push(`${after} FPReg: rbp = rsp + ${hex(frame)}`);
    } else if (saved) {
      const offset = (text.includes('-') ? -number : number) + (saved[1] === 'rbp' ? frame : 0);
      codes.push(`${after} save ${saved[2]} at rsp + ${hex(offset)}`);
    }
  }
  return codes;
}

/**
 * After its prologue a kernel moves the stack only in one epilogue, of the form that Windows knows.
 * @param {Routine} kernel
 */
function endsAsItBegan({ start, prologueBytes, instructions }) {
  const prologue = instructions.filter(({ address }) => address < start + prologueBytes);
  const undoing = prologue
    .filter(({ text }) => MOVES_STACK.test(text))
    .map(({ text }) => text.replace('push', 'pop').replace('sub', 'add'))
    .reverse();
  const epilogue = [...undoing, 'ret'];
  const body = instructions.slice(prologue.length, -epilogue.length);
  return (
    listing(instructions.slice(-epilogue.length)) === epilogue.join('; ') &&
    !body.some(({ text }) => MOVES_STACK.test(text) || text === 'ret' || /\[rsp.*\],xmm/.test(text))
  );
}

/**
 * @param {string} file
 * @param {number} kernelCount how many the sources define; the binary has no names to go by
 * @returns {string[]} what is wrong
 */
function unwindProblems(file, kernelCount) {
  const { routines, uncovered } = readBinary(file);
  const problems = [];
  const kernels = routines.filter(
    ({ instructions }) => listing(instructions.slice(0, 4)) === KERNEL_START,
  );
  // zig's C runtime is linked after the assembly, and much of it comes without unwind data.
  const lastKernel = kernels.at(-1)?.start ?? Infinity;
  const runtime =
    routines.find(({ start, codes }) => start > lastKernel && codes.length > 0)?.start ?? Infinity;
  const movers = uncovered.filter(
    ({ address, text }) => address < runtime && MOVES_STACK.test(text),
  );
  if (movers.length > 0)
    problems.push(
      `${movers.length} instructions move the stack with no unwind data, from ${hex(movers[0].address)}`,
    );
  for (const routine of routines) {
    const [actual, expected] = [routine.codes.join('; '), codesFor(routine).join('; ')];
    const name = `the routine at ${hex(routine.start)}`;
    if (actual !== expected) problems.push(`${name} has the codes [${actual}], not [${expected}]`);
    else if (!actual && routine.instructions.some(({ text }) => MOVES_STACK.test(text)))
      problems.push(`${name} moves the stack, but has no codes`);
  }
  if (kernels.length !== kernelCount)
    problems.push(`${kernels.length} kernels have unwind data, not ${kernelCount}`);
  for (const kernel of kernels.filter((each) => !endsAsItBegan(each)))
    problems.push(
      `the kernel at ${hex(kernel.start)} uses the stack in a way that its codes do not describe`,
    );
  return problems;
}

module.exports = { unwindProblems };
