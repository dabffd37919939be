'use strict';
// As much of S3 as the recipe uses, on the loopback interface. It checks no signature.

const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { buffer } = require('node:stream/consumers');
const { crc32 } = require('node:zlib');

const MIN_CHUNK_BYTES = 8192;

/** Splits a body in the aws-chunked encoding. */
function decodeChunks(body) {
  const chunks = [];
  for (let at = 0; ;) {
    const start = body.indexOf('\r\n', at) + 2;
    const length = parseInt(body.toString('latin1', at, start), 16);
    if (!length) return { chunks, trailer: body.toString('latin1', start).trim() };
    chunks.push(body.subarray(start, start + length));
    at = start + length + 2;
  }
}

function checksumTrailer(bytes) {
  const sum = Buffer.alloc(4);
  sum.writeUInt32BE(crc32(bytes));
  return `x-amz-checksum-crc32:${sum.toString('base64')}`;
}

function refuse(response, status, code) {
  response.writeHead(status, { 'Content-Type': 'application/xml' });
  response.end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);
}

/** Setting `intercept` lets a test see each request first, and return true to answer it itself. */
async function startStore() {
  const objects = new Map();
  const store = { objects, refuse, intercept: undefined };

  function put(name, headers, body, response) {
    if (headers['content-encoding'] !== 'aws-chunked')
      return refuse(response, 501, 'NotImplemented');
    const { chunks, trailer } = decodeChunks(body);
    const bytes = Buffer.concat(chunks);
    if (chunks.slice(0, -1).some(({ length }) => length < MIN_CHUNK_BYTES))
      return refuse(response, 403, 'InvalidChunkSizeError');
    if (bytes.length !== Number(headers['x-amz-decoded-content-length']))
      return refuse(response, 400, 'IncompleteBody');
    if (trailer !== checksumTrailer(bytes)) return refuse(response, 400, 'BadDigest');
    objects.set(name, { bytes, etag: `"${randomUUID()}"` });
    return response.end();
  }

  function get({ bytes, etag }, range, response) {
    const [first, last] = range?.match(/\d+/g).map(Number) ?? [0, bytes.length - 1];
    const part = bytes.subarray(first, last + 1);
    if (range) response.setHeader('Content-Range', `bytes ${first}-${last}/${bytes.length}`);
    response.writeHead(range ? 206 : 200, { ETag: etag, 'Content-Length': part.length }).end(part);
  }

  const server = http.createServer(async (request, response) => {
    if (store.intercept?.(request, response)) return undefined;
    const { method, url, headers } = request;
    const body = await buffer(request).catch(() => undefined);
    if (!body) return response.destroy();
    const name = /^\/bucket\/([^?]*)/.exec(url)[1];
    const object = objects.get(name);
    if (headers['if-match'] && headers['if-match'] !== object?.etag)
      return refuse(response, 412, 'PreconditionFailed');
    if (method === 'PUT') return put(name, headers, body, response);
    if (!object) return refuse(response, 404, 'NoSuchKey');
    if (method !== 'DELETE') return get(object, headers.range, response);
    objects.delete(name);
    return response.writeHead(204).end();
  });
  // Only the client's connections keep the process alive, so one that it leaves open shows as a hang.
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  store.endpoint = `http://127.0.0.1:${server.address().port}`;
  store.close = () => server.close();
  return store;
}

module.exports = { startStore };
