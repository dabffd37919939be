'use strict';
// The flows of the modes that have no tag.
const { allocate, lengthOf } = require('../bytes.js');
const { takesLength, wrappedBytes } = require('../modes.js');
const { Flow } = require('./flow.js');
const errors = require('./node-errors.js');
const node = require('./running-node.js');

/** ECB, CBC and PCBC: whole blocks come out, and a decryption keeps back the one that may hold padding. */
class PaddedFlow extends Flow {
  /** @override @param {number} length */
  admit(length) {
    const total = this.pending + length;
    const rest = total % 16;
    return rest === 0 && total > 0 && this.setup.decrypt && this.session.padding ? total - 16 : total - rest;
  }
}

/** XTS and CBC-CTS: an update is a whole message. */
class UnitFlow extends Flow {
  /** @override @param {number} length */
  admit(length) {
    this.refuseSecondMessage();
    if (!takesLength(this.setup.algorithm.mode, this.setup.decrypt, length)) throw errors.cannotAddData();
    return length;
  }

  refuseSecondMessage() {
    if (this.started && (this.setup.algorithm.mode.recent || !node.takesSecondMessage())) throw errors.cannotAddData();
  }

  /** @override */
  beforeFinal() {
    if (!this.started && (this.setup.algorithm.mode.recent || !node.finishesWithoutMessage())) throw errors.unsupportedState();
  }
}

/** Key wrap: the same, but it adds or removes a header, and nothing wraps to nothing. */
class WrapFlow extends UnitFlow {
  /** @override @param {number} length */
  admit(length) {
    super.admit(length);
    return this.setup.decrypt ? length - 8 : wrappedBytes(length);
  }

  /** @override @param {Uint8Array} input */
  update(input) {
    if (lengthOf(input) > 0 || this.ended) return super.update(input);
    this.refuseSecondMessage();
    this.record(0, 0);
    return allocate(0);
  }
}

module.exports = { PaddedFlow, UnitFlow, WrapFlow };
