'use strict';

// Seals and unseals a session with @hapi/iron, and knows nothing of aesni.

const Iron = require('@hapi/iron');
const { cpuMs } = require('./rounds.js');

/** @typedef {{ session: object, password: string, count: number }} Job */

process.once('disconnect', () => process.exit());

process.on('message', async (/** @type {Job} */ { session, password, count }) => {
  let sealed;
  let unsealed;
  const start = cpuMs();
  for (let i = 0; i < count; i++) {
    sealed = await Iron.seal(session, password, Iron.defaults);
    unsealed = await Iron.unseal(sealed, password, Iron.defaults);
  }
  process.send?.({ spentMs: cpuMs() - start, sealed, unsealed });
});
