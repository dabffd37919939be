'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { createKey, createKeyring } = require('aesni');
const { pythonWheel } = require('../../../scripts/downloads');
const { succeeded, useWorkspace } = require('../../support/command');
const { createRandom } = require('../../support/random');

const TEXTS = ['', 'a', 'clé 🔑', 'x'.repeat(200), 'é'.repeat(20_000)];
const KEYS = [
  [0x01020304, 32],
  [0, 16],
  [2 ** 32 - 1, 32],
  [undefined, 32],
].map(([id, bytes]) => {
  const secret = createRandom(`tink key ${id}`).bytes(bytes);
  return { id, secret: secret.toString('hex'), key: createKey(`aes-${8 * bytes}-gcm`, secret) };
});

describe("Tink's AEAD", () => {
  const { run } = useWorkspace();
  let env;
  before(() => {
    env = { ...process.env, PYTHONPATH: pythonWheel('tink', '1.16.0') };
  });

  for (const [primary, { id, key }] of KEYS.entries()) {
    it(`exchanges boxes and tokens with ${id === undefined ? 'no prefix' : `the id ${id}`}`, () => {
      const ring = createKeyring(KEYS.map(({ id, key }) => ({ id, key })));
      const sealer = id === undefined ? key : createKeyring([{ id, key }]);
      const tasks = TEXTS.flatMap((text) =>
        ['', 'contexte privé'].map((aad) => ({
          primary,
          text,
          aad,
          boxes: [
            sealer.seal(text, { aad }).toString('hex'),
            sealer.sealText(text, { aad, encoding: 'hex' }),
          ],
        })),
      );
      const input = JSON.stringify({ keys: KEYS.map(({ id, secret }) => ({ id, secret })), tasks });
      const peer = path.join(__dirname, 'tink_keyring_peer.py');
      const answers = JSON.parse(succeeded(run('python3', [peer], { env, input })));

      for (const [i, { text, aad }] of tasks.entries()) {
        const plaintext = Buffer.from(text);
        assert.deepEqual(answers[i].opened, [plaintext.toString('hex'), plaintext.toString('hex')]);
        const box = Buffer.from(answers[i].sealed, 'hex');
        assert.equal(ring.idOf(box), id);
        for (const opener of [ring, sealer]) {
          assert.deepEqual(opener.open(box, { aad }), plaintext);
          assert.equal(opener.openText(box.toString('base64url'), { aad }), text);
        }
      }
    });
  }
});
