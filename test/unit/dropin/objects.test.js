'use strict';

const assert = require('node:assert/strict');
const { Transform } = require('node:stream');
const { inherits, inspect } = require('node:util');
const aesni = require('aesni');
const { finish, sampleMessage } = require('../../support/messages');
const { cipherOf } = require('../../support/modes');
const { referenceEncrypt } = require('../../support/reference');

const CTR = sampleMessage(cipherOf('ctr'));
const ARGS = [CTR.cipher.name, CTR.key, CTR.iv];

const CLASSES = [
  { name: 'Cipheriv', factory: 'createCipheriv', has: 'getAuthTag', lacks: 'setAuthTag' },
  { name: 'Decipheriv', factory: 'createDecipheriv', has: 'setAuthTag', lacks: 'getAuthTag' },
];

for (const { name, factory, has, lacks } of CLASSES) {
  describe(name, () => {
    const { [name]: Class, [factory]: create } = aesni;

    // CTR is the same in both directions.
    function assertWorks(instance, Expected = Class) {
      assert.ok(instance instanceof Expected);
      assert.ok(instance instanceof Transform);
      assert.deepEqual(finish(instance, CTR.plaintext), referenceEncrypt(CTR).ciphertext);
    }

    it('is made by its factory or its constructor, with or without new', () => {
      for (const instance of [
        create(...ARGS),
        new create(...ARGS),
        Class(...ARGS),
        new Class(...ARGS),
      ]) {
        assertWorks(instance);
        assert.equal(instance.constructor.name, name);
      }
    });

    it('can be extended by a class', () => {
      class Counting extends Class {
        bytesSeen = 0;

        update(data) {
          this.bytesSeen += data.length;
          return super.update(data);
        }
      }
      const instance = new Counting(...ARGS);
      assertWorks(instance, Counting);
      assert.equal(instance.bytesSeen, CTR.plaintext.length);
    });

    it('can be extended by a function', () => {
      function Derived(...args) {
        Class.apply(this, args);
      }
      inherits(Derived, Class);
      assertWorks(new Derived(...ARGS), Derived);
    });

    it(`has ${has}() and not ${lacks}()`, () => {
      assert.equal(typeof create(...ARGS)[has], 'function');
      assert.equal(lacks in create(...ARGS), false);
    });

    it('returns itself from setters', () => {
      const instance = create('aes-256-gcm', CTR.key, CTR.iv);
      assert.equal(instance.setAutoPadding(false), instance);
      assert.equal(instance.setAAD('header'), instance);
      if (has === 'setAuthTag') assert.equal(instance.setAuthTag(Buffer.alloc(16)), instance);
    });

    it('has the own keys that it has in node:crypto', () => {
      assert.deepEqual(Object.keys(create(...ARGS)).sort(), ['_decoder', '_options']);
    });

    it('does not show its key when logged', () => {
      const instance = create('aes-256-gcm', Buffer.alloc(32, 0xab), CTR.iv);
      const shown = inspect(instance, {
        depth: 8,
        maxArrayLength: 4096,
        breakLength: Infinity,
        compact: true,
      });
      assert.doesNotMatch(shown, /(ab ?){8}|(171,\s*){8}|(2880154539|-1414812757),/);
    });
  });
}
