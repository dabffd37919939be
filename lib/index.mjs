import aesni from './index.js';

export const {
  Cipheriv, Decipheriv, cmac, configure, createCipheriv, createDecipheriv, createKey, decryptMany, encryptMany,
  getCipherInfo, getCiphers, info,
} = aesni;
export default aesni;
