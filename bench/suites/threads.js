'use strict';

const { createMessage, keyContender } = require('./keys/contenders.js');
const { grid } = require('../harness/grid.js');
const { KiB, MiB } = require('../harness/units.js');

const TWO = 'two threads';
const ONE = 'one thread';
const DEFAULTS = {
  modes: ['gcm'],
  bits: [256],
  directions: ['encrypt'],
  sizes: [256 * KiB, 512 * KiB, MiB, 2 * MiB, 4 * MiB, 16 * MiB, 64 * MiB],
};

/** @type {import('./index.js').Suite['plan']} */
const plan = (options) => ({
  cells: grid(options, DEFAULTS).map((point) => ({
    ...point.row,
    async createContenders() {
      const message = await createMessage(point);
      return [keyContender(TWO, message, 2), keyContender(ONE, message, 1)];
    },
  })),
  columns: [TWO, ONE],
  notes: [
    'A message too short to be split runs on one thread in both columns.',
    'Calls follow each other without a pause, which is the best case for waking a second thread.',
  ],
  omissions: [],
});

module.exports = { plan };
