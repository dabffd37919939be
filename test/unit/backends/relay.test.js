'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { binaryInUse } = require('../../support/binary');
const { ROOT, evaluateInChild, spawnNode } = require('../../support/child');
const { refusingExternalBuffers } = require('../../support/external-buffers');
const { availableTiers } = require('../../support/tiers');

describe('a runtime that refuses external ArrayBuffers', () => {
  let folder, env;

  before(function () {
    if (process.platform !== 'linux' || availableTiers().length === 0) this.skip();
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-relay-'));
    env = refusingExternalBuffers(path.join(ROOT, binaryInUse()), folder);
  });
  after(() => folder && fs.rmSync(folder, { recursive: true }));

  it('gets the addon, without a warning', () => {
    const { stdout, stderr } = spawnNode(['--print', "require('aesni').info().reason"], { env });
    assert.equal(stderr, 'refused\n');
    assert.match(stdout, /^the best tier/);
  });

  it("gives Node's bytes, however they travel, and leaves no key or text behind", () => {
    const lengths = [0, 1, 64, 65, 256, 257, 5000, 65535, 65536, 65537, 300_000];
    async function compare(lengths) {
      const assert = require('node:assert/strict');
      const crypto = require('node:crypto');
      const aesni = require('aesni');
      const mailbox = Buffer.from(require('./lib/backends/native/tier').addon.mailbox);
      const [secret, iv] = [Buffer.alloc(32, 'key'), Buffer.alloc(12, 'iv')];
      const key = aesni.createKey('aes-256-gcm', secret);
      const done = [];
      for (const length of lengths) {
        const text = ''.padEnd(length, 'private');
        const [ours, nodes] = [aesni, crypto].map(({ createCipheriv }) => {
          const cipher = createCipheriv('aes-256-gcm', secret, iv);
          const hex = cipher.update(text, 'utf8', 'hex') + cipher.final('hex');
          return hex + cipher.getAuthTag().toString('hex');
        });
        assert.equal(ours, nodes);
        assert.equal(key.encrypt(iv, Buffer.from(text)).toString('hex'), nodes);
        assert.equal((await key.encryptAsync(iv, Buffer.from(text))).toString('hex'), nodes);
        assert.equal(key.openText(key.sealText(text)), text);
        assert.ok(!mailbox.includes('keykey') && !mailbox.includes('private'));
        done.push(length);
      }
      return done;
    }
    assert.deepEqual(evaluateInChild(compare, { args: [lengths], env }), lengths);
  });

  it('gets an error from every operation once the mailbox is detached and freed', () => {
    function callAll() {
      require('node:v8').setFlagsFromString('--expose-gc');
      const { addon } = require('./lib/backends/native/tier');
      const { mailbox, selectTier, canHoldStores: _, ...operations } = addon;
      structuredClone(mailbox, { transfer: [mailbox] });
      require('node:vm').runInNewContext('gc')();
      selectTier(0);
      return Object.values(operations).map((operation) => {
        try {
          return operation();
        } catch (error) {
          return error.message;
        }
      });
    }
    assert.deepEqual(
      new Set(evaluateInChild(callAll, { env })),
      new Set(["the addon's mailbox has been detached"]),
    );
  });
});
