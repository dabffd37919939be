'use strict';
// XTS's tweaks 1, 2 and 7 blocks on, where a vector is as long as a cache line. Loaded from those
// places, each would straddle two lines, and wait for two stores to reach them.

/** @type {import('../../types.js').OwnParts['followingTweaks']} */
module.exports = (b, tweak) => {
  if (b.lanes < 4 || b.masked) return undefined;
  const [next, third] = [4, 8].map((blocks) => b.op('load', [b.table(blocks)]));
  return [b.shiftLanes(tweak, next, 3), b.shiftLanes(tweak, next, 2), b.shiftLanes(next, third, 1)];
};
