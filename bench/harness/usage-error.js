'use strict';

/** A mistake on the command line, reported without a stack trace. */
class UsageError extends Error {}

module.exports = { UsageError };
