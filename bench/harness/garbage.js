'use strict';

const { setImmediate: nextTurn } = require('node:timers/promises');
const v8 = require('node:v8');
const vm = require('node:vm');

// Spares the user from passing --expose-gc.
v8.setFlagsFromString('--expose-gc');
/** @type {(options?: { type: 'minor' }) => void} */
const gc = vm.runInNewContext('gc');

/**
 * Frees what a round left behind. Unlike a full collection, this costs next to nothing when there
 * is no garbage.
 */
async function collectRecentGarbage() {
  gc({ type: 'minor' });
  // Native finalizers run from the event loop.
  await nextTurn();
  // ArrayBuffers are freed in the background, and the next collection waits for that.
  gc({ type: 'minor' });
}

async function collectAllGarbage() {
  gc();
  await collectRecentGarbage();
}

module.exports = { collectRecentGarbage, collectAllGarbage };
