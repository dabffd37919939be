'use strict';
// The 64-bit ARM target.
const foldedChain = require('./chain.js');
const bigEndianCounter = require('./counter.js');
const { emit } = require('./emit.js');
const { FORMS } = require('./instructions.js');
const { load } = require('./machine.js');
const { select } = require('./select.js');
const { assemblySource, writerFor } = require('./writer.js');

/** @type {import('../../types.js').Target} */
module.exports = {
  tiers: {
    armv8: { lanes: 1, registers: 32 },
    eor3: { lanes: 1, registers: 32, narrowTier: 'armv8', xorsThree: true },
  },
  // PMULL shares the AES unit's ports, and a crossed product would cost a swap too.
  schedule: ({ description }) => (description.hashes ? { karatsuba: true } : {}),
  ownParts: { foldedChain, bigEndianCounter },
  select,
  isCommutative: ({ name }) => Boolean(FORMS[name]?.commutative),
  isDestructive: ({ name }) => Boolean(FORMS[name]?.destructive),
  takesMemory: () => false,
  emit,
  writerFor,
  load,
  files: {
    tables: 'kernel_tables_arm64.inc',
    extension: 'S',
    abi: 'asm/arm64/abi.inc',
    comment: '//',
    source: assemblySource,
  },
};
