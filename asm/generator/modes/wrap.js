'use strict';

/**
 * @param {string} name
 * @param {'enc' | 'dec'} direction
 * @param {number} bytesPerCount
 * @returns {import('../types.js').Description}
 */
const pass = (name, direction, bytesPerCount) => ({
  name,
  summary:
    `One ${bytesPerCount > 0 ? 'forward' : 'backward'} pass of key wrap, counting 8 bytes: A | out[i] = ` +
    `${direction === 'enc' ? 'E' : 'D'}(A | in[i]), A ^= t, t += step. A is the low half of chain, t the high of counter.`,
  shape: 'serial',
  bytesPerCount,
  results: ['chain', 'counter'],
  schedule: () => ({ pipeline: false }),
  enter: (b) => ({
    whitened: b.xor(b.state('chain'), b.key(0)),
    bridge: b.xor(b.lastKey, b.key(0)),
    counter: b.state('counter'),
    increment: b.state('step'),
  }),
  step(b, carried) {
    const half = b.xor(b.op('loadPart', [b.input()], { immediate: 1 }), b.key(0));
    const rounds = b.middleRounds(direction, b.op('joinHalves', [carried.whitened, half]));
    carried.whitened = b.lastRound(
      direction,
      rounds,
      [b.byteSwap(carried.counter)],
      carried.bridge,
    );
    carried.counter = b.op('add64', [carried.counter, carried.increment]);
    b.op('storePart', [b.xor(carried.whitened, b.key(0))], {
      immediate: 1,
      destination: b.output(),
    });
  },
  leave(b, carried) {
    b.setState('chain', b.xor(carried.whitened, b.key(0)));
    b.setState('counter', carried.counter);
  },
});

module.exports = [
  pass('wrap', 'enc', 8),
  pass('unwrap', 'dec', -8),
  pass('wrap_inverse', 'dec', 8),
  pass('unwrap_inverse', 'enc', -8),
];
