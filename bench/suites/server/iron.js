'use strict';

// A library that spends most of its time on other things than AES.

const { randomBytes } = require('node:crypto');
const { isDeepStrictEqual } = require('node:util');
const { isInstalled } = require('../../harness/installed.js');
const { WrongOutputError } = require('../../harness/measure.js');
const { compareProcesses } = require('../../harness/processes.js');

const PAIRS_A_ROUND = 100;
const WARM_UP_PAIRS_A_MS = 15;

/**
 * @param {number} size of the session as JSON
 * @param {number} timeMs
 * @returns {Promise<import('../../harness/run.js').Measured>}
 */
async function measureIron(size, timeMs) {
  if (!isInstalled('@hapi/iron')) {
    return { timings: {}, ratios: {}, problems: ['@hapi/iron is not installed'] };
  }
  const Iron = require('@hapi/iron');
  const session = { user: 'x'.repeat(size - JSON.stringify({ user: '' }).length) };
  const password = randomBytes(32).toString('hex');

  return compareProcesses(
    require.resolve('./iron-program.js'),
    async (ask, name) => {
      /** @param {number} count */
      async function run(count) {
        const { spentMs, sealed, unsealed } = await ask({ session, password, count });
        // This process unseals with node:crypto, so two faults cannot cancel out.
        const reference = await Iron.unseal(sealed, password, Iron.defaults).catch(() => undefined);
        if (![unsealed, reference].every((value) => isDeepStrictEqual(value, session))) {
          throw new WrongOutputError(`@hapi/iron with ${name} gave a wrong output`);
        }
        return spentMs / count;
      }
      await run(Math.ceil(timeMs * WARM_UP_PAIRS_A_MS));
      return () => run(PAIRS_A_ROUND);
    },
    timeMs / 6,
  );
}

module.exports = { measureIron };
