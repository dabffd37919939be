'use strict';
const { chained, lookingBack, stepChain } = require('../parts/feedback.js');

/** @import { Description, Operand } from '../types.js' */

/** @type {Description} */
const cfb8 = {
  name: 'cfb8_encrypt',
  summary:
    'CFB8, counting bytes: each is XORed with the first byte of E(chain) and shifted into chain.',
  shape: 'serial',
  bytesPerCount: 1,
  results: ['chain'],
  schedule: () => ({ pipeline: false }),
  // The shift register is kept XORed with the first round key, so that only the shift stands
  // between one AES and the next.
  enter: (b) => ({
    whitened: b.xor(b.state('chain'), b.key(0)),
    realign: b.xor(b.op('shiftUp', [b.key(0)], { immediate: 1 }), b.key(0)),
    last_key: b.xor(b.op('shiftDown', [b.key(0)], { immediate: 15 }), b.lastKey),
  }),
  step(b, carried) {
    const byte = b.op('loadPart', [b.input()], { immediate: 0 });
    const kept = b.xor(carried.whitened, carried.realign);
    const incoming = b.lastRound(
      'enc',
      b.middleRounds('enc', carried.whitened),
      [byte],
      carried.last_key,
    );
    carried.whitened = b.op('shiftIn', [incoming, kept], { immediate: 1 });
    b.op('storePart', [b.xor(carried.whitened, b.key(0))], {
      immediate: 15,
      destination: b.output(),
    });
  },
  leave: (b, carried) => b.setState('chain', b.xor(carried.whitened, b.key(0))),
};

/** @type {Description} */
const cfb1 = {
  name: 'cfb1_encrypt',
  summary:
    'CFB1, counting bytes: each bit is XORed with the first bit of E(chain) and shifted into chain.',
  shape: 'serial',
  bytesPerCount: 1,
  results: ['chain'],
  schedule: () => ({ pipeline: false }),
  enter: (b) => ({ chain: b.state('chain') }),
  step(b, carried) {
    let bits = b.op('loadPart', [b.input()], { immediate: 0 });
    for (let bit = 0; bit < 8; bit++) {
      b.note = `bit ${bit}`;
      b.delay = bit * (b.rounds + 1);
      if (bit > 0) bits = b.op('add8', [bits, bits]);
      // Shifts by one bit: each byte doubles and takes in the top bit of the next.
      const following = b.op('shiftIn', [b.aes('enc', [carried.chain], [bits]), carried.chain], {
        immediate: 1,
      });
      const carries = b.op('signs8', [following]);
      carried.chain = b.op('subtract8', [b.op('add8', [carried.chain, carried.chain]), carries]);
    }
    b.op('storePart', [carried.chain], { immediate: 15, destination: b.output() });
  },
  leave: (b, carried) => b.setState('chain', carried.chain),
};

module.exports = [
  chained('cfb_encrypt', 'CFB: out[i] = chain = E(chain) ^ in[i].', (b, carried) => {
    const input = [b.input()];
    b.store(/** @type {Operand} */ (stepChain(b, carried, { after: input, output: input })));
  }),
  lookingBack(
    'cfb_decrypt',
    'CFB: out[i] = E(in[i - 1]) ^ in[i], where in[-1] is chain.',
    (b, previous) => b.aes('enc', [previous], [b.input()]),
  ),
  cfb8,
  cfb1,
];
