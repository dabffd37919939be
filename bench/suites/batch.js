'use strict';

const { createMessages, manyContender, oneByOneContender } = require('../keys/contenders.js');
const { grid } = require('../keys/grid.js');
const { KiB } = require('../units.js');

const MESSAGES = 16;
const MANY = 'one batch';
const ONE_BY_ONE = 'one by one';
const DEFAULTS = { modes: ['cbc'], bits: [128], directions: ['encrypt'], sizes: [64, KiB, 16 * KiB] };

/** @type {import('./index.js').Suite['plan']} */
const plan = (options) => ({
  cells: grid(options, DEFAULTS).map((point) => ({
    ...point.row,
    label: `${MESSAGES} × ${point.row.label}`,
    bytes: MESSAGES * point.size,
    async createContenders() {
      const messages = await createMessages(point, MESSAGES);
      return [manyContender(MANY, messages, 1), oneByOneContender(ONE_BY_ONE, messages)];
    },
  })),
  columns: [MANY, ONE_BY_ONE],
  notes: [`A call is all ${MESSAGES} messages.`],
  omissions: [],
});

module.exports = { plan };
