'use strict';
// Every mode, by every route, against expectations.json.
const assert = require('node:assert/strict');
const { Buffer } = require('node:buffer');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { Readable, Transform } = require('node:stream');
const aesni = require('aesni');
const { digest, textOf } = require('./data.js');

const fromHex = (text) => (text ? Buffer.from(text, 'hex') : undefined);
const assertSame = (actual, expected) => assert.ok(expected.equals(actual), 'wrong bytes');

function decode({ key, iv, aad, tag, ...rest }) {
  const options = tag ? { authTagLength: 16 } : undefined;
  return {
    ...rest,
    secret: fromHex(key),
    iv: fromHex(iv) ?? null,
    aad: fromHex(aad),
    tag: fromHex(tag),
    options,
    text: textOf(rest.length),
  };
}

function feed(cipher, { aad, length, oneShot }, data) {
  if (aad) cipher.setAAD(aad, { plaintextLength: length });
  const pieces = oneShot ? [data] : [data.subarray(0, 7), data.subarray(7)];
  return Buffer.concat([...pieces.map((piece) => cipher.update(piece)), cipher.final()]);
}

/** Returns the message as a prepared key writes it. */
function checkDropIn(message) {
  const { name, mode, secret, iv, options, tag, text } = message;
  const cipher = aesni.createCipheriv(name, secret, iv, options);
  const ciphertext = feed(cipher, message, text);
  assert.equal(digest(ciphertext), message.digest);
  const decipher = aesni.createDecipheriv(name, secret, iv, options);
  if (tag) {
    assertSame(cipher.getAuthTag(), tag);
    decipher.setAuthTag(tag);
  }
  assertSame(feed(decipher, message, ciphertext), text);
  return tag ? Buffer.concat(mode === 'siv' ? [tag, ciphertext] : [ciphertext, tag]) : ciphertext;
}

async function checkKey(key, { iv, aad, tag, text }, sealed) {
  assertSame(key.encrypt(iv, text, { aad }), sealed);
  assertSame(key.decrypt(iv, sealed, { aad }), text);
  assertSame(await key.encryptAsync(iv, text, { aad }), sealed);
  assertSame(await key.decryptAsync(iv, sealed, { aad }), text);
  if (!tag) return;
  assertSame(key.open(key.seal(text)), text);
  assert.throws(() => key.decrypt(iv, sealed, { aad: 'forged' }), {
    code: 'ERR_AESNI_AUTH_FAILED',
  });
}

/** Against one call for each sector, with stealing, and long enough for two threads. */
async function checkSectors({ key }) {
  const [sectorSize, sectors] = [4104, 130];
  const text = textOf(sectorSize * sectors);
  const tweakOf = (index) => {
    const tweak = Buffer.alloc(16);
    tweak.writeBigUInt64LE(2n ** 32n - 40n + BigInt(index));
    return tweak;
  };
  const sealed = Buffer.concat(
    Array.from({ length: sectors }, (_, index) =>
      key.encrypt(tweakOf(index), text.subarray(index * sectorSize, (index + 1) * sectorSize)),
    ),
  );
  assertSame(key.encrypt(tweakOf(0), text, { sectorSize }), sealed);
  assertSame(await key.decryptAsync(tweakOf(0), sealed, { sectorSize }), text);
}

function checkBatch(done) {
  const items = (field) =>
    done.map((entry) => ({ key: entry.key, iv: entry.iv, aad: entry.aad, data: entry[field] }));
  aesni
    .encryptMany(items('text'))
    .forEach((result, index) => assertSame(result, done[index].sealed));
  aesni
    .decryptMany(items('sealed'))
    .forEach((result, index) => assertSame(result, done[index].text));
}

async function checkStream({ name, secret, iv, text, sealed }) {
  for (const async of [false, true]) {
    const chunks = [];
    for await (const chunk of aesni.createCipheriv(name, secret, iv, { async }).end(text))
      chunks.push(chunk);
    assertSame(Buffer.concat(chunks), sealed);
  }
}

async function checkFiles() {
  fs.mkdirSync('files', { recursive: true });
  const folder = fs.mkdtempSync('files/thread-');
  const [plain, sealed] = [`${folder}/plain`, `${folder}/sealed`];
  const [secret, text] = [crypto.randomBytes(32), textOf(70_000)];
  await aesni.encryptFile(Readable.from([text]), sealed, secret, { segmentSize: 65536 });
  await aesni.decryptFile(sealed, plain, secret);
  await assert.rejects(aesni.encryptFile(plain, sealed, secret), { code: 'EEXIST' });
  await aesni.encryptFile(plain, plain, secret, { overwrite: true });
  await assert.rejects(aesni.decryptFile(plain, sealed, secret, { aad: 'x', overwrite: true }), {
    code: 'ERR_AESNI_AUTH_FAILED',
  });
  await aesni.decryptFile(plain, sealed, secret, { overwrite: true });
  assertSame(fs.readFileSync(sealed), text);
  assert.deepEqual(fs.readdirSync(folder).sort(), ['plain', 'sealed']);
  fs.rmSync(folder, { recursive: true });
}

/** What the drop-in leaves to the runtime's own node:crypto. */
function checkHandOver() {
  const secret = textOf(32);
  const cipher = aesni.createCipheriv('aes-256-ctr', crypto.createSecretKey(secret), textOf(16));
  const own = crypto.createCipheriv('aes-256-ctr', secret, textOf(16));
  assert.equal(
    cipher.update('text', 'utf8', 'hex') + cipher.final('hex'),
    own.update('text', 'utf8', 'hex') + own.final('hex'),
  );
  assert.ok(cipher instanceof crypto.Cipheriv && cipher instanceof Transform);
  assert.throws(() => aesni.createCipheriv('aes-256-ctr', textOf(5), textOf(16)), {
    code: 'ERR_CRYPTO_INVALID_KEYLEN',
  });
  assert.throws(() => aesni.createCipheriv('no-such-cipher', secret, null), {
    code: 'ERR_CRYPTO_UNKNOWN_CIPHER',
  });
  assert.ok(aesni.getCiphers().includes('aes-256-gcm'));
  assert.equal(aesni.getCipherInfo('aes-256-gcm').keyLength, 32);
}

/** RFC 4493, example 2. */
function checkCmac() {
  const tag = aesni.cmac(
    fromHex('2b7e151628aed2a6abf7158809cf4f3c'),
    fromHex('6bc1bee22e409f96e93d7e117393172a'),
  );
  assert.equal(tag.toString('hex'), '070a16b46b4d4144f79bdd9dd04a287c');
}

/** The fallback may refuse a mode, but only one that it has nothing to build on. */
function isExcused({ name, mode }) {
  const names = crypto.getCiphers();
  return (
    aesni.info().backend === 'node' &&
    !['pcbc', 'ige'].includes(mode) &&
    !names.includes(name) &&
    !names.includes(name.replace('aes-', 'id-aes'))
  );
}

async function checkAll(expectations) {
  aesni.configure({ threads: 2 });
  const done = [];
  const refused = new Set();
  for (const message of expectations.map(decode)) {
    try {
      if (isExcused(message)) {
        assert.throws(() => aesni.createKey(message.name, message.secret), {
          code: 'ERR_AESNI_UNSUPPORTED',
        });
        refused.add(message.mode);
        continue;
      }
      const sealed = checkDropIn(message);
      const key = aesni.createKey(message.name, message.secret);
      await checkKey(key, message, sealed);
      done.push({ ...message, key, sealed });
    } catch (cause) {
      throw new Error(`${message.name}, ${message.length} bytes: ${cause.stack}`, { cause });
    }
  }
  checkBatch(done);
  await checkStream(done.findLast(({ mode }) => mode === 'ctr'));
  if (!refused.has('xts')) await checkSectors(done.findLast(({ mode }) => mode === 'xts'));
  await checkFiles();
  checkCmac();
  checkHandOver();
  for (const { key } of done) key.destroy();
  return { ...aesni.info(), messages: done.length, refused: [...refused] };
}

module.exports = { checkAll };
