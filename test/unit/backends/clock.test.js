'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { isSlowedBy512Bits } = require('../../../lib/backends/native/clock');
const { loadAddon } = require('../../../lib/backends/native/load');
const { evaluateInChild } = require('../../support/child');

const INTEL = 'GenuineIntel';
const MODELS = [0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0x9d];
const ICE_LAKE_SERVER = 0x606a6;
const SAPPHIRE_RAPIDS = 0x806f8;
const WHY = 'not vaes512: on Ice Lake and Tiger Lake it lowers the clock for the whole program';

const signatureOf = (family, model, stepping = 0) =>
  ((model >> 4) << 16) |
  (Math.min(family, 15) << 8) |
  (Math.max(family - 15, 0) << 20) |
  ((model & 15) << 4) |
  stepping;

describe('the processors that 512-bit code slows', () => {
  const slowed = (vendor, family, stepping) =>
    [...Array(256).keys()].filter((model) =>
      isSlowedBy512Bits(vendor, signatureOf(family, model, stepping)),
    );

  it("are seven models of Intel's family 6, in any stepping", () => {
    for (let stepping = 0; stepping < 16; stepping++)
      assert.deepEqual(slowed(INTEL, 6, stepping), MODELS);
  });

  it('are of no other family or vendor', () => {
    for (const family of [5, 7, 15, 19, 21]) assert.deepEqual(slowed(INTEL, family), []);
    for (const vendor of ['AuthenticAMD', 'CentaurHauls', ''])
      assert.deepEqual(slowed(vendor, 6), []);
  });
});

describe('the default tier', () => {
  before(function () {
    if (!loadAddon().addon) this.skip();
  });

  /** Loads the package over an addon that claims this processor, and every tier but `broken`. */
  function load(cpuVendor, cpuSignature, broken) {
    const { dlopen } = process;
    let selected;
    process.dlopen = (holder, file) => {
      dlopen(holder, file);
      const selectTier = (tier) => (broken.includes(tier) ? 'broken' : void (selected = tier));
      holder.exports = { ...holder.exports, cpuVendor, cpuSignature, selectTier };
    };
    const { backend, reason } = require('aesni').info();
    return { backend, reason, selected };
  }
  const choiceOn = (signature, { backend, broken = [] } = {}) =>
    evaluateInChild(load, { args: [INTEL, signature, broken], env: { AESNI_BACKEND: backend } });
  const NARROW = { backend: 'vaes256', reason: `the best tier available; ${WHY}`, selected: 2 };

  for (const model of MODELS) {
    it(`is vaes256 on model 0x${model.toString(16)}, unless vaes512 is forced`, () => {
      assert.deepEqual(choiceOn(signatureOf(6, model)), NARROW);
      assert.deepEqual(choiceOn(signatureOf(6, model), { backend: 'vaes512' }), {
        backend: 'vaes512',
        reason: 'AESNI_BACKEND=vaes512',
        selected: 3,
      });
    });
  }

  it('is the same with AESNI_BACKEND=native', () => {
    assert.deepEqual(choiceOn(ICE_LAKE_SERVER, { backend: 'native' }), NARROW);
  });

  it('is vaes512 on a later Intel processor', () => {
    assert.deepEqual(choiceOn(SAPPHIRE_RAPIDS), {
      backend: 'vaes512',
      reason: 'the best tier available',
      selected: 3,
    });
  });

  it('falls to a narrower tier, then to node:crypto', () => {
    assert.equal(choiceOn(ICE_LAKE_SERVER, { broken: [2] }).backend, 'avx');
    assert.deepEqual(choiceOn(ICE_LAKE_SERVER, { broken: [0, 1, 2] }), {
      backend: 'node',
      reason: 'broken',
    });
  });

  it('rests on the vendor and signature in /proc/cpuinfo', function () {
    if (process.platform !== 'linux') this.skip();
    const text = fs.readFileSync('/proc/cpuinfo', 'utf8');
    const field = (name) => new RegExp(`^${name}\\s*: (.*)$`, 'm').exec(text)[1];
    const { cpuVendor, cpuSignature } = loadAddon().addon;
    assert.equal(cpuVendor, field('vendor_id'));
    assert.equal(
      cpuSignature,
      signatureOf(...['cpu family', 'model', 'stepping'].map((name) => Number(field(name)))),
    );
  });
});
