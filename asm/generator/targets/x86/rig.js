'use strict';
// Assembles candidate kernels and times them against each other on this processor.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { requireNasm, requireTool } = require('../../../../scripts/tools.js');
const { blocksAtOnce, buildKernel } = require('../../kernel.js');
const { BLOCK, STATE } = require('../../layout.js');
const { KEYS } = require('../../verify.js');
const { trialsFor, usualCounts } = require('./trials.js');
const { NON_TEMPORAL_BLOCKS, assemblySource } = require('./writer.js');

/** @import { Candidate, PickOne, Rig, Variant } from '../../types.js' */
/** @import { X86Schedule } from './writer.js' */

const ASM = path.join(__dirname, '..', '..', '..');
const CXX = process.env.CXX ?? 'c++';

/** @implements {Rig} */
class StopwatchRig {
  processor = os.cpus()[0].model;
  unit = 'ns';
  #count;
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-tune-'));
  #stopwatch = path.join(this.#folder, 'stopwatch');
  #keys = path.join(this.#folder, 'keys');
  /**
   * A cache, keyed by the kernel's text, since many schedules give the same code.
   * @type {Map<string, string>}
   */
  #binaries = new Map();

  /** @param {number} [count] the one length to time, in place of each kernel's usual mix */
  constructor(count) {
    requireNasm();
    requireTool(CXX, ['--version'], 'The tuner needs a C++ compiler.');
    this.#count = count;
    fs.writeFileSync(this.#keys, KEYS);
    const includes = ['-I', path.join(ASM, '..', 'src'), '-I', path.join(ASM, 'generated')];
    execFileSync(CXX, [
      '-std=c++17',
      '-O2',
      ...includes,
      path.join(__dirname, 'stopwatch.cc'),
      '-o',
      this.#stopwatch,
    ]);
  }

  /** @param {Variant} variant */
  #countsFor({ description }) {
    return this.#count === undefined ? usualCounts(description) : [this.#count];
  }

  /**
   * Prefetches, and non-temporal stores if a trial is long enough to reach them.
   * @param {Variant} variant
   * @param {PickOne} pick
   */
  ownMoves(variant, pick) {
    if (variant.description.shape !== 'parallel') return [];
    /** @type {((schedule: X86Schedule) => Partial<X86Schedule>)[]} */
    const moves = [
      () => ({ [pick(['prefetchIn', 'prefetchOut'])]: pick([0, 0, 512, 1024, 2048]) }),
    ];
    if (Math.max(...this.#countsFor(variant)) >= NON_TEMPORAL_BLOCKS)
      moves.push((s) => ({ nonTemporal: !s.nonTemporal }));
    return moves;
  }

  /** @param {Variant} variant */
  assemble(variant) {
    const text = buildKernel(variant).text.replace(/ *;.*/g, '');
    let file = this.#binaries.get(text);
    if (file === undefined) {
      file = path.join(this.#folder, `${this.#binaries.size}.bin`);
      const source = path.join(this.#folder, 'candidate.asm');
      fs.writeFileSync(source, assemblySource([text]).join('\n'));
      execFileSync('nasm', ['-f', 'bin', '-I', `${ASM}/`, '-o', file, source]);
      this.#binaries.set(text, file);
    }
    return { variant, code: file };
  }

  /**
   * Times candidates for one kernel alternately, and throws unless they all give the same output.
   * @param {Candidate[]} candidates
   * @param {number} rounds
   * @returns {number[][]} for each candidate and trial, the best round's nanoseconds per block
   */
  race(candidates, rounds) {
    const [{ variant }] = candidates;
    const trials = trialsFor(variant.description, this.#countsFor(variant));
    const messages = candidates.map((each) =>
      variant.description.shape === 'multiBuffer' ? blocksAtOnce(each.variant) : 0,
    );
    const { bytesPerCount = BLOCK, results } = variant.description;
    const list = trials.map(({ count, input, output }) => `${count}:${input}:${output}`).join();
    const settings = [this.#keys, rounds, bytesPerCount, STATE[results[0] ?? 'pages'], list].map(
      String,
    );
    const contenders = candidates.map(({ code }, i) => `${messages[i]}:${code}`);
    const rows = execFileSync(this.#stopwatch, [...settings, ...contenders], { encoding: 'utf8' })
      .trim()
      .split('\n')
      .map((row) => row.split(' '));
    if (rows.some(([digest]) => digest !== rows[0][0]))
      throw new Error(`a candidate for ${variant.symbol} gave a wrong output`);
    return rows.map(([, ...times], i) =>
      times.map((time, j) => Number(time) / trials[j].count / (messages[i] || 1)),
    );
  }

  forget() {
    for (const file of this.#binaries.values()) fs.rmSync(file);
    this.#binaries.clear();
  }

  close() {
    fs.rmSync(this.#folder, { recursive: true, force: true });
  }
}

module.exports = { StopwatchRig };
