'use strict';
const { getCipherInfo, getCiphers } = require('./dropin/catalog.js');
const { Cipheriv, Decipheriv, createCipheriv, createDecipheriv } = require('./dropin/cipheriv.js');
const { info } = require('./backends/index.js');
const { cmac } = require('./keys/cmac.js');
const { createKey } = require('./keys/key.js');
const { createKeyring } = require('./keys/keyring.js');
const { decryptMany, encryptMany } = require('./keys/many.js');
const { parseKey } = require('./keys/parse-key.js');
const { encryptedSize } = require('./files/format.js');
const { decryptFile, encryptFile } = require('./files/whole-files.js');
const { openEncrypted } = require('./files/open.js');
const { createDecryptStream, createEncryptStream } = require('./files/stream.js');
const { configure } = require('./core/threads.js');

module.exports = {
  Cipheriv,
  Decipheriv,
  cmac,
  configure,
  createCipheriv,
  createDecipheriv,
  createDecryptStream,
  createEncryptStream,
  createKey,
  createKeyring,
  decryptFile,
  decryptMany,
  encryptFile,
  encryptMany,
  encryptedSize,
  getCipherInfo,
  getCiphers,
  info,
  openEncrypted,
  parseKey,
};
