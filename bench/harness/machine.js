'use strict';

const os = require('node:os');

/** @typedef {ReturnType<typeof describeMachine>} Machine */

function describeMachine() {
  // Loaded late, so that --help works where the package cannot load.
  const { backend, threads, reason } = require('../../lib/index.js').info();
  return {
    cpu: os.cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: os.availableParallelism(),
    platform: `${process.platform}-${process.arch}`,
    node: process.versions.node,
    openssl: process.versions.openssl,
    backend,
    threads,
    reason,
  };
}

/** @param {Machine} machine */
function formatMachine({ cpu, cores, platform, node, openssl, backend, threads, reason }) {
  return [
    `CPU      ${cpu}, cores: ${cores}`,
    `Node     ${node} on ${platform}, OpenSSL ${openssl}`,
    `aesni    backend: ${backend}${reason ? ` (${reason})` : ''}, threads: ${threads}`,
  ].join('\n');
}

module.exports = { describeMachine, formatMachine };
