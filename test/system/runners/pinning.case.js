'use strict';
// Run as several files, each with one background job. What earlier ones held must be collectable.
/* global expect, gc */
const { AsyncLocalStorage } = require('node:async_hooks');
const crypto = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { runInThisContext } = require('node:vm');
const aesni = require('../../../lib/index.js');

// Jest shares Node's modules between files. What is kept there must not be of a sandbox's classes.
const outer = runInThisContext('({ Array, WeakRef })');
const earlier = (crypto[Symbol.for('earlier test files')] ??= new outer.Array());

/** Even without the package, this many files' sandboxes can linger. */
const HELD_BY_JEST = 3;

it('leaves earlier copies and their stores to the collector', async () => {
  const survivors = () => earlier.filter((held) => held.some((weak) => weak.deref())).length;
  for (let tries = 0; tries < 10 && survivors() > HELD_BY_JEST; tries++) {
    await sleep(10);
    gc();
  }
  const alive = survivors();

  const storage = new AsyncLocalStorage();
  const store = {};
  const key = aesni.createKey('aes-256-ctr', new Uint8Array(32));
  await storage.run(store, () => key.encryptAsync(new Uint8Array(16), new Uint8Array(4 << 20)));
  storage.disable();
  // Each object of a copy holds its sandbox's Object.prototype.
  earlier.push(outer.Array.of(new outer.WeakRef(store), new outer.WeakRef(Object.prototype)));
  expect(alive).toBeLessThanOrEqual(HELD_BY_JEST);
});
