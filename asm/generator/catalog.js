'use strict';
// Which kernels exist, which tier serves which, and the schedule of each.
const fs = require('node:fs');
const path = require('node:path');
const { TIERS: TIER_NAMES } = require('../../lib/core/interface.js');

/** @import { Description, Schedule, Tier, Variant } from './types.js' */
/** @typedef {{ cpu: string, schedule: Partial<Schedule>, [figure: string]: unknown }} Tuned */

const TARGETS = [require('./targets/x86/index.js'), require('./targets/arm64/index.js')];
/** @type {Tier[]} */
const TIERS = TIER_NAMES.flatMap((name) =>
  TARGETS.flatMap((target) =>
    name in target.tiers ? { name, target, ...target.tiers[name] } : [],
  ),
);
const KEY_BITS = [128, 192, 256];
const TUNING_FOLDER = path.join(__dirname, '..', 'tuning');

const FAMILY_NAMES = [
  'ecb',
  'cbc',
  'ctr',
  'gcm',
  'cfb',
  'ofb',
  'pcbc',
  'ige',
  'xts',
  'ocb',
  'ccm',
  'gcm_siv',
  'wrap',
];
/** The serial kernels that `encryptMany` and `decryptMany` run for several messages at once. */
const WITH_MULTI_BUFFER = [
  'cbc_encrypt',
  'pcbc_encrypt',
  'ige_encrypt',
  'ige_decrypt',
  'cfb_encrypt',
  'ofb',
  'ccm_encrypt',
  'ccm_decrypt',
];

/**
 * @param {Description} description
 * @returns {Description[]}
 */
function withMultiBufferForms(description) {
  if (!WITH_MULTI_BUFFER.includes(description.name)) return [description];
  const multiBuffer = {
    ...description,
    shape: /** @type {const} */ ('multiBuffer'),
    summary: `Each lane: ${description.summary}`,
  };
  return [
    description,
    { ...multiBuffer, name: `${description.name}_few`, narrow: true },
    { ...multiBuffer, name: `${description.name}_many` },
  ];
}

/** @type {{ name: string, descriptions: Description[] }[]} */
const FAMILIES = FAMILY_NAMES.map((name) => ({
  name,
  descriptions: require(`./modes/${name}.js`).flatMap(withMultiBufferForms),
}));

/**
 * The tier whose code does this work for `tier`.
 * @param {Description} description
 * @param {Tier} tier
 */
const servingTier = ({ shape, narrow }, tier) =>
  ((shape === 'serial' || narrow) && TIERS.find(({ name }) => name === tier.narrowTier)) || tier;

/**
 * One vector at a time, in the order of the description.
 * @param {number} rounds
 * @returns {Schedule}
 */
const unscheduled = (rounds) => ({
  unroll: 1,
  batch: 1,
  distance: rounds + 1,
  pipeline: false,
  lead: 0,
  lag: 0,
  pinned: 32,
  reach: 12,
  fold: false,
  karatsuba: false,
  hashVectors: 1,
  hashStart: 1,
  hashSpan: 1,
  hashJoin: 0,
});

/**
 * A plain interleave: where the search starts, and what an untuned kernel uses.
 * @param {Description} description
 * @param {Tier} tier
 * @param {number} rounds
 * @returns {Schedule}
 */
function interleaved(description, tier, rounds) {
  const { shape, narrow, hashes, results } = description;
  const schedule = { ...unscheduled(rounds), fold: true };
  if (shape === 'multiBuffer') {
    const twoChains = results.includes('counter');
    const unroll = narrow ? (twoChains ? 2 : 4) : Math.min(twoChains ? 4 : 8, 16 / tier.lanes);
    Object.assign(schedule, { unroll, batch: unroll, fold: false });
  } else if (shape === 'parallel') {
    Object.assign(schedule, {
      unroll: 8,
      batch: hashes && tier.registers < 32 ? 4 : 8,
      hashVectors: 8,
    });
    if (hashes)
      Object.assign(schedule, {
        pipeline: true,
        hashStart: hashes === 'input' ? 0.1 : 1.1,
        hashSpan: 0.8,
      });
  }
  return {
    ...schedule,
    ...tier.target.schedule?.({ description, tier, rounds, schedule }),
    ...description.schedule?.(rounds, tier),
  };
}

/** @param {Tier} tier */
const tuningFile = (tier) => path.join(TUNING_FOLDER, `${tier.name}.json`);

/**
 * @param {Tier} tier
 * @returns {Record<string, Tuned>}
 */
const readTuning = (tier) =>
  fs.existsSync(tuningFile(tier)) ? JSON.parse(fs.readFileSync(tuningFile(tier), 'utf8')) : {};

/**
 * @param {Description} description
 * @param {number} bits
 */
const kernelName = ({ name, anyKeySize }, bits) => (anyKeySize ? name : `${name}_${bits}`);

/**
 * @param {Description} description
 * @param {Tier} asked
 * @param {number} bits
 * @returns {Variant}
 */
function variantFor(description, asked, bits) {
  const tier = servingTier(description, asked);
  const rounds = description.anyKeySize ? 10 : bits / 32 + 6;
  const name = kernelName(description, bits);
  const schedule = {
    ...interleaved(description, tier, rounds),
    ...readTuning(tier)[name]?.schedule,
  };
  return { symbol: `aesni_${name}_${tier.name}`, name, description, tier, rounds, schedule };
}

/**
 * The kernels of these descriptions that have code of their own in `tier`.
 * @param {Description[]} descriptions
 * @param {Tier} tier
 */
const ownVariants = (descriptions, tier) =>
  descriptions
    .filter((description) => servingTier(description, tier) === tier)
    .flatMap((description) =>
      KEY_BITS.slice(0, description.anyKeySize ? 1 : 3).map((bits) =>
        variantFor(description, tier, bits),
      ),
    );

const DESCRIPTIONS = FAMILIES.flatMap(({ descriptions }) => descriptions);

module.exports = {
  DESCRIPTIONS,
  FAMILIES,
  KEY_BITS,
  TARGETS,
  TIERS,
  interleaved,
  ownVariants,
  readTuning,
  tuningFile,
  unscheduled,
  variantFor,
};
