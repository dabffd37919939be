'use strict';
const { chained, stepChain } = require('../parts/feedback.js');

module.exports = [
  chained('ofb', 'OFB: chain = E(chain), out[i] = chain ^ in[i].', (b, carried) => {
    b.store(
      /** @type {import('../types.js').Operand} */ (stepChain(b, carried, { output: [b.input()] })),
    );
  }),
];
