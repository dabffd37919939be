'use strict';

// A server that knows nothing of aesni. It opens the token in a request's headers, and answers
// with the same text sealed under another nonce.

const crypto = require('node:crypto');
const http = require('node:http');
const { cpuMs } = require('./rounds.js');

/**
 * @param {Buffer} key
 * @param {string} header nonce, token, tag and the reply's nonce, in base64 with dots between
 */
function reseal(key, header) {
  const [nonce, token, tag, replyNonce] = header.split('.');
  const decipher = crypto.createDecipheriv('aes-256-gcm', key, Buffer.from(nonce, 'base64'));
  decipher.setAuthTag(Buffer.from(tag, 'base64'));
  const text = decipher.update(token, 'base64', 'utf8') + decipher.final('utf8');
  const cipher = crypto.createCipheriv('aes-256-gcm', key, Buffer.from(replyNonce, 'base64'));
  const sealed = cipher.update(text, 'utf8', 'base64') + cipher.final('base64');
  return `${sealed}.${cipher.getAuthTag().toString('base64')}`;
}

process.once('disconnect', () => process.exit());

process.once('message', (/** @type {{ key: Buffer }} */ { key }) => {
  const server = http.createServer((request, response) => {
    response.end(reseal(key, String(request.headers.session)));
  });
  server.listen(0, '127.0.0.1', () => process.send?.(server.address()));
  process.on('message', () => process.send?.(cpuMs()));
});
