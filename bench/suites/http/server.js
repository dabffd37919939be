'use strict';

// The server's process. It answers GET /SIZE/IV with that many bytes of its content, encrypted, and
// then the tag.

const http = require('node:http');

/**
 * @typedef {{ library: string, cipher: import('node:crypto').CipherGCMTypes, key: Buffer, content:
 *   Buffer }} Setup
 */

process.once('disconnect', () => process.exit());

process.once('message', (/** @type {Setup} */ { library, cipher: name, key, content }) => {
  const { createCipheriv } =
    library === 'aesni' ? require('../../../lib/index.js') : require('node:crypto');
  const server = http.createServer((request, response) => {
    const [, size, iv] = String(request.url).split('/');
    const cipher = createCipheriv(name, key, Buffer.from(iv, 'hex'));
    const body = cipher.update(content.subarray(0, Number(size)));
    cipher.final();
    const tag = cipher.getAuthTag();
    response.writeHead(200, { 'Content-Length': body.length + tag.length });
    response.cork();
    response.write(body);
    response.end(tag);
  });
  server.listen(0, '127.0.0.1', () =>
    process.send?.(/** @type {import('node:net').AddressInfo} */ (server.address()).port),
  );
});
