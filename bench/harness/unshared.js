'use strict';

let copies = 0;

/**
 * Compiles a private copy of a function. V8 keeps type feedback per function, so a call site that
 * every contender passes through turns megamorphic and slows them all, which no real program would
 * see.
 * @template {Function} F
 * @param {F} original may use its parameters and globals, but nothing from an enclosing scope
 * @returns {F}
 */
function unshared(original) {
  // The number defeats V8's compilation cache, which would hand back the same feedback for the same
  // text.
  return new Function(`'use strict'; return ${original}; // copy ${copies++}`)();
}

module.exports = { unshared };
