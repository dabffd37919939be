import * as aesni from './index.js';

export * from './index.js';
export default aesni;
