'use strict';

const {
  createMessages,
  manyContender,
  oneByOneContender,
  oneKeyContenders,
} = require('./keys/contenders.js');
const { grid } = require('../harness/grid.js');
const { KiB } = require('../harness/units.js');

const MESSAGES = 16;
const MANY = 'one batch';
const ONE_BY_ONE = 'one by one';
const DEFAULTS = {
  modes: ['cbc', 'gcm'],
  bits: [128],
  directions: ['encrypt'],
  sizes: [64, KiB, 16 * KiB],
};

/**
 * @typedef {import('../harness/grid.js').Point} Point
 * @type {{
 *   keys: string, title: string,
 *   create: (point: Point) => Promise<import('../harness/measure.js').Contender[]>,
 * }[]}
 */
const SHAPES = [
  {
    keys: 'each',
    title: 'a key each',
    async create(point) {
      const messages = await createMessages(point, MESSAGES);
      return [manyContender(MANY, messages, 1), oneByOneContender(ONE_BY_ONE, messages)];
    },
  },
  {
    keys: 'one',
    title: 'one key',
    create: (point) => oneKeyContenders([MANY, ONE_BY_ONE], point, MESSAGES),
  },
];

/** @type {import('./index.js').Suite['plan']} */
const plan = (options) => ({
  cells: SHAPES.flatMap(({ keys, title, create }) =>
    grid(options, DEFAULTS).map((point) => ({
      group: `${point.row.group}, ${title}`,
      label: `${MESSAGES} × ${point.row.label}`,
      params: { ...point.row.params, keys },
      bytes: MESSAGES * point.size,
      createContenders: () => create(point),
    })),
  ),
  columns: [MANY, ONE_BY_ONE],
  notes: [
    `A call is all ${MESSAGES} messages.`,
    'With a key each, both sides write to `output`; with one key, both allocate their results.',
  ],
  omissions: [],
});

module.exports = { plan };
