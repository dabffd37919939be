'use strict';
// Node's ciphers build their stream when it is first used, and ours inherit that. Deno's build it
// in the constructor.
const { Transform } = require('node:stream');

const STATES = ['_readableState', '_writableState'];

/**
 * @param {object} cipher
 * @param {string} name
 * @param {unknown} value
 */
const define = (cipher, name, value) =>
  Object.defineProperty(cipher, name, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });

/** @param {object} prototype */
function ensureLazyStream(prototype) {
  if (STATES[0] in prototype) return;
  for (const name of STATES) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        Reflect.apply(Transform, this, [this._options]);
        return this[name];
      },
      set(value) {
        define(this, name, value);
      },
    });
  }
}

module.exports = { ensureLazyStream };
