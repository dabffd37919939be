import aesni from './index.js';

export const { Cipheriv, Decipheriv, createCipheriv, createDecipheriv, getCipherInfo, getCiphers, info } = aesni;
export default aesni;
