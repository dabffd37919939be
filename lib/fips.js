'use strict';
// Whether Node is in FIPS mode, in which all work belongs to its validated module. Asking costs a quarter of a short
// message, so the answer is kept until a timer fires.
const crypto = require('node:crypto');
const { setTimeout } = require('node:timers');

let known = false;
let enabled = false;

function forgetFips() {
  known = false;
}

function ask() {
  enabled = Boolean(crypto.getFips?.());
  known = true;
  try {
    setTimeout(forgetFips, 1).unref();
  } catch (error) {
    known = false;
    throw error;
  }
  return enabled;
}

const inFipsMode = () => (known ? enabled : ask());

module.exports = { forgetFips, inFipsMode };
