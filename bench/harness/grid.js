'use strict';

const { createCipherSpec } = require('./cipher-spec.js');
const { MODES } = require('./modes.js');
const { formatSize } = require('./units.js');

/**
 * @typedef {import('../peers/implementations.js').Direction} Direction
 *
 * @typedef {object} Point
 * @property {import('./cipher-spec.js').CipherSpec} spec
 * @property {Direction} direction
 * @property {number} size
 * @property {import('../suites/index.js').Row} row
 */

/**
 * @param {string} name
 * @param {number} bits
 */
function specFor(name, bits) {
  const mode = MODES.find((each) => each.name === name);
  if (!mode) throw new Error(`There is no mode ${name}`);
  return createCipherSpec(mode, bits);
}

/**
 * @param {Point['spec']} spec
 * @param {Direction} direction
 * @param {number} size
 * @returns {Point}
 */
function pointAt(spec, direction, size) {
  const params = { mode: spec.mode.name, bits: spec.bits, direction, size };
  return {
    spec,
    direction,
    size,
    row: { group: `${spec.name} ${direction}`, label: formatSize(size), params, bytes: size },
  };
}

/**
 * Every combination that the flags, or else the suite's defaults, ask for and that the mode takes.
 * @param {import('./options.js').Options} options
 * @param {{ modes: string[], bits: number[], directions: string[], sizes: number[] }} defaults
 */
function grid(options, defaults) {
  const directions = /** @type {Direction[]} */ (options.directions ?? defaults.directions);
  return (options.modes ?? defaults.modes)
    .flatMap((name) => (options.bits ?? defaults.bits).map((bits) => specFor(name, bits)))
    .filter(({ mode, bits }) => mode.bits.includes(bits))
    .flatMap((spec) =>
      directions.flatMap((direction) =>
        (options.sizes ?? defaults.sizes)
          .filter(
            (size) =>
              size >= spec.mode.minSize &&
              size <= spec.mode.maxSize &&
              size % spec.mode.sizeStep === 0,
          )
          .map((size) => pointAt(spec, direction, size)),
      ),
    );
}

module.exports = { grid, pointAt, specFor };
