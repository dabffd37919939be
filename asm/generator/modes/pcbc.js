'use strict';
const { chained, stepChain } = require('../parts/feedback.js');

/** @import { Description, Operand } from '../types.js' */

/** @type {Description} */
const decrypt = {
  name: 'pcbc_decrypt',
  summary: 'PCBC: out[i] = D(in[i]) ^ chain, then chain = out[i] ^ in[i]. Only XORs are serial.',
  shape: 'parallel',
  results: ['chain'],
  enter: (b) => ({ chain: b.state('chain') }),
  step(b, carried) {
    let sums = b.aes('dec', [b.input()], [b.input()]);
    for (let span = 1; span < b.lanes; span *= 2)
      sums = b.xor(b.shiftLanes(b.constant('zero'), sums, span), sums);
    const chains = b.xor(carried.chain, sums);
    b.store(b.xor(chains, b.input()));
    carried.chain = b.lastLane(chains);
  },
  leave: (b, carried) => b.setState('chain', carried.chain),
};

module.exports = [
  chained(
    'pcbc_encrypt',
    'PCBC: out[i] = E(chain ^ in[i]), then chain = out[i] ^ in[i].',
    (b, carried) => {
      const input = [b.input()];
      b.store(
        /** @type {Operand} */ (stepChain(b, carried, { before: input, after: input, output: [] })),
      );
    },
  ),
  decrypt,
];
