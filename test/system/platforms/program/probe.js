'use strict';
// A short program to deploy: it sends one message through `aesni/register`, and names the backend.
require('aesni/register');
const crypto = require('node:crypto');
const aesni = require('aesni');

const cipher = crypto.createCipheriv('aes-128-ecb', Buffer.alloc(16), null);
const block = cipher.update(Buffer.alloc(16)).toString('hex');
console.log(JSON.stringify({ ...aesni.info(), block }));
