'use strict';

// Rounds that are measured in CPU time, which also counts timers, collections and other threads.

const INTERVAL_MS = 3;

/** The CPU time of this process so far, in milliseconds. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * @param {number} count
 * @param {() => void} work runs `count` times, once in each interval
 * @returns {Promise<void>}
 */
function pace(count, work) {
  return new Promise((resolve) => {
    let done = 0;
    const timer = setInterval(() => {
      work();
      if (++done < count) return;
      clearInterval(timer);
      resolve();
    }, INTERVAL_MS);
  });
}

module.exports = { INTERVAL_MS, cpuMs, pace };
