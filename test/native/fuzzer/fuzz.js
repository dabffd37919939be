'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { MODES } = require('../../support/modes');
const { createRandom } = require('../../support/random');

const KINDS = 3;
const MAX_INPUT_BYTES = 256;

/**
 * Starts a corpus, if the folder has none, with random choices for each kind of run and each mode,
 * CMAC too.
 */
function seedCorpus(corpus) {
  fs.mkdirSync(corpus, { recursive: true });
  if (fs.readdirSync(corpus).length > 0) return;
  const random = createRandom('fuzz');
  for (let kind = 0; kind < KINDS; kind++) {
    for (let mode = 0; mode <= MODES.length; mode++) {
      const head = kind === 2 ? [0, kind, mode, mode >> 1, mode] : [0, kind, mode];
      fs.writeFileSync(
        path.join(corpus, `seed-${kind}-${mode}`),
        Buffer.concat([Buffer.from(head), random.bytes(60)]),
      );
    }
  }
}

/** The fuzzer's arguments. Its corpus, and any input that fails, go in `folder`. */
function fuzzArguments(folder, { seconds, seed }) {
  const corpus = path.join(folder, 'corpus');
  seedCorpus(corpus);
  return [
    `-seed=${seed}`,
    `-max_total_time=${seconds}`,
    `-max_len=${MAX_INPUT_BYTES}`,
    '-len_control=0',
    '-timeout=20',
    '-print_final_stats=1',
    '-print_funcs=0',
    `-artifact_prefix=${folder}/`,
    corpus,
  ];
}

module.exports = { fuzzArguments };
