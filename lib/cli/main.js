'use strict';
// The `aesni` command. Whatever fails ends as one line and an exit code.
const { closeSync } = require('node:fs');
const { isatty } = require('node:tty');
const { report } = require('./failure.js');

/**
 * As it ends, Node gives each standard stream that is still open the terminal settings that it had
 * at the start. If another command of the pipeline asks for a passphrase, now or at that time, they
 * would show what is typed, or leave the terminal without echo.
 */
function closeTerminal() {
  for (const descriptor of [0, 1, 2].filter(isatty)) closeSync(descriptor);
}

/** @param {string[]} args */
async function main(args) {
  try {
    // Loading fails too, if AESNI_BACKEND or AESNI_THREADS cannot be followed.
    await require('./commands.js').run(args);
  } catch (error) {
    await report(error);
  }
  if (process.platform !== 'win32') process.once('exit', closeTerminal);
}

module.exports = { main };
