'use strict';
// How a backend reports failure: in place of a count of bytes. src/modes/cipher.h has the same
// numbers.

module.exports = {
  BAD_ARGUMENT: -1,
  BAD_LENGTH: -2,
  BAD_PADDING: -3,
  AUTH_FAILED: -4,
  EQUAL_KEY_HALVES: -5,
  NO_ROOM: -6,
  OVERLAP: -7,
  NO_MEMORY: -8,
  ABORTED: -9,
};
