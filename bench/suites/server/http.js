'use strict';

// The client of http-program.js: it sends requests at a fixed rate and checks every response.

const crypto = require('node:crypto');
const http = require('node:http');
const { text: readText } = require('node:stream/consumers');
const { WrongOutputError } = require('../../harness/measure.js');
const { createInputs } = require('./calls.js');
const { compareProcesses } = require('../../harness/processes.js');
const { pace } = require('./rounds.js');

const REQUESTS_A_ROUND = 25;
const WARM_UP_REQUESTS_A_MS = 25;
const TIMEOUT_MS = 10_000;

/** @param {number} size */
function createExchange(size) {
  const { key, nonce, text, token, tag } = createInputs(size);
  const replyNonce = crypto.randomBytes(nonce.length);
  const cipher = crypto.createCipheriv('aes-256-gcm', key, replyNonce);
  const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
  /** @param {Buffer[]} parts */
  const join = (...parts) => parts.map((part) => part.toString('base64')).join('.');
  return {
    key,
    session: join(nonce, Buffer.from(token, 'base64'), tag, replyNonce),
    reply: join(sealed, cipher.getAuthTag()),
  };
}

/**
 * @param {http.RequestOptions} options
 * @returns {Promise<string>} the body
 */
function get(options) {
  return new Promise((resolve, reject) => {
    const request = http.get(options, (response) => resolve(readText(response)));
    request.on('error', reject);
    request.on('timeout', () => request.destroy(new Error('A server stopped answering')));
  });
}

/**
 * @param {number} size of the text in a token
 * @param {number} timeMs
 */
function measureHttp(size, timeMs) {
  const { key, session, reply } = createExchange(size);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1, timeout: TIMEOUT_MS });

  return compareProcesses(
    require.resolve('./http-program.js'),
    async (ask, name) => {
      const { port } = await ask({ key });
      const send = () => get({ host: '127.0.0.1', port, agent, headers: { session } });
      /** @param {string} body */
      const check = (body) => {
        if (body !== reply) throw new WrongOutputError(`The server with ${name} answered wrongly`);
      };
      for (let i = 0; i < timeMs * WARM_UP_REQUESTS_A_MS; i++) check(await send());

      return async () => {
        /** @type {Promise<string>[]} */
        const bodies = [];
        const start = await ask({});
        await pace(REQUESTS_A_ROUND, () => {
          const body = send();
          // A failure is reported when the round ends.
          body.catch(() => {});
          bodies.push(body);
        });
        (await Promise.all(bodies)).forEach(check);
        return ((await ask({})) - start) / REQUESTS_A_ROUND;
      };
    },
    timeMs / 8,
  ).finally(() => agent.destroy());
}

module.exports = { measureHttp };
