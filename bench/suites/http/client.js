'use strict';

// Speaks just enough HTTP over a socket. The client of node:http costs as much as the server, and
// would hide it.

const { once } = require('node:events');
const net = require('node:net');
const { WrongOutputError } = require('../../harness/measure.js');

/** @typedef {{ path: string, body: Buffer }} Exchange a request and the body that must come back */

const HOST = '127.0.0.1';
const TIMEOUT_MS = 10_000;
const END_OF_HEAD = '\r\n\r\n';

/**
 * @param {Buffer} expected
 * @returns {(chunk: Buffer) => boolean} true once the response is complete; throws at the first
 *   wrong byte
 */
function createResponseCheck(expected) {
  let head = Buffer.alloc(0);
  let received = -1;
  return (chunk) => {
    let body = chunk;
    if (received < 0) {
      const bytes = head.length > 0 ? Buffer.concat([head, chunk]) : chunk;
      const end = bytes.indexOf(END_OF_HEAD);
      if (end < 0) {
        head = Buffer.from(bytes);
        return false;
      }
      const text = bytes.toString('latin1', 0, end + 2);
      if (
        !text.startsWith('HTTP/1.1 200 ') ||
        !text.includes(`\r\nContent-Length: ${expected.length}\r\n`)
      ) {
        throw new WrongOutputError('A server sent a wrong status or length');
      }
      body = bytes.subarray(end + END_OF_HEAD.length);
      received = 0;
    }
    if (!body.equals(expected.subarray(received, received + body.length))) {
      throw new WrongOutputError('A server sent a wrong response');
    }
    received += body.length;
    return received === expected.length;
  };
}

/**
 * One keep-alive connection, with one request in flight at a time.
 * @param {number} port
 * @param {() => Exchange | undefined} next
 * @param {number[]} latenciesMs receives one for each exchange
 * @returns {Promise<() => Promise<void>>} once connected: runs exchanges until `next` has no more,
 *   then closes
 */
async function connect(port, next, latenciesMs) {
  let check = createResponseCheck(Buffer.alloc(0));
  let sentAt = 0;
  const buffer = Buffer.allocUnsafe(2 ** 18);
  const socket = net.connect({
    host: HOST,
    port,
    noDelay: true,
    onread: { buffer, callback: receive },
  });
  socket.setTimeout(TIMEOUT_MS, () => socket.destroy(new Error('A server stopped answering')));
  socket.on('end', () => socket.destroy(new Error('A server closed its connection')));

  function send() {
    const exchange = next();
    if (!exchange) return void socket.destroy();
    check = createResponseCheck(exchange.body);
    sentAt = performance.now();
    socket.write(`GET ${exchange.path} HTTP/1.1\r\nHost: ${HOST}${END_OF_HEAD}`);
  }

  /** @param {number} length */
  function receive(length) {
    try {
      if (check(buffer.subarray(0, length))) {
        latenciesMs.push(performance.now() - sentAt);
        send();
      }
    } catch (error) {
      socket.destroy(/** @type {Error} */ (error));
    }
    return true;
  }

  await once(socket, 'connect');
  return async () => {
    send();
    await once(socket, 'close');
  };
}

/**
 * Goes through `exchanges` whole, again and again, so that every round has the same mix.
 * @param {number} port on 127.0.0.1
 * @param {Exchange[]} exchanges
 * @param {{ connections: number, durationMs: number, maxRequests: number }} limits
 */
async function runLoad(port, exchanges, { connections, durationMs, maxRequests }) {
  /** @type {number[]} */
  const latenciesMs = [];
  let sent = 0;
  let start = 0;
  const isOver = () => sent >= maxRequests || performance.now() - start >= durationMs;
  const next = () =>
    sent > 0 && sent % exchanges.length === 0 && isOver()
      ? undefined
      : exchanges[sent++ % exchanges.length];
  const runs = await Promise.all(
    Array.from({ length: connections }, () => connect(port, next, latenciesMs)),
  );
  start = performance.now();
  await Promise.all(runs.map((run) => run()));
  return { elapsedMs: performance.now() - start, latenciesMs };
}

module.exports = { createResponseCheck, runLoad };
