'use strict';
// Runs work on the addon's threads, which read and write the caller's memory directly.
const { allocate, bufferOf, lengthOf, wipe } = require('../bytes.js');
const { invalidArgument } = require('../errors.js');
const status = require('../status.js');
const { addon, passText, putJob, putThreads, result } = require('./mailbox.js');

/** @type {Map<number, (result: number) => void>} */
const running = new Map();
let lastId = 0;
let listening = false;

const resizable = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, 'resizable')?.get;

/** Whether its memory could be taken away by `resize`. A SharedArrayBuffer can only grow. @param {Uint8Array} bytes */
function canShrink(bytes) {
  try {
    return Boolean(resizable?.call(bufferOf(bytes)));
  } catch {
    return false;
  }
}

/** A transfer would hand the memory to an owner that may free it. Node has no way to lift this mark. @param {Uint8Array} bytes */
function pin(bytes) {
  try {
    require('node:worker_threads').markAsUntransferable(bufferOf(bytes));
  } catch {
    // Other runtimes lack it.
  }
}

/** @param {Uint8Array} bytes @param {Uint8Array[]} copies */
function steady(bytes, copies) {
  if (!canShrink(bytes)) {
    pin(bytes);
    return bytes;
  }
  const copy = allocate(lengthOf(bytes));
  if (copy.length > 0) copy.set(bytes);
  copies.push(copy);
  return copy;
}

/**
 * @param {{ data: Uint8Array, output: Uint8Array, fresh: boolean, aad?: Uint8Array, signal?: AbortSignal }} job
 * @param {(aad: Uint8Array | undefined) => void} fillMailbox
 * @returns {Promise<number>} the bytes written, or one of status.js
 */
async function runJob({ data: givenData, output, fresh, aad: givenAad, signal }, fillMailbox) {
  if (!fresh) {
    if (canShrink(output)) throw invalidArgument('output', 'on a buffer that cannot be resized, in an asynchronous call');
    pin(output);
  }
  /** @type {Uint8Array[]} */
  const copies = [];
  const data = steady(givenData, copies);
  const aad = givenAad && steady(givenAad, copies);
  const totalLength = () => lengthOf(data) + lengthOf(output) + (aad ? lengthOf(aad) : 0);
  const lengthBefore = totalLength();
  if (!listening) {
    listening = true;
    addon.listen((/** @type {number} */ id, /** @type {number} */ outcome) => running.get(id)?.(outcome));
  }

  const id = (lastId = (lastId + 1) & 0x3fffffff);
  function cancel() {
    putJob(id);
    addon.cancelJob();
  }
  try {
    signal?.addEventListener('abort', cancel, { once: true });
    putThreads(Infinity);
    fillMailbox(aad);
    passText();
    putJob(id);
    addon.startJob(data, output, aad);
    if (result() < 0) return result();
    const outcome = await new Promise((resolve) => running.set(id, resolve));
    return totalLength() === lengthBefore ? outcome : status.BAD_ARGUMENT;
  } finally {
    running.delete(id);
    signal?.removeEventListener('abort', cancel);
    copies.forEach(wipe);
  }
}

module.exports = { runJob };
