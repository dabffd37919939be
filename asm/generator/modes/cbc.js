'use strict';
const { chained, lookingBack, stepChain } = require('../parts/feedback.js');

/** @import { Operand } from '../types.js' */

module.exports = [
  chained('cbc_encrypt', 'CBC: out[i] = chain = E(chain ^ in[i]).', (b, carried) => {
    b.store(/** @type {Operand} */ (stepChain(b, carried, { before: [b.input()], output: [] })));
  }),
  lookingBack(
    'cbc_decrypt',
    'CBC: out[i] = D(in[i]) ^ in[i - 1], where in[-1] is chain.',
    (b, previous) => b.aes('dec', [b.input()], [previous]),
  ),
  chained('cbc_mac', 'CBC-MAC: chain = E(chain ^ in[i]). Writes no output.', (b, carried) => {
    stepChain(b, carried, { before: [b.input()] });
  }),
];
