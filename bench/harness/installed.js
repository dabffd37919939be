'use strict';

/**
 * An installed package has no devDependencies, and may lack its optional ones.
 * @param {string} specifier
 */
function isInstalled(specifier) {
  try {
    require.resolve(specifier);
    return true;
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code !== 'MODULE_NOT_FOUND';
  }
}

const hasNoble = () => isInstalled('@noble/ciphers/aes.js');

module.exports = { hasNoble, isInstalled };
