'use strict';
// The modes as rows of data, and the names that lead to them.

/**
 * @typedef {object} Mode
 * @property {string} name
 * @property {number} id its number in the addon
 * @property {'padded' | 'stream' | 'gcm' | 'ocb' | 'ccm' | 'siv' | 'stealing' | 'wrap'} family modes
 *   that take the same calls
 * @property {number[]} keyBits
 * @property {number} keys AES keys in the secret
 * @property {number} minIv
 * @property {number} maxIv in the drop-in
 * @property {number} maxNonce the longest IV of a prepared key. Only in SIV is it not `maxIv`.
 * @property {number[]} tagBytes empty if it has no tag
 * @property {number} blockSize as getCipherInfo reports it
 * @property {string} infoMode as getCipherInfo reports it
 * @property {number} minBytes of plaintext
 * @property {number} maxBytes
 * @property {number} step the plaintext's length is a multiple of this
 * @property {number} nonceBytes the usual length of its IV; what `seal` draws
 * @property {number} cost roughly, its time per byte in multiples of CTR's
 * @property {boolean} followsNode24 Node 24 has the mode and Node 20 and 22 lack it, so the drop-in
 *   keeps to Node 24's rules for it on every version
 * @property {number} [oid] the last arc of its OID for 128-bit keys
 */
/**
 * @typedef {{ name: string, mode: Mode, bits: number, keyBytes: number, index: number }} Algorithm
 */

/**
 * @param {number} first
 * @param {number} last
 */
const range = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

const NIST_AES_OID = '2.16.840.1.101.3.4.1';
const WRAP = /** @type {const} */ ({
  family: 'wrap',
  blockSize: 8,
  infoMode: 'wrap',
  minIv: 8,
  maxIv: 8,
  minBytes: 16,
  step: 8,
  cost: 200,
});
const WRAP_PAD = { ...WRAP, minIv: 4, maxIv: 4, minBytes: 1, maxBytes: 2 ** 32 - 1, step: 1 };

/** @type {(Partial<Mode> & Pick<Mode, 'name' | 'family'>)[]} */
const ROWS = [
  { name: 'ecb', family: 'padded', blockSize: 16, minIv: 0, maxIv: 0, oid: 1 },
  { name: 'cbc', family: 'padded', blockSize: 16, oid: 2, cost: 16 },
  { name: 'ctr', family: 'stream' },
  {
    name: 'gcm',
    family: 'gcm',
    minIv: 1,
    maxIv: 128,
    nonceBytes: 12,
    tagBytes: [4, 8, ...range(12, 16)],
    oid: 6,
    maxBytes: 2 ** 36 - 32, // The block counter has 32 bits.
  },
  { name: 'cfb', family: 'stream', oid: 4, cost: 16 },
  { name: 'cfb8', family: 'stream', infoMode: 'cfb', cost: 250 },
  { name: 'cfb1', family: 'stream', infoMode: 'cfb', cost: 2000 },
  { name: 'ofb', family: 'stream', oid: 3, cost: 16 },
  { name: 'pcbc', family: 'padded', blockSize: 16, cost: 16 },
  { name: 'ige', family: 'padded', blockSize: 16, minIv: 32, maxIv: 32, cost: 16 },
  {
    name: 'cbc-cts',
    family: 'stealing',
    blockSize: 16,
    infoMode: 'cbc',
    minBytes: 16,
    followsNode24: true,
    cost: 16,
  },
  {
    name: 'xts',
    family: 'stealing',
    keyBits: [128, 256],
    keys: 2,
    minBytes: 16,
    maxBytes: 2 ** 24,
  },
  {
    name: 'ocb',
    family: 'ocb',
    blockSize: 16,
    minIv: 1,
    maxIv: 15,
    nonceBytes: 12,
    tagBytes: range(1, 16),
  },
  {
    name: 'ccm',
    family: 'ccm',
    minIv: 7,
    maxIv: 13,
    nonceBytes: 12,
    tagBytes: [4, 6, 8, 10, 12, 14, 16],
    oid: 7,
    cost: 16,
  },
  {
    name: 'siv',
    family: 'siv',
    keys: 2,
    minIv: 0,
    maxIv: 0,
    maxNonce: 128, // node:crypto's API has no place for SIV's nonce.
    nonceBytes: 16,
    tagBytes: [16],
    followsNode24: true,
    cost: 16,
  },
  {
    name: 'gcm-siv',
    family: 'siv',
    minIv: 12,
    maxIv: 12,
    tagBytes: [16],
    maxBytes: 2 ** 36,
    followsNode24: true,
  },
  { ...WRAP, name: 'wrap', oid: 5 },
  { ...WRAP_PAD, name: 'wrap-pad', oid: 8 },
  { ...WRAP, name: 'wrap-inv', followsNode24: true },
  { ...WRAP_PAD, name: 'wrap-pad-inv', followsNode24: true },
];

/**
 * Every row gets every field, in one order, so that V8 sees one shape.
 * @type {Mode[]}
 */
const MODES = ROWS.map((row, id) => ({
  id,
  keyBits: [128, 192, 256],
  keys: 1,
  minIv: 16,
  maxIv: 16,
  maxNonce: row.maxIv ?? 16,
  tagBytes: [],
  blockSize: 1,
  infoMode: row.name,
  minBytes: 0,
  maxBytes: Infinity,
  step: 1,
  nonceBytes: row.maxIv ?? 16,
  cost: 2,
  followsNode24: false,
  oid: undefined,
  ...row,
}));
/** CMAC is no cipher, and has no row. */
const CMAC_ID = MODES.length;
const CTS_MODES = ['CS1', 'CS2', 'CS3'];

/**
 * @param {Mode} mode
 * @param {number} bits
 */
function aliases({ name, family, oid }, bits) {
  const names = [];
  if (name === 'cbc') names.push(`aes${bits}`);
  if (family === 'wrap') names.push(`aes${bits}-${name}`);
  if (['gcm', 'ccm', 'wrap', 'wrap-pad'].includes(name)) names.push(`id-aes${bits}-${name}`);
  if (oid) names.push(`${NIST_AES_OID}.${oid + ((bits - 128) / 64) * 20}`);
  if (name === 'xts') names.push(`1.3.111.2.1619.0.1.${bits / 128}`);
  return names;
}

/** @type {Algorithm[]} */
const ALGORITHMS = MODES.flatMap((mode) =>
  mode.keyBits.map((bits) => ({
    name: `aes-${bits}-${mode.name}`,
    mode,
    bits,
    keyBytes: (mode.keys * bits) / 8,
    index: 0,
  })),
);
ALGORITHMS.forEach((algorithm, index) => (algorithm.index = index));
const BY_NAME = new Map(ALGORITHMS.map((algorithm) => [algorithm.name, algorithm]));
/**
 * Made on first use, which most programs never reach.
 * @type {Map<string, Algorithm> | undefined}
 */
let byAlias;

/** @param {string} name in lower case */
function findBySpelling(name) {
  byAlias ??= new Map(
    ALGORITHMS.flatMap((algorithm) =>
      aliases(algorithm.mode, algorithm.bits).map((alias) => [alias, algorithm]),
    ),
  );
  return BY_NAME.get(name) ?? byAlias.get(name);
}

let lastName = '';
/** @type {Algorithm | undefined} */
let lastFound;

/**
 * A program mostly asks for one name, again and again.
 * @param {unknown} name
 */
function findAlgorithm(name) {
  if (typeof name !== 'string') return undefined;
  if (name !== lastName) {
    lastFound = BY_NAME.get(name) ?? findBySpelling(name.toLowerCase());
    lastName = name;
  }
  return lastFound;
}

/**
 * The longest message under an IV of this length: in CCM they share a block.
 * @param {Mode} mode
 * @param {number} ivBytes
 */
const maxMessageBytes = (mode, ivBytes) =>
  mode.family === 'ccm' ? 256 ** (15 - ivBytes) - 1 : mode.maxBytes;

/** @param {number} plaintextBytes */
const wrappedBytes = (plaintextBytes) => 8 * Math.ceil(plaintextBytes / 8) + 8;

/**
 * Whether a mode that takes a whole message at once takes this one.
 * @param {Mode} mode
 * @param {boolean} decrypt
 * @param {number} bytes without any tag
 */
function takesLength(mode, decrypt, bytes) {
  if (decrypt && mode.family === 'wrap') {
    return (
      bytes % 8 === 0 &&
      bytes >= wrappedBytes(mode.minBytes) &&
      bytes <= wrappedBytes(mode.maxBytes)
    );
  }
  return (
    bytes >= mode.minBytes && bytes <= mode.maxBytes && (mode.step === 1 || bytes % mode.step === 0)
  );
}

/** Less work than this, about 50 microseconds, is done before a thread could hand it back. */
const MIN_BACKGROUND_WORK = 1 << 19;

/**
 * @param {Mode} mode
 * @param {number} bytes
 */
const isWorthAThread = (mode, bytes) => bytes * mode.cost >= MIN_BACKGROUND_WORK;

module.exports = {
  ALGORITHMS,
  CMAC_ID,
  CTS_MODES,
  MODES,
  aliases,
  findAlgorithm,
  isWorthAThread,
  maxMessageBytes,
  takesLength,
  wrappedBytes,
};
