'use strict';

// Paints this process's stack through Linux's /proc, makes a call, and looks at the deepest bytes
// that changed. Prints, for each call, how deep they lie and whether they are the scrubber's zeros.

const fs = require('node:fs');
const aesni = require('aesni');
const { fitLength } = require('../../../support/keys');
const { KIB, MODES, cipherOf } = require('../../../support/modes');

const PAINT = Buffer.alloc(192 * KIB, 0xa5);
const ZEROS = Buffer.alloc(128);
const seen = Buffer.alloc(PAINT.length);
const memory = fs.openSync('/proc/self/mem', 'r+');
const stackEnd = parseInt(
  /-(\w+) .*\[stack\]/.exec(fs.readFileSync('/proc/self/maps', 'utf8'))[1],
  16,
);
const painted = stackEnd - 448 * KIB;

const padding = (bytes) => Array(bytes / 8).fill(0);
const TO_PAINT = padding(256 * KIB);
// Makes the system map all that will be painted.
Reflect.apply(() => {}, undefined, padding(512 * KIB));

function measureOnce(call) {
  fs.writeSync(memory, PAINT, 0, PAINT.length, painted);
  Reflect.apply(call, undefined, TO_PAINT);
  fs.readSync(memory, seen, 0, seen.length, painted);
  let at = 0;
  while (PAINT.compare(seen, at, at + KIB, 0, KIB) === 0) at += KIB;
  while (seen[at] === PAINT[0]) at++;
  return {
    depth: PAINT.length - at,
    isScrubbed: ZEROS.equals(seen.subarray(at, at + ZEROS.length)),
  };
}

/** V8 goes deeper now and then, to compile or to collect, so the shallowest run counts. */
function measure(call) {
  for (let turn = 0; turn < 12; turn++) call();
  return [0, 1, 2, 3].map(() => measureOnce(call)).sort((a, b) => a.depth - b.depth)[0];
}

const results = {};

function measureBothWays(what, key, iv, data, options) {
  const sealed = key.encrypt(iv, data, options);
  const into = { ...options, output: Buffer.alloc(sealed.length) };
  results[`${what}, encrypting`] = measure(() => key.encrypt(iv, data, into));
  results[`${what}, decrypting`] = measure(() => key.decrypt(iv, sealed, into));
}

for (const { mode } of MODES) {
  const cipher = cipherOf(mode);
  const key = aesni.createKey(cipher.name, Buffer.alloc(cipher.keyBytes, 'one key, or two'));
  const iv = Buffer.alloc(cipher.ivBytes, 1);
  const aad = cipher.authenticated ? Buffer.alloc(300) : undefined;
  for (const length of /cfb[18]|wrap/.test(mode) ? [53] : [53, 2053, 40 * KIB + 5]) {
    const data = Buffer.alloc(fitLength(cipher, length));
    measureBothWays(`${mode}, ${length} bytes`, key, iv, data, { aad });
    if (mode === 'gcm')
      measureBothWays(`gcm, ${length} bytes, long IV`, key, Buffer.alloc(125), data, { aad });
    if (mode === 'xts')
      measureBothWays(`sectors, ${length} bytes`, key, iv, Buffer.concat([data, data]), {
        sectorSize: length,
      });
    const items = [0, 1, 2, 3].map(() => ({
      key,
      iv,
      data,
      aad,
      output: Buffer.alloc(length + 48),
    }));
    results[`batch of ${mode}, ${length} bytes`] = measure(() => aesni.encryptMany(items));
  }
}
console.log(JSON.stringify(results));
