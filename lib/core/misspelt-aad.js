'use strict';
// AAD under a wrong name would go unauthenticated without a word. Released calls ignore options
// that they do not know, so this can only warn.

const LOOKS_LIKE_AAD = /aad|^a+d+$|^adata$|^assoc|^add(itional|l)|^(auth|extra).*(data|bytes)$/;

let warned = false;

/**
 * For options that gave no AAD.
 * @param {object} options
 */
function warnOfMisspeltAad(options) {
  for (const name in options) {
    if (name === 'output' || name === 'key' || name === 'iv' || name === 'data' || warned) continue;
    if (
      !LOOKS_LIKE_AAD.test(name.toLowerCase().replace(/[^a-z]/g, '')) ||
      Reflect.get(options, name) == null
    )
      continue;
    warned = true;
    process.emitWarning(
      `aesni ignores the option ${JSON.stringify(name)} here, so it is not authenticated. Give each message or stream its ` +
        'associated data as the option `aad`. What was already encrypted has no AAD, and opens only without one.',
      { code: 'AESNI_IGNORED_AAD' },
    );
  }
}

module.exports = { warnOfMisspeltAad };
