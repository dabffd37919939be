'use strict';

const CLEAR_LINE = '\r\x1b[K';

/**
 * Progress goes to stderr, which keeps stdout for the results: one changing line on a terminal,
 * else a line a step.
 * @param {number} totalSteps
 */
function createProgress(totalSteps) {
  const { stderr } = process;
  let step = 0;
  return {
    /** @param {string} label */
    begin(label) {
      const line = `[${++step}/${totalSteps}] ${label}`;
      stderr.write(stderr.isTTY ? CLEAR_LINE + line : `${line}\n`);
    },
    /** Leaves the step on show, to say where a failure happened. */
    abandon() {
      if (stderr.isTTY) stderr.write('\n');
    },
    end() {
      if (stderr.isTTY) stderr.write(CLEAR_LINE);
    },
  };
}

module.exports = { createProgress };
