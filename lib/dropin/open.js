'use strict';
// Checks the arguments of createCipheriv in node:crypto's order, and starts a flow.
const { requireProvided } = require('../backends/sessions.js');
const { EMPTY, binaryBytes, isBytes, lengthOf } = require('../core/bytes.js');
const { errorForStatus, invalidArgument } = require('../core/errors.js');
const { exportSecret } = require('../core/key-objects.js');
const { CTS_MODES, MODES } = require('../core/modes.js');
const { createNodeCipher } = require('../core/node-crypto.js');
const { readPosition } = require('../core/options.js');
const { status } = require('../core/interface.js');
const { ABSENT, INVALID, decodeArgument, isOptionalString, readUint32 } = require('./arguments.js');
const { CcmFlow, GcmFlow, OcbFlow, SivFlow } = require('./authenticated-flows.js');
const { Flow } = require('./flow.js');
const errors = require('./node-errors.js');
const { PaddedFlow, StealingFlow, WrapFlow } = require('./plain-flows.js');
const node = require('./running-node.js');

/** @import { Algorithm, Mode } from '../core/modes.js' */
/** @import { Sessions, Session, Setup } from '../backends/types.js' */
/** @typedef {(setup: Setup, session: Session) => InstanceType<typeof Flow>} MakeFlow */

/**
 * Functions, not the classes themselves, so that V8 can inline each constructor.
 * @type {Record<Mode['family'], MakeFlow>}
 */
const FLOW_BY_FAMILY = {
  stream: (setup, session) => new Flow(setup, session),
  padded: (setup, session) => new PaddedFlow(setup, session),
  stealing: (setup, session) => new StealingFlow(setup, session),
  wrap: (setup, session) => new WrapFlow(setup, session),
  gcm: (setup, session) => new GcmFlow(setup, session),
  ocb: (setup, session) => new OcbFlow(setup, session),
  ccm: (setup, session) => new CcmFlow(setup, session),
  siv: (setup, session) => new SivFlow(setup, session),
};
const FLOW_BY_MODE = MODES.map(({ family }) => FLOW_BY_FAMILY[family]);
const NO_OPTIONS = Object.freeze({});
/** node:crypto's native code reads this value of authTagLength as its mark for none. */
const NO_TAG_LENGTH = 2 ** 32 - 1;

/**
 * @param {string} name
 * @param {Mode} mode
 * @param {unknown} ctsMode
 * @param {unknown} xtsStandard
 */
function readStealing(name, mode, ctsMode, xtsStandard) {
  const steals = mode.name === 'cbc-cts';
  if (!steals && node.ignoresModeOptions()) return 0;
  if (xtsStandard !== undefined) throw errors.unsupportedOption(name, 'xtsStandard');
  if (!steals) throw errors.unsupportedOption(name, 'ctsMode');
  const index = CTS_MODES.findIndex((each) => each === ctsMode);
  if (index >= 0) return index;
  const error = invalidArgument('options.ctsMode', `one of ${CTS_MODES.join(', ')}`);
  throw Object.assign(error, {
    code: typeof ctsMode === 'string' ? 'ERR_INVALID_ARG_VALUE' : 'ERR_INVALID_ARG_TYPE',
  });
}

/**
 * @param {string} name
 * @param {Mode} mode
 * @param {number} requested
 */
function readTagBytes(name, { family, tagBytes }, requested) {
  if (tagBytes.length === 0) return 0;
  if (requested === ABSENT) {
    if (family === 'ccm' || family === 'ocb') throw errors.tagLengthRequired(name);
    return 16;
  }
  if (tagBytes.includes(requested) || (family === 'ocb' && requested === 0)) return requested;
  throw errors.invalidTagLength(requested);
}

/**
 * @param {Sessions} backend
 * @param {Algorithm} algorithm
 * @param {boolean} decrypt
 * @param {string} name
 * @param {Uint8Array | object | undefined} secret
 * @param {Uint8Array | undefined} iv
 * @param {Record<string, unknown>} options
 * @returns {InstanceType<typeof Flow> | undefined} nothing if an argument has the wrong type
 */
function start(backend, algorithm, decrypt, name, secret, iv, options) {
  const { mode } = algorithm;
  const authTagLength = readUint32(options.authTagLength);
  if (secret === undefined || iv === undefined || authTagLength === INVALID) return undefined;
  const ctsMode = options.ctsMode ?? undefined;
  const xtsStandard = options.xtsStandard ?? undefined;
  const position = readPosition(mode, options.position);

  // Callers' getters have all run, so lengths can no longer change.
  const stealing =
    ctsMode === undefined && xtsStandard === undefined
      ? 0
      : readStealing(name, mode, ctsMode, xtsStandard);
  const ivBytes = lengthOf(iv);
  if (ivBytes < mode.minIv || ivBytes > mode.maxIv) throw errors.invalidIv();
  const explicitTag = authTagLength !== ABSENT && authTagLength !== NO_TAG_LENGTH;
  const tagBytes = readTagBytes(name, mode, explicitTag ? authTagLength : ABSENT);
  if (isBytes(secret) && lengthOf(secret) !== algorithm.keyBytes) throw errors.invalidKeyLength();

  /** @type {Setup} */
  const setup = { algorithm, decrypt, ivBytes, tagBytes, explicitTag, stealing, position };
  requireProvided(backend, algorithm);
  const session = backend.openSession(setup, secret, iv);
  if (typeof session === 'number')
    throw session === status.EQUAL_KEY_HALVES ? errors.duplicatedKeys() : errorForStatus(session);
  return FLOW_BY_MODE[mode.id](setup, session);
}

/**
 * @param {Sessions} backend
 * @param {Algorithm} algorithm
 * @param {boolean} decrypt
 * @param {string} name
 * @param {unknown} key
 * @param {unknown} iv
 * @param {any} options
 * @returns {InstanceType<typeof Flow>}
 */
function openFlow(backend, algorithm, decrypt, name, key, iv, options) {
  const given = options ?? NO_OPTIONS;
  const { encoding } = given;
  const { scratch } = backend;
  let copiedSecret;
  let copiedIv;
  let flow;
  try {
    if (isOptionalString(encoding)) {
      if (!isBytes(key)) node.warnIfCryptoKey(key);
      const secret = isBytes(key)
        ? key
        : (backend.keptKey(key, algorithm) ??
          binaryBytes(key) ??
          (copiedSecret =
            typeof key === 'string' ? decodeArgument(scratch, key, encoding) : exportSecret(key)));
      if (typeof iv === 'string') copiedIv = decodeArgument(scratch, iv);
      const ivBytes = iv === null ? EMPTY : (copiedIv ?? binaryBytes(iv));
      flow = start(backend, algorithm, decrypt, name, secret, ivBytes, given);
    }
  } catch (error) {
    // The versions that know these options check their values before anything else.
    if (given.ctsMode !== undefined || given.xtsStandard !== undefined)
      rethrowIfNodeDisagrees(decrypt, name, key, iv, options);
    throw error;
  } finally {
    if (copiedSecret !== undefined) scratch.release(copiedSecret);
    if (copiedIv !== undefined) scratch.release(copiedIv);
  }
  if (flow !== undefined) return flow;
  // Types are checked before the name, which node:crypto may not know.
  const { authTagLength } = given;
  return node.rejectLikeNode(
    () => createNodeCipher(decrypt, '', key, iv, { encoding, authTagLength }),
    'each argument',
  );
}

/**
 * @param {boolean} decrypt
 * @param {string} name
 * @param {unknown} key
 * @param {unknown} iv
 * @param {any} options
 */
function rethrowIfNodeDisagrees(decrypt, name, key, iv, options) {
  if (node.ignoresModeOptions()) return;
  try {
    createNodeCipher(decrypt, name, key, iv, options);
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code !== 'ERR_CRYPTO_UNKNOWN_CIPHER') throw error;
  }
}

module.exports = { openFlow };
