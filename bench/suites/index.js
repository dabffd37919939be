'use strict';

const path = require('node:path');
const { isInstalled } = require('../harness/checks.js');

/**
 * Each name is a flag, and a module or folder here unless SHARED names one. Suites run in this order.
 * @type {Record<string, string>}
 */
const SUITES = {
  summary: 'a summary: the usual gains, and the cases that gain least',
  server: 'what a server sees: unchanged createCipheriv code, with aesni and without',
  ciphers: 'createCipheriv and createDecipheriv: create + update + final, with the tag',
  keys: "a prepared key with `output`, against node:crypto's create + update + final, with the tag",
  heap: 'the CPU time of the drop-in and of a key with `output`, with a large heap and without',
  tokens: 'sealText and openText against the usual node:crypto code, and a keyring against a key',
  webcrypto: 'the CPU time of crypto.subtle and jose 6, with aesni/register-webcrypto and without',
  libraries: 'the CPU time of popular libraries under each register module; installs them',
  threads: 'one message on two threads against one, with a prepared key and `output`',
  stall: 'the longest event-loop stall during one large message: encryptAsync against node:crypto',
  batch: 'encryptMany against one message after another with key.encrypt, on one thread',
  files: 'the aesni command on one large file, against openssl enc and a copy by dd',
  disk: 'the CPU time of encryptFile, decryptFile and the streams, file to file, against node:crypto',
  ranges: "openEncrypted: a file's end against decrypting it all, and ranges from a slow store",
  load: 'the time to load aesni, beyond node:crypto and node:stream; when it pays; the memory of a key',
  live: 'the CPU time to hold many live ciphers and drop them, with aesni/register and without',
  kernels: "the kernels beside the hardware's limits and native peers",
};

/** @type {Record<string, string>} by the name that --only takes: the module that exports it */
const KERNEL_PARTS = {
  limits: 'kernels/limits.js',
  sweep: 'kernels/sweep.js',
  peers: 'kernels/native/peers.js',
  crates: 'kernels/native/peers.js',
  'current-openssl': 'kernels/native/peers.js',
  sectors: 'kernels/native/peers.js',
  openssl: 'kernels/openssl.js',
  arm: 'kernels/arm-model.js',
};

const NEEDS_CLONE = 'needs a clone of the repository';

/** @type {(file: string) => any} undefined for what an installed package lacks */
const loadIfShipped = (file) =>
  isInstalled(path.join(__dirname, file)) ? require(`./${file}`) : undefined;

/** @type {Record<string, string>} the module of each suite that shares one */
const SHARED = { keys: 'keys', threads: 'keys', batch: 'keys', load: 'load', live: 'load' };

/** @type {(name: string) => Bench.Suite | undefined} */
const loadSuite = (name) =>
  SHARED[name] ? loadIfShipped(SHARED[name])[name] : loadIfShipped(name);

module.exports = { KERNEL_PARTS, NEEDS_CLONE, SUITES, loadIfShipped, loadSuite };
