'use strict';

const assert = require('node:assert/strict');

/** A validator for assert.throws(). Unlike a plain object, it can demand that `code` be absent. */
function errorLike(type, code, message, extra = {}) {
  return (error) => {
    assert.ok(error instanceof type, `expected a ${type.name}, got ${error}`);
    const expected = { name: type.name, code, message, ...extra };
    assert.deepEqual(
      Object.fromEntries(Object.keys(expected).map((key) => [key, error[key]])),
      expected,
    );
    return true;
  };
}

function openSslError(code, number, reason) {
  const library = 'Provider routines';
  return errorLike(Error, code, `error:${number}:${library}::${reason}`, { library, reason });
}

/** What node:crypto throws, on every supported version. */
module.exports = {
  UNKNOWN_CIPHER: errorLike(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher'),
  INVALID_IV: errorLike(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector'),
  INVALID_KEY_LENGTH: errorLike(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length'),
  INVALID_MESSAGE_LENGTH: errorLike(
    RangeError,
    'ERR_CRYPTO_INVALID_MESSAGELEN',
    'Invalid message length',
  ),
  INVALID_STATE: errorLike(Error, 'ERR_CRYPTO_INVALID_STATE', 'Invalid state'),
  PLAINTEXT_LENGTH_REQUIRED: errorLike(
    TypeError,
    'ERR_MISSING_ARGS',
    'options.plaintextLength required for CCM mode with AAD',
  ),
  DATA_REFUSED: errorLike(Error, undefined, 'Trying to add data in unsupported state'),
  NOT_AUTHENTIC: errorLike(Error, undefined, 'Unsupported state or unable to authenticate data'),
  BAD_PADDING: openSslError('ERR_OSSL_BAD_DECRYPT', '1C800064', 'bad decrypt'),
  PARTIAL_BLOCK: openSslError(
    'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH',
    '1C80006B',
    'wrong final block length',
  ),
  EQUAL_XTS_KEYS: openSslError('ERR_OSSL_XTS_DUPLICATED_KEYS', '1C800095', 'xts duplicated keys'),
  invalidStateFor: (method) =>
    errorLike(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${method}`),
  invalidTagLength: (length) =>
    errorLike(
      TypeError,
      'ERR_CRYPTO_INVALID_AUTH_TAG',
      `Invalid authentication tag length: ${length}`,
    ),
  tagLengthRequired: (name) =>
    errorLike(TypeError, 'ERR_CRYPTO_INVALID_AUTH_TAG', `authTagLength required for ${name}`),
};
