'use strict';

const assert = require('node:assert/strict');
const { measure, fillSpreads } = require('../../../bench/harness/measure.js');

describe("the benchmark's samples", () => {
  it('are taken in rounds, in which each contender has one turn and every call counts', async () => {
    const turns = [];
    const contender = (name) => ({
      name,
      prepare: () => turns.push({ name, calls: 0 }),
      call: () => turns.at(-1).calls++,
      isCorrect: () => true,
    });
    const timings = await measure([contender('a'), contender('b')], { timeMs: 1 });
    const timed = turns.slice(-2 * timings.a.roundsNs.length);
    assert.equal(timed.length, 6);
    for (let i = 0; i < timed.length; i += 2) assert.notEqual(timed[i].name, timed[i + 1].name);
    for (const name of ['a', 'b']) {
      const own = timed.filter((turn) => turn.name === name);
      assert.equal(
        timings[name].calls,
        own.reduce((sum, { calls }) => sum + calls, 0),
      );
    }
  });

  it('have a spread that one outlier does not move', async () => {
    const timings = {
      calm: { roundsNs: [110, 80, 100, 120, 90] },
      burst: { roundsNs: [110, 80, 100, 9000, 90] },
    };
    await fillSpreads(timings);
    assert.deepEqual([timings.calm.spread, timings.burst.spread], [0.1, 0.1]);
  });
});
