'use strict';
// createKeyring, and the ring that it returns.
const { invalidArgument, keyDestroyed, unsupported } = require('../core/errors.js');
const { readKnownOptions } = require('../core/options.js');
const { Boxes } = require('./boxes.js');
const { backendKeyOf } = require('./key.js');

/** @import { Entry } from './boxes.js' */

/** Only this module may make a ring. */
const PASS = Symbol('createKeyring');

class Keyring {
  #boxes;
  #ids;

  /**
   * @param {symbol} pass
   * @param {Entry[]} entries
   */
  constructor(pass, entries) {
    if (pass !== PASS) throw unsupported('rings are made by createKeyring');
    this.#boxes = new Boxes(entries);
    this.#ids = entries.map(({ id }) => id ?? 'no id');
  }

  /** @param {unknown} ring */
  static #boxesOf(ring) {
    if (typeof ring === 'object' && ring !== null && #boxes in ring) return ring.#boxes;
    throw invalidArgument('ring', 'made by createKeyring');
  }

  /**
   * @param {unknown} data
   * @param {unknown} [options]
   */
  seal(data, options) {
    return Keyring.#boxesOf(this).seal(data, options);
  }

  /**
   * @param {unknown} box
   * @param {unknown} [options]
   */
  open(box, options) {
    return Keyring.#boxesOf(this).open(box, options);
  }

  /**
   * @param {unknown} text
   * @param {unknown} [options]
   */
  sealText(text, options) {
    return Keyring.#boxesOf(this).sealText(text, options);
  }

  /**
   * @param {unknown} token
   * @param {unknown} [options]
   */
  openText(token, options) {
    return Keyring.#boxesOf(this).openText(token, options);
  }

  /**
   * @param {unknown} boxOrToken
   * @param {unknown} [options]
   */
  idOf(boxOrToken, options) {
    return Keyring.#boxesOf(this).idOf(boxOrToken, options);
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return `Keyring <${this.#ids.join(', ')}>`;
  }
}

/**
 * @param {unknown} entry
 * @param {number} index
 * @returns {Entry}
 */
function readEntry(entry, index) {
  const name = `entries[${index}]`;
  const { id, key: given } = readKnownOptions(entry, ['id', 'key'], name);
  const key = backendKeyOf(given, `${name}.key`);
  if (key.destroyed) throw keyDestroyed();
  if (key.setup.tagBytes === 0) {
    throw unsupported(
      `${name}.key needs an authenticated mode, which ${key.setup.algorithm.name} is not`,
    );
  }
  if (typeof id === 'number' && id >>> 0 === id) return { key, id: id >>> 0 };
  if (id !== undefined && id !== null)
    throw invalidArgument(`${name}.id`, 'a whole number from 0 to 2^32 - 1');
  if (index === 0) throw invalidArgument(`${name}.id`, 'given, since the first entry seals');
  return { key, id: undefined };
}

/**
 * @param {unknown} given
 * @param {unknown} [options]
 */
function createKeyring(given, options) {
  readKnownOptions(options, []);
  const entries = Array.isArray(given) ? Array.from(given, readEntry) : [];
  if (entries.length === 0)
    throw invalidArgument('entries', 'an array of at least one { id, key }');
  const ids = new Set();
  entries.forEach(({ id }, index) => {
    if (ids.has(id)) throw invalidArgument(`entries[${index}].id`, `unique, but ${id} is repeated`);
    if (id !== undefined) ids.add(id);
  });
  return new Keyring(PASS, entries);
}

module.exports = { createKeyring };
