'use strict';
// Sees that an abandoned cipher's slot is wiped and reused (see src/binding/slots.h).
//
// Most ciphers are finished within microseconds and should not pay for a weak reference. So one
// that is still open when it leaves the mailbox waits in a small nursery, and the addon starts to
// watch it only when it is pushed out of that, or after a garbage collection.
const { addon, address, claim, result } = require('./mailbox.js');

/** @typedef {{ readonly handle: number, place: number }} Owner */

const NURSERY_SIZE = 32;
const NOT_IN_NURSERY = -1;
/** @type {(Owner | undefined)[]} */
const nursery = Array(NURSERY_SIZE).fill(undefined);
let nextPlace = 0;

/** Holds the latest ballast, so that the compiler cannot drop its allocation. */
const ballast = [[0]];
const BALLAST_ELEMENTS = 256;

let awaitingCollection = false;
const collections = new FinalizationRegistry(() => {
  awaitingCollection = false;
  emptyNursery();
  addon.collect();
  if (result() > 0) awaitCollection();
});

function awaitCollection() {
  if (awaitingCollection) return;
  collections.register({}, undefined);
  awaitingCollection = true;
}

/** Comes before the addon is given an owner to watch. */
function expectOwner() {
  awaitCollection();
  // A slot is far larger than its owner. Garbage of its size makes the cheap young collections keep
  // pace.
  ballast[0] = new Array(BALLAST_ELEMENTS);
}

/**
 * From now on the slot is released once its owner is collected.
 * @param {Owner} owner
 */
function watch(owner) {
  expectOwner();
  address(owner.handle, 0);
  addon.watch(owner);
  owner.place = NOT_IN_NURSERY;
}

function emptyNursery() {
  claim();
  for (const owner of nursery) if (owner) watch(owner);
  nursery.fill(undefined);
}

/** @param {Owner} owner */
function adopt(owner) {
  if (owner.place !== NOT_IN_NURSERY) return;
  const eldest = nursery[nextPlace];
  if (eldest !== undefined) watch(eldest);
  nursery[nextPlace] = owner;
  owner.place = nextPlace;
  nextPlace = (nextPlace + 1) % NURSERY_SIZE;
}

/**
 * The owner has released its slot.
 * @param {Owner} owner
 */
function disown(owner) {
  if (owner.place !== NOT_IN_NURSERY) nursery[owner.place] = undefined;
  owner.place = NOT_IN_NURSERY;
}

module.exports = { NOT_IN_NURSERY, adopt, awaitCollection, disown, expectOwner };
