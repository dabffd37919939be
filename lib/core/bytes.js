'use strict';
// Reading callers' binary values through V8's own getters, which a subclass or a faked
// `length` cannot fool.
const { Buffer } = require('node:buffer');
const { isAnyArrayBuffer } = require('node:util').types;

const EMPTY = new Uint8Array(0);
const TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);

/**
 * @param {object} prototype
 * @param {PropertyKey} name
 * @returns {(target: unknown) => any}
 */
const getter = (prototype, name) =>
  Function.prototype.call.bind(
    /** @type {Function} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get),
  );

const kindOf = getter(TYPED_ARRAY, Symbol.toStringTag);
/** @type {(bytes: Uint8Array) => number} */
const trueLength = getter(TYPED_ARRAY, 'length');

/** @param {Uint8Array} bytes */
function lengthOf(bytes) {
  // Reading an element runs no getter, and shows V8 the array's shape, so that it can inline the
  // next line.
  void bytes[0];
  return trueLength(bytes);
}

/**
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
const isBytes = (value) => kindOf(value) === 'Uint8Array';

const [TYPED_ARRAY_PARTS, DATA_VIEW_PARTS] = [TYPED_ARRAY, DataView.prototype].map((prototype) =>
  ['buffer', 'byteOffset', 'byteLength'].map((name) => getter(prototype, name)),
);
/** @type {(bytes: Uint8Array) => ArrayBufferLike} */
const bufferOf = TYPED_ARRAY_PARTS[0];
/** @type {(bytes: Uint8Array) => number} */
const offsetOf = TYPED_ARRAY_PARTS[1];

/**
 * A detached buffer, or a view out of its shrunken one, is empty. A stack overflow must not pass
 * for that.
 * @param {any} error
 */
function emptyIfGone(error) {
  if (error.name !== 'TypeError') throw error;
  return EMPTY;
}

/** @param {unknown} value */
function viewOtherBytes(value) {
  if (!ArrayBuffer.isView(value)) return undefined;
  const [buffer, offset, length] = kindOf(value) ? TYPED_ARRAY_PARTS : DATA_VIEW_PARTS;
  try {
    return new Uint8Array(buffer(value), offset(value), length(value));
  } catch (error) {
    return emptyIfGone(error);
  }
}

/**
 * The bytes of a Buffer, typed array or DataView, without a copy.
 * @param {unknown} value
 * @returns {Uint8Array | undefined}
 */
const viewBytes = (value) => (isBytes(value) ? value : viewOtherBytes(value));

/** @param {unknown} value */
function wholeBuffer(value) {
  if (!isAnyArrayBuffer(value)) return undefined;
  try {
    return new Uint8Array(value);
  } catch (error) {
    return emptyIfGone(error);
  }
}

/**
 * As viewBytes, and of an ArrayBuffer too.
 * @param {unknown} value
 */
const binaryBytes = (value) => viewBytes(value) ?? wholeBuffer(value);

/** Node's undocumented subclass of Uint8Array, the quickest way to a Buffer. Bun has none. */
const species = Reflect.get(Buffer, Symbol.species);
/**
 * Buffer.from would ask the ArrayBuffer for its `byteLength`, which a caller can fake, and would
 * copy short bytes into Node's shared pool.
 * @type {new (source: ArrayBufferLike | Uint8Array | number, offset?: number, length?: number) =>
 *   Buffer}
 */
const BufferView =
  species !== Buffer && species?.prototype === Buffer.prototype
    ? species
    : function (/** @type {unknown[]} */ ...args) {
        return Reflect.construct(Uint8Array, args, Buffer);
      };
const { allocUnsafeSlow } = Buffer;
/**
 * V8 keeps a Buffer of this size or less on its heap. Showing it to native code would move it, at
 * great cost.
 */
const MAX_HEAP_BUFFER = 64;

/**
 * A Buffer that owns its ArrayBuffer. It is not zeroed: whoever asks must fill it or drop it.
 * @param {number} size
 */
function allocate(size) {
  // V8 copies an empty array in an eighth of the time that it takes to make one.
  if (size === 0) return new BufferView(EMPTY);
  return size <= MAX_HEAP_BUFFER ? new BufferView(size) : allocUnsafeSlow(size);
}

/**
 * A Buffer on the same memory.
 * @param {Uint8Array} bytes
 * @param {number} start
 * @param {number} length
 */
const slice = (bytes, start, length) =>
  new BufferView(bufferOf(bytes), offsetOf(bytes) + start, length);

/** @type {(bytes: Uint8Array, value: number) => void} */
const fill = Function.prototype.call.bind(TYPED_ARRAY.fill);

/** @type {(bytes: Buffer, encoding: string, start: number, end: number) => string} */
const toText = Function.prototype.call.bind(Buffer.prototype.toString);

/** @param {Uint8Array} bytes */
function wipe(bytes) {
  const length = lengthOf(bytes);
  if (length > 16) fill(bytes, 0);
  else for (let i = 0; i < length; i++) bytes[i] = 0;
}

/** @param {Uint8Array} bytes */
function copyOf(bytes) {
  const copy = allocate(lengthOf(bytes));
  if (copy.length > 0) copy.set(bytes);
  return copy;
}

/**
 * Output may start where its input does; otherwise they must be apart.
 * @param {Uint8Array} input
 * @param {Uint8Array} output
 */
function overlapsBadly(input, output) {
  if (bufferOf(input) !== bufferOf(output) || lengthOf(input) === 0 || lengthOf(output) === 0)
    return false;
  const shift = offsetOf(output) - offsetOf(input);
  return shift !== 0 && shift < lengthOf(input) && -shift < lengthOf(output);
}

/**
 * Gives the first `length` bytes a Buffer of their own, and wipes the original.
 * @param {Buffer} buffer
 * @param {number} length
 */
function shrink(buffer, length) {
  if (length === buffer.length) return buffer;
  const exact = allocate(length);
  buffer.copy(exact, 0, 0, length);
  wipe(buffer);
  return exact;
}

module.exports = {
  BufferView,
  EMPTY,
  MAX_HEAP_BUFFER,
  allocate,
  binaryBytes,
  bufferOf,
  copyOf,
  isBytes,
  lengthOf,
  offsetOf,
  overlapsBadly,
  shrink,
  slice,
  toText,
  viewBytes,
  wipe,
};
