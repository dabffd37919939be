'use strict';

// This package in a process of its own, on the protocol that resident.js describes.
// `add ROUTE MODE BITS DIRECTION SIZE` checks its own output, and replies `correct` or `wrong`.

const { createInterface } = require('node:readline');
const { ROUTES } = require('./routes.js');
const { createTimer } = require('./rounds.js');

async function serve() {
  const timers = [];
  for await (const line of createInterface({ input: process.stdin })) {
    const [command, ...words] = line.split(' ');
    if (command === 'add') {
      const [route, mode, bits, direction, size] = words;
      const contender = await ROUTES[route]('aesni', {
        mode,
        bits: Number(bits),
        direction,
        size: Number(size),
      });
      contender.prepare?.();
      console.log(contender.isCorrect(contender.call()) ? 'correct' : 'wrong');
      timers.push(createTimer(contender));
    } else {
      const { elapsedNs, startNs } = timers[Number(words[0])](Number(words[1]));
      console.log(`${elapsedNs} ${startNs}`);
    }
  }
}

serve();
