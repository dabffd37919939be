'use strict';
// A missing vzeroupper costs time but changes no register, and not every processor can report it.
// So this reads the machine code: between a routine's last use of a wide register and each return,
// there must be one that no jump skips.
const { outputOf } = require('../../support/tasks');

/**
 * Gives the names of the routines that use wide registers, and of those among them that lack it.
 */
async function inspectReturns(object) {
  const listing = await outputOf('objdump', [
    '--disassemble',
    '--no-show-raw-insn',
    '-M',
    'intel',
    object,
  ]);
  const wide = [];
  const lacking = [];
  // A label with a dot in it is inside a routine.
  for (const routine of listing.split(/^[0-9a-f]+ <(?=\w+>:$)/m).slice(1)) {
    if (!/\b[yz]mm\d/.test(routine)) continue;
    const name = routine.slice(0, routine.indexOf('>'));
    wide.push(name);
    let clean = false;
    for (const line of routine.split('\n')) {
      if (/\tvzeroupper/.test(line)) clean = true;
      else if (/>:$|\b[yz]mm\d/.test(line)) clean = false;
      else if (/\tret/.test(line) && !clean) lacking.push(name);
    }
  }
  return { wide, lacking };
}

module.exports = { inspectReturns };
