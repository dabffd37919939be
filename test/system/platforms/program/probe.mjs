// probe.js, as an ES module.
import 'aesni/register';
import crypto from 'node:crypto';
import { info } from 'aesni';

const cipher = crypto.createCipheriv('aes-128-ecb', Buffer.alloc(16), null);
const block = cipher.update(Buffer.alloc(16)).toString('hex');
console.log(JSON.stringify({ ...info(), block }));
