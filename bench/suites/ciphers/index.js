'use strict';

const { createCipherSpec } = require('../../harness/cipher-spec.js');
const { UPDATE_SIZE, messageContenders, updateContenders } = require('./contenders.js');
const { PEERS, SUBJECT } = require('../../peers/implementations.js');
const { MODES } = require('../../harness/modes.js');
const { canCheck } = require('./reference.js');
const { hasNoble } = require('../../harness/installed.js');
const { KiB, MiB, formatSize } = require('../../harness/units.js');

/**
 * @typedef {import('../../harness/cipher-spec.js').CipherSpec} CipherSpec
 * @typedef {import('../../peers/implementations.js').Direction} Direction
 * @typedef {import('../../peers/implementations.js').Implementation} Implementation
 * @typedef {import('../../harness/modes.js').Mode} Mode
 * @typedef {import('../../harness/options.js').Options} Options
 * @typedef {import('../index.js').Cell} Cell
 * @typedef {(what: string, why: string) => false} LeaveOut records what is left out
 */

const DEFAULT_MODES = ['gcm', 'ctr', 'cbc', 'ecb'];
const DEFAULT_SIZES = [16, 64, KiB, 16 * KiB, MiB, 64 * MiB];
const TOO_SLOW = 'too slow; ask with --size';

/**
 * @param {Options} options
 * @param {LeaveOut} omit
 */
function chooseCiphers({ modes, all, bits: keySizes = [256] }, omit) {
  return MODES.filter(({ name }) =>
    modes ? modes.includes(name) : all || DEFAULT_MODES.includes(name),
  )
    .flatMap((mode) => keySizes.map((bits) => createCipherSpec(mode, bits)))
    .filter(({ name, mode, bits }) => mode.bits.includes(bits) || omit(name, 'no such key size'))
    .filter((spec) => SUBJECT.supports(spec) || omit(spec.name, `not offered by ${SUBJECT.name}`))
    .filter(
      (spec) => canCheck(spec) || omit(spec.name, 'checking its output needs @noble/ciphers'),
    );
}

/**
 * @param {Mode} mode
 * @param {Options} options
 * @param {LeaveOut} omit
 */
function chooseSizes({ name, minSize, maxSize, sizeStep, slowAbove }, { sizes }, omit) {
  return (sizes ?? DEFAULT_SIZES).filter((size) => {
    const what = `${name} at ${formatSize(size)}`;
    if (size < minSize || size > maxSize || size % sizeStep !== 0)
      return omit(what, 'not a length the mode takes');
    return sizes || size <= slowAbove || omit(what, TOO_SLOW);
  });
}

/**
 * @param {CipherSpec} spec
 * @param {Implementation[]} peers
 * @param {Options} options
 * @param {LeaveOut} omit
 * @returns {Cell[]}
 */
function planCipher(spec, peers, options, omit) {
  const { mode, bits } = spec;
  const sizes = chooseSizes(mode, options, omit);
  const directions = /** @type {Direction[]} */ (options.directions ?? ['encrypt', 'decrypt']);
  const implementations = [
    SUBJECT,
    ...peers.filter((peer) => peer.supports(spec) || omit(mode.name, `no ${peer.name} equivalent`)),
  ];

  /** @param {number} size */
  const fastEnoughFor = (size) =>
    implementations.filter(
      ({ name, slowAbove = Infinity }) =>
        options.sizes || size <= slowAbove || omit(`${name} at ${formatSize(size)}`, TOO_SLOW),
    );

  return directions.flatMap((direction) => {
    /**
     * @type {(operation: string, size: number, label: string, create:
     *   import('../index.js').CreateContenders) => Cell}
     */
    const cell = (operation, size, label, createContenders) => ({
      group: `${spec.name} ${direction}`,
      label,
      params: { operation, mode: mode.name, bits, direction, size },
      bytes: size,
      createContenders,
    });
    const cells = sizes.map((size) => {
      const chosen = fastEnoughFor(size);
      return cell('message', size, formatSize(size), () =>
        messageContenders(chosen, spec, direction, size),
      );
    });
    if (mode.incremental && sizes.includes(UPDATE_SIZE)) {
      const label = `live ${formatSize(UPDATE_SIZE)}`;
      cells.push(
        cell('update', UPDATE_SIZE, label, () =>
          updateContenders(implementations, spec, direction),
        ),
      );
    }
    return cells;
  });
}

/**
 * @param {Options} options
 * @returns {import('../index.js').Plan}
 */
function plan(options) {
  /** @type {Map<string, Set<string>>} */
  const omittedByReason = new Map();
  /** @type {LeaveOut} */
  const omit = (what, why) => {
    omittedByReason.set(why, (omittedByReason.get(why) ?? new Set()).add(what));
    return false;
  };

  const peerNames =
    options.peers ?? (options.all || options.targets ? ['node'] : Object.keys(PEERS));
  const peers = peerNames
    .map((name) => PEERS[name])
    .filter((peer) => peer !== PEERS.noble || hasNoble() || omit(peer.name, 'not installed'));
  const cells = chooseCiphers(options, omit).flatMap((spec) =>
    planCipher(spec, peers, options, omit),
  );
  const hasLiveRows = cells.some(({ params }) => params.operation === 'update');
  return {
    cells,
    columns: [SUBJECT, ...peers].map(({ name }) => name),
    notes: [
      ...(hasLiveRows ? ['A live row is one update() on a cipher that already exists.'] : []),
      ...peers.flatMap(({ note }) => note ?? []),
    ],
    omissions: [...omittedByReason].map(
      ([why, omitted]) => `Left out (${why}): ${[...omitted].join(', ')}.`,
    ),
  };
}

module.exports = { plan };
