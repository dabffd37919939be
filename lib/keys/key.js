'use strict';
// createKey, and the key that it returns.
const { lengthOf } = require('../core/bytes.js');
const { currentBackend } = require('../backends/index.js');
const { requireProvided } = require('../backends/sessions.js');
const {
  abortError,
  codedError,
  errorForStatus,
  invalidArgument,
  unsupported,
} = require('../core/errors.js');
const { CTS_MODES, findAlgorithm } = require('../core/modes.js');
const { readKnownOptions, readSignal, withSecret } = require('../core/options.js');
const { status } = require('../core/interface.js');
const { Boxes } = require('./boxes.js');
const {
  checkMessage,
  discard,
  resultOf,
  runNow,
  runWithoutBlocking,
  toRequest,
} = require('./request.js');

/** @import { BackendKey, KeySetup } from '../backends/types.js' */

const MESSAGE_OPTIONS = ['aad', 'output', 'position', 'sectorSize'];
const JOB_OPTIONS = [...MESSAGE_OPTIONS, 'signal'];
const KEY_OPTIONS = ['authTagLength', 'padding', 'ctsMode'];

/** Only this module may make a key. */
const PASS = Symbol('createKey');

/** @type {(key: unknown, name?: string) => BackendKey} */
let backendKeyOf;

/**
 * @param {BackendKey} key
 * @param {boolean} decrypt
 * @param {unknown} iv
 * @param {unknown} data
 * @param {unknown} options
 */
const run = (key, decrypt, iv, data, options) =>
  checkMessage(key, decrypt, iv, data, readKnownOptions(options, MESSAGE_OPTIONS), runNow);

/**
 * @param {unknown} holder
 * @param {boolean} decrypt
 * @param {unknown} iv
 * @param {unknown} data
 * @param {unknown} options
 */
async function runAsync(holder, decrypt, iv, data, options) {
  const key = backendKeyOf(holder);
  const given = readKnownOptions(options, JOB_OPTIONS);
  const signal = readSignal(given.signal);
  if (signal?.aborted) throw abortError(signal);
  const request = checkMessage(key, decrypt, iv, data, given, toRequest);
  try {
    const outcome = await runWithoutBlocking(request, signal);
    if (outcome === status.ABORTED) throw abortError(signal);
    return resultOf(outcome, request.callersOutput);
  } finally {
    discard(request);
  }
}

class AesKey {
  #key;
  /** @type {InstanceType<typeof Boxes> | undefined} */
  #boxes;

  static {
    backendKeyOf = (key, name = 'key') => {
      try {
        return /** @type {AesKey} */ (key).#key;
      } catch {
        throw invalidArgument(name, 'made by createKey');
      }
    };
  }

  /**
   * @param {symbol} pass
   * @param {BackendKey} key
   */
  constructor(pass, key) {
    if (pass !== PASS) throw unsupported('keys are made by createKey');
    this.#key = key;
  }

  /**
   * @param {unknown} iv
   * @param {unknown} data
   * @param {unknown} [options]
   */
  encrypt(iv, data, options) {
    return run(backendKeyOf(this), false, iv, data, options);
  }

  /**
   * @param {unknown} iv
   * @param {unknown} data
   * @param {unknown} [options]
   */
  decrypt(iv, data, options) {
    return run(backendKeyOf(this), true, iv, data, options);
  }

  /**
   * @param {unknown} iv
   * @param {unknown} data
   * @param {unknown} [options]
   */
  encryptAsync(iv, data, options) {
    return runAsync(this, false, iv, data, options);
  }

  /**
   * @param {unknown} iv
   * @param {unknown} data
   * @param {unknown} [options]
   */
  decryptAsync(iv, data, options) {
    return runAsync(this, true, iv, data, options);
  }

  /**
   * @param {AesKey} holder
   * @param {string} method
   */
  static #boxesOf(holder, method) {
    const key = backendKeyOf(holder);
    if (key.setup.tagBytes > 0) return (holder.#boxes ??= new Boxes([{ key, id: undefined }]));
    throw unsupported(
      `${method} needs an authenticated mode, which ${key.setup.algorithm.name} is not`,
    );
  }

  /**
   * @param {unknown} data
   * @param {unknown} [options]
   */
  seal(data, options) {
    return AesKey.#boxesOf(this, 'seal').seal(data, options);
  }

  /**
   * @param {unknown} box
   * @param {unknown} [options]
   */
  open(box, options) {
    return AesKey.#boxesOf(this, 'open').open(box, options);
  }

  /**
   * @param {unknown} text
   * @param {unknown} [options]
   */
  sealText(text, options) {
    return AesKey.#boxesOf(this, 'sealText').sealText(text, options);
  }

  /**
   * @param {unknown} token
   * @param {unknown} [options]
   */
  openText(token, options) {
    return AesKey.#boxesOf(this, 'openText').openText(token, options);
  }

  destroy() {
    backendKeyOf(this).destroy();
  }

  [Symbol.dispose ?? Symbol.for('nodejs.dispose')]() {
    this.destroy();
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    const { setup, destroyed } = backendKeyOf(this);
    return `AesKey <${setup.algorithm.name}${destroyed ? ', destroyed' : ''}>`;
  }
}

/**
 * @param {unknown} name
 * @param {unknown} options
 * @returns {KeySetup}
 */
function readSetup(name, options) {
  const algorithm = findAlgorithm(name);
  if (!algorithm)
    throw codedError(
      TypeError,
      'ERR_AESNI_UNKNOWN_CIPHER',
      'name must be that of an AES cipher, such as aes-256-gcm',
    );
  const { mode } = algorithm;
  const given = readKnownOptions(options, KEY_OPTIONS);
  /** @type {(option: string, applies: boolean) => unknown} */
  const read = (option, applies) => {
    const value = given[option];
    if (applies || value === undefined || value === null) return value;
    throw invalidArgument(option, `left out: it has no effect in ${algorithm.name}`);
  };
  const padding = read('padding', mode.family === 'padded') ?? true;
  const ctsMode = read('ctsMode', mode.name === 'cbc-cts') ?? CTS_MODES[0];
  const wantedTag = read('authTagLength', mode.tagBytes.length > 0) ?? 16;
  if (typeof padding !== 'boolean') throw invalidArgument('padding', 'true or false');
  const stealing = CTS_MODES.findIndex((each) => each === ctsMode);
  if (stealing < 0) throw invalidArgument('ctsMode', `one of ${CTS_MODES.join(', ')}`);
  const tagBytes =
    mode.tagBytes.length === 0 ? 0 : mode.tagBytes.find((each) => each === wantedTag);
  if (tagBytes === undefined)
    throw invalidArgument(
      'authTagLength',
      `one of ${mode.tagBytes.join(', ')} for ${algorithm.name}`,
    );
  return { algorithm, tagBytes, padding, stealing };
}

/**
 * @param {unknown} name
 * @param {unknown} secret
 * @param {unknown} [options]
 */
function createKey(name, secret, options) {
  const setup = readSetup(name, options);
  const { keyBytes, name: fullName } = setup.algorithm;
  const key = withSecret(secret, (bytes) => {
    const backend = currentBackend();
    if (lengthOf(bytes) === keyBytes) {
      requireProvided(backend, setup.algorithm);
      return backend.openKey(setup, bytes);
    }
    throw codedError(
      RangeError,
      'ERR_AESNI_INVALID_KEY',
      `secret must be ${keyBytes} bytes long for ${fullName}`,
    );
  });
  if (typeof key === 'number') throw errorForStatus(key);
  return new AesKey(PASS, key);
}

module.exports = { backendKeyOf, createKey };
