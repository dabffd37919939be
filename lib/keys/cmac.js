'use strict';
const { lengthOf, wipe } = require('../core/bytes.js');
const { currentBackend } = require('../backends/index.js');
const { codedError, errorForStatus } = require('../core/errors.js');
const { readKnownOptions, withSecret } = require('../core/options.js');
const { readTextOrBytes } = require('./request.js');

/**
 * @param {unknown} secret
 * @param {unknown} data
 * @param {unknown} [options]
 */
function cmac(secret, data, options) {
  readKnownOptions(options, []);
  const bytes = readTextOrBytes('data', data);
  try {
    const tag = withSecret(secret, (key) => {
      const backend = currentBackend();
      if ([16, 24, 32].includes(lengthOf(key))) return backend.cmac(key, bytes);
      throw codedError(
        RangeError,
        'ERR_AESNI_INVALID_KEY',
        'secret must be 16, 24 or 32 bytes long',
      );
    });
    if (typeof tag === 'number') throw errorForStatus(tag);
    return tag;
  } finally {
    if (typeof data === 'string') wipe(bytes);
  }
}

module.exports = { cmac };
