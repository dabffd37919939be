'use strict';
// The web server of --server. It runs in a process of its own, and gives its port.

const crypto = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');

const HOST = '127.0.0.1';

/** @type {(key: Buffer, session: string) => string} seals a token's text under another nonce */
function reseal(key, session) {
  const [nonce, token, tag, replyNonce] = session.split('.');
  const decipher = crypto.createDecipheriv('aes-256-gcm', key, Buffer.from(nonce, 'base64'));
  decipher.setAuthTag(Buffer.from(tag, 'base64'));
  const text = decipher.update(token, 'base64', 'utf8') + decipher.final('utf8');
  const cipher = crypto.createCipheriv('aes-256-gcm', key, Buffer.from(replyNonce, 'base64'));
  const sealed = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
  return `${sealed}.${cipher.getAuthTag().toString('base64')}`;
}

/** @param {Buffer} key */
async function serveSessions(key) {
  const server = http.createServer((request, response) =>
    response.end(reseal(key, String(request.headers.session))),
  );
  await once(server.listen(0, HOST), 'listening');
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
}

module.exports = { HOST, reseal, serveSessions };
