'use strict';

const { messageContenders } = require('../ciphers/contenders.js');
const { PEERS } = require('../../peers/implementations.js');
const { createMessage, keyContender } = require('./contenders.js');
const { grid } = require('../../harness/grid.js');
const { KiB } = require('../../harness/units.js');

const DEFAULTS = {
  modes: ['gcm'],
  bits: [256],
  directions: ['encrypt', 'decrypt'],
  sizes: [64, KiB, 16 * KiB],
};

/** @type {import('../index.js').Suite['plan']} */
const plan = (options) => ({
  cells: grid(options, DEFAULTS).map(({ row, spec, direction, size }) => ({
    ...row,
    createContenders: async () => [
      keyContender('aesni', await createMessage({ spec, direction, size })),
      ...(await messageContenders(
        PEERS.node.supports(spec) ? [PEERS.node] : [],
        spec,
        direction,
        size,
      )),
    ],
  })),
  columns: ['aesni', PEERS.node.name],
  notes: [
    'The call is key.encrypt(iv, data, { output }), on Buffers from Buffer.from and Buffer.allocUnsafe.',
  ],
  omissions: [],
});

module.exports = { plan };
