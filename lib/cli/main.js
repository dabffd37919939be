'use strict';
// The `aesni` command. Whatever fails ends as one line and an exit code.
const { asFailure } = require('./failure.js');

/** @param {string[]} args */
async function main(args) {
  try {
    // Loading fails too, if AESNI_BACKEND or AESNI_THREADS cannot be followed.
    await require('./commands.js').run(args);
  } catch (error) {
    const { message, exitCode } = asFailure(error);
    console.error(`aesni: ${message.replace(/[\r\n]+/g, ' ')}`);
    process.exitCode = exitCode;
  }
}

module.exports = { main };
