'use strict';
// Node's ciphers build their stream when it is first used, from the undocumented field `_options`,
// and ours inherit that. Deno's do not, so there ours build their own.
const { Transform } = require('node:stream');

const STATES = ['_readableState', '_writableState'];
const PLAIN_FIELD = { writable: true, enumerable: true, configurable: true };

/** @param {object} prototype */
function ensureLazyStream(prototype) {
  const sample = Object.create(prototype, { _options: { value: { highWaterMark: 1 } } });
  if (sample._readableState?.highWaterMark === 1) return;
  for (const name of STATES) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        Reflect.apply(Transform, this, [this._options]);
        return this[name];
      },
      set(value) {
        Object.defineProperty(this, name, { ...PLAIN_FIELD, value });
      },
    });
  }
}

module.exports = { ensureLazyStream };
