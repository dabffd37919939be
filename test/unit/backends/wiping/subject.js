'use strict';

// The process that is searched. It reads an order and a key, and stops wherever the parent is to
// look. The key is only ever in `inbox`, which is zeroed as soon as the package has been given it.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const aesni = require('aesni');

const ORDER_BYTES = 512;
const inbox = Buffer.alloc(4096);
const PADDING = Array(8192).fill(0);

function receive(length) {
  for (let at = 0; at < length;) {
    const read = fs.readSync(0, inbox, at, length - at);
    if (read === 0) process.exit();
    at += read;
  }
}

function stop(label) {
  inbox.fill(0);
  fs.writeSync(1, `${label}\n`);
  receive(1);
}

/** Runs 64 KiB down the stack, where stopping does not overwrite what the call left. */
const deep = (call) => Reflect.apply(call, undefined, PADDING);

async function collect() {
  for (let turn = 0; turn < 2; turn++) {
    await sleep(2);
    global.gc();
  }
  await sleep(2);
}

function startCipher({ name, secret, iv, aad, data }, create = aesni.createCipheriv, options = {}) {
  const cipher = deep(() => create(name, secret, iv, { authTagLength: aad && 16, ...options }));
  if (aad) deep(() => cipher.setAAD(aad, { plaintextLength: data.length }));
  return cipher;
}

function makeKey({ name, secret }) {
  const key = deep(() => aesni.createKey(name, secret));
  stop('alive');
  return key;
}

/** Most modes then fail, in `update` or in `final`. */
function attempt(call) {
  try {
    deep(call);
  } catch (error) {
    assert.match(
      `${error.code} ${error.message}`,
      /AUTH_FAILED|BAD_|WRONG_FINAL|INVALID_LENGTH|nsupported state/,
    );
  }
}

/** Each ends with the key given up. */
const SCENARIOS = {
  'final()'(order) {
    const cipher = startCipher(order);
    stop('alive');
    deep(() => cipher.update(order.data));
    deep(() => cipher.final());
  },
  'final() of a forgery'(order) {
    const decipher = startCipher(order, aesni.createDecipheriv);
    if (order.aad) decipher.setAuthTag(Buffer.alloc(16));
    attempt(() => decipher.update(order.data));
    stop('alive');
    attempt(() => decipher.final());
  },
  'final() with no update'(order) {
    const cipher = startCipher({ ...order, aad: undefined }, aesni.createCipheriv, {
      authTagLength: order.aad && 16,
    });
    stop('alive');
    try {
      deep(() => cipher.final());
    } catch (error) {
      assert.match(error.message, /nsupported state|tag not set/);
    }
  },
  'destroy() of an unused key'(order) {
    makeKey(order).destroy();
  },
  'encrypt() and destroy()'({ iv, data, aad, ...order }) {
    const key = makeKey(order);
    deep(() => key.encrypt(iv, data, { aad }));
    key.destroy();
  },
  'decrypt() and destroy()'({ iv, data, aad, ...order }) {
    const key = makeKey(order);
    attempt(() => key.decrypt(iv, data, { aad }));
    key.destroy();
  },
  'short messages'({ iv, data, aad, ...order }) {
    const key = makeKey(order);
    const options = { aad: aad.subarray(0, 13) };
    const sealed = deep(() => key.encrypt(iv, data, options));
    stop('in use');
    deep(() => key.decrypt(iv, sealed, options));
    stop('in use');
    attempt(() => key.decrypt(iv, sealed));
    key.destroy();
  },
  async sectors({ iv, data, sectorSize, ...order }) {
    const key = makeKey(order);
    for (const method of ['encrypt', 'decrypt', 'encryptAsync']) {
      await deep(() => key[method](iv, data, { sectorSize }));
      stop('in use');
    }
    key.destroy();
  },
  batches({ iv, data, aad, ...order }) {
    const key = makeKey(order);
    const sealed = deep(() => aesni.encryptMany(Array(9).fill({ key, iv, data, aad })));
    deep(() => aesni.decryptMany(sealed.map((each) => ({ key, iv, data: each, aad }))));
    key.destroy();
  },
  async 'jobs that outlive destroy()'({ iv, data, aad, ...order }) {
    const key = makeKey(order);
    const sealed = await key.encryptAsync(iv, data, { aad });
    const controller = new AbortController();
    const jobs = [
      key.decryptAsync(iv, sealed, { aad }),
      key.encryptAsync(iv, data, { aad, signal: controller.signal }),
    ];
    key.destroy();
    controller.abort();
    assert.equal((await Promise.allSettled(jobs))[0].status, 'fulfilled');
  },
  async 'updateAsync() and a destroyed stream'(order) {
    const cipher = startCipher(order, aesni.createCipheriv, { async: true });
    stop('alive');
    await cipher.updateAsync(order.data);
    cipher.destroy();
  },
  async collection(order) {
    (() => {
      const held = [
        startCipher(order),
        aesni.createKey(order.name, order.secret),
        startCipher({ ...order, aad: undefined }, undefined, { authTagLength: 16 }),
      ];
      held[0].update(order.data);
      stop('alive');
      held.length = 0;
    })();
    await collect();
  },
  /** The text is the key, so the search finds any copy of it. Its hex is no needle. */
  strings({ name, secret, iv, data }) {
    const hex = secret.toString('hex');
    const text = hex.repeat(Math.ceil(data.length / secret.length));
    const isGcm = name.endsWith('gcm');
    const start = (create) => deep(() => create(name, hex, iv, { encoding: 'hex' }));
    const cipher = start(aesni.createCipheriv);
    if (isGcm) deep(() => cipher.setAAD(hex, { encoding: 'hex' }));
    const token = deep(() => cipher.update(text, 'hex', 'base64') + cipher.final('base64'));
    stop('encrypted');
    const decipher = start(aesni.createDecipheriv);
    if (isGcm) decipher.setAuthTag(cipher.getAuthTag()).setAAD(hex, { encoding: 'hex' });
    assert.equal(
      deep(() => decipher.update(token, 'base64', 'hex') + decipher.final('hex')),
      text,
    );
  },
  /** The key is the UTF-8 of the text, which V8 holds in another form. */
  tokens({ secret, data }) {
    const key = aesni.createKey('aes-256-gcm', Buffer.alloc(32));
    const text = secret.toString('utf8').repeat(Math.ceil(data.length / secret.length));
    const token = deep(() => key.sealText(text, { aad: text.slice(0, 16) }));
    stop('sealed');
    assert.equal(
      deep(() => key.openText(token, { aad: text.slice(0, 16) })),
      text,
    );
  },
  async 'the collection of a KeyObject'(order) {
    const finished = (() => {
      const secret = require('node:crypto').createSecretKey(order.secret);
      const ciphers = [0, 1, 2].map(() => startCipher({ ...order, secret }));
      for (const cipher of ciphers) deep(() => cipher.final());
      stop('alive');
      return ciphers;
    })();
    await collect();
    stop('collected');
    assert.equal(finished.length, 3);
  },
  async 'the collection of a CryptoKey'({ secret, iv, data }) {
    require('aesni/register-webcrypto');
    await (async () => {
      const key = await crypto.subtle.importKey('raw', secret, 'AES-GCM', false, ['encrypt']);
      await crypto.subtle.encrypt({ name: 'AES-GCM', iv }, key, data);
      stop('alive');
    })();
    await collect();
  },
  async 'the collection of a lone cipher'(order) {
    startCipher(order).update(order.data);
    stop('alive');
    await collect();
  },
  async 'the end of a worker'({ name, secret }) {
    const { Worker } = require('node:worker_threads');
    const shared = new Uint8Array(new SharedArrayBuffer(secret.length));
    shared.set(secret);
    const worker = new Worker(
      `const { parentPort, workerData: { name, shared } } = require('node:worker_threads');
      globalThis.key = require('aesni').createKey(name, shared);
      shared.fill(0);
      parentPort.on('message', () => {}).postMessage(0);`,
      { eval: true, workerData: { name, shared } },
    );
    await require('node:events').once(worker, 'message');
    stop('alive');
    await worker.terminate();
  },
  'cmac()'({ secret, data }) {
    deep(() => aesni.cmac(secret, data));
  },
  'a refused key'({ name, secret, iv }) {
    assert.throws(() => deep(() => aesni.createKey(name, secret)), {
      code: 'ERR_AESNI_INVALID_KEY',
    });
    assert.throws(() => deep(() => aesni.createCipheriv(name, secret, iv)), /duplicated keys/);
  },
  /** For the secrets that live only during a call. */
  'endless work'({ name, secret, iv, data }) {
    const key = name.endsWith('cmac') ? undefined : aesni.createKey(name, secret);
    fs.writeSync(1, 'working\n');
    for (const end = Date.now() + 20_000; Date.now() < end;) {
      if (key) key.encrypt(iv, data);
      else aesni.cmac(secret, data);
    }
  },
};

async function serve() {
  for (;;) {
    receive(ORDER_BYTES + 64);
    const { scenario, name, keyBytes, iv, length, authenticated, sectorSize } = JSON.parse(
      inbox.toString('utf8', 0, ORDER_BYTES),
    );
    const data = Buffer.alloc(length, 7);
    const secret = inbox.subarray(ORDER_BYTES, ORDER_BYTES + keyBytes);
    const aad = authenticated ? data.subarray(0, 2000) : undefined;
    await SCENARIOS[scenario]({ name, secret, iv: Buffer.from(iv, 'hex'), data, aad, sectorSize });
    stop('done');
  }
}

serve();
