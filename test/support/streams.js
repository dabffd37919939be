'use strict';

const { finished, pipeline } = require('node:stream/promises');

/** What came out of `stream`, and the error that ended it, if any. */
async function attempt(stream, chunks) {
  const pieces = [];
  stream.on('data', (piece) => pieces.push(piece));
  const error = await pipeline(chunks, stream)
    .then(() => finished(stream))
    .catch((cause) => cause);
  return { output: Buffer.concat(pieces), error };
}

async function through(stream, chunks) {
  const { output, error } = await attempt(stream, chunks);
  if (error) throw error;
  return output;
}

module.exports = { attempt, through };
