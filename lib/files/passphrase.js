'use strict';
// The passphrase format: a header that says how to derive the secret, then the segmented format.
// docs/formats.md specifies it.
const { Buffer, isUtf8 } = require('node:buffer');
const { randomFillSync, scrypt, timingSafeEqual } = require('node:crypto');
const { wipe } = require('../core/bytes.js');
const { unlessAborted } = require('../core/scheduling.js');
const { SegmentedCoder } = require('./coder.js');
const {
  HEADER_BYTES,
  KEY_BYTES,
  MIN_SEGMENT_BYTES,
  Segments,
  notAuthentic,
} = require('./format.js');

const MAGIC = 'aesni-pw';
const VERSION = 2;
/** Where each field starts. */
const AT = { version: 8, cost: 9, salt: 12, segmentSize: 28 };
/** The whole header of version 1. Version 2 adds the check. */
const FIELDS_BYTES = 32;
const CHECK_BYTES = 32;
/** scrypt's log2 N, r and p. */
const WRITTEN_COST = [17, 8, 1];
const DEFAULT_SEGMENT_BYTES = 1 << 20;
const MAX_SEGMENT_BYTES = 64 << 20;
const MAX_MEMORY_BYTES = 1 << 30;
const MAX_PASSES = 16;
/** OpenSSL reads no more of a password. */
const MAX_PASSPHRASE_BYTES = 1023;
/** Normalizing does not make text so much shorter. */
const MAX_UNNORMALIZED_BYTES = 4092;

/**
 * Why these bytes cannot be a passphrase, if they cannot.
 * @param {Buffer} line
 * @param {string} remedy for bytes that are not text
 */
function passphraseProblem(line, remedy) {
  const tooLong = `has more than ${MAX_PASSPHRASE_BYTES} bytes`;
  if (line.length === 0) return 'is empty';
  if (line.length > MAX_UNNORMALIZED_BYTES) return tooLong;
  const text = line.toString();
  if (!isUtf8(line)) return `is not UTF-8 text; ${remedy}`;
  // UTF-16 can pass for UTF-8, but then has these.
  if (/(?!\t)\p{Cc}/u.test(text)) return `holds control characters; ${remedy}`;
  return Buffer.byteLength(text.normalize('NFC')) > MAX_PASSPHRASE_BYTES ? tooLong : undefined;
}

/** @param {{ N: number, r: number }} cost */
const memoryOf = ({ N, r }) => 128 * r * N;

/** @param {Buffer} fields */
const checkBytesAfter = (fields) => (fields[AT.version] === VERSION ? CHECK_BYTES : 0);

/** Its check is left for `segmentsAfter` to fill in. */
function makeHeader(segmentSize = DEFAULT_SEGMENT_BYTES) {
  const header = Buffer.alloc(FIELDS_BYTES + CHECK_BYTES);
  header.write(MAGIC);
  header[AT.version] = VERSION;
  header.set(WRITTEN_COST, AT.cost);
  randomFillSync(header.subarray(AT.salt, AT.segmentSize));
  header.writeUInt32BE(segmentSize, AT.segmentSize);
  return header;
}

/**
 * A header is authenticated only after scrypt has run, so the cost that it may ask for is limited.
 * @param {Buffer} header all that there is, if that is less than a header
 */
function parseHeader(header) {
  if (!MAGIC.startsWith(header.toString('latin1', 0, MAGIC.length)))
    throw notAuthentic('the data does not start as the passphrase format does');
  if (header.length < FIELDS_BYTES + checkBytesAfter(header))
    throw notAuthentic('the data is cut off inside its header');
  const version = header[AT.version];
  if (version !== 1 && version !== VERSION)
    throw notAuthentic(`the header has version ${version}: it is damaged, or needs a newer aesni`);
  /** @param {string} what */
  const asksFor = (what) => notAuthentic(`the header is damaged: it asks for ${what}`);
  const [log2N, r, p] = header.subarray(AT.cost, AT.salt);
  const N = 2 ** log2N;
  if (memoryOf({ N, r }) > MAX_MEMORY_BYTES) throw asksFor('more than 1 GiB of memory');
  if (p > MAX_PASSES) throw asksFor(`more than ${MAX_PASSES} passes of scrypt`);
  // RFC 7914, section 2. Node would take a zero to mean its default.
  if (log2N === 0 || log2N >= 16 * r || p === 0) throw asksFor('a cost that scrypt does not have');
  const segmentSize = header.readUInt32BE(AT.segmentSize);
  if (segmentSize < MIN_SEGMENT_BYTES || segmentSize > MAX_SEGMENT_BYTES)
    throw asksFor(`segments outside ${MIN_SEGMENT_BYTES} bytes to 64 MiB`);
  const salt = header.subarray(AT.salt, AT.segmentSize);
  const check = header.subarray(FIELDS_BYTES);
  return { header, cost: { N, r, p }, salt, segmentSize, check };
}

/**
 * Derives the secret for the segments that follow a header, and compares or writes its check. The
 * check commits a file to one passphrase, which GCM's tags do not.
 * @param {boolean} decrypt
 * @param {Buffer} passphrase UTF-8, in any Unicode form
 * @param {ReturnType<typeof parseHeader>} parsed
 * @param {Uint8Array} aad
 */
async function segmentsAfter(decrypt, passphrase, parsed, aad) {
  const { header, cost, salt, segmentSize, check } = parsed;
  const normalized = Buffer.from(passphrase.toString().normalize('NFC'));
  // parseHeader has set the limit. OpenSSL counts a few blocks more than it does.
  const options = { ...cost, maxmem: 2 * MAX_MEMORY_BYTES };
  /** @type {Buffer} */
  const derived = await new Promise((resolve, reject) => {
    scrypt(normalized, salt, KEY_BYTES + check.length, options, (cause, key) => {
      if (!cause) return resolve(key);
      // A cost that scrypt does not take is thrown at once, so only memory can fail this late.
      const needs = `scrypt needs ${Math.ceil(memoryOf(cost) / 2 ** 20)} MiB for the passphrase`;
      reject(new Error(`out of memory: ${needs}; raise this process's limit`, { cause }));
    });
  }).finally(() => wipe(normalized));
  try {
    const [secret, expected] = [derived.subarray(0, KEY_BYTES), derived.subarray(KEY_BYTES)];
    if (!decrypt) check.set(expected);
    // A changed salt, cost or check looks just like another passphrase.
    else if (!timingSafeEqual(check, expected))
      throw notAuthentic(
        "wrong passphrase (or, if it is surely right, the file's header has changed)",
      );
    return new Segments(decrypt, secret, Buffer.concat([header, aad]), [segmentSize]);
  } finally {
    wipe(derived);
  }
}

/** @param {InstanceType<typeof import('./reader.js').Reader>} reader */
async function readHeader(reader) {
  const fields = await reader.take(FIELDS_BYTES);
  const parsed = parseHeader(Buffer.concat([fields, await reader.take(checkBytesAfter(fields))]));
  if ((await reader.peek(HEADER_BYTES)).length < HEADER_BYTES)
    throw notAuthentic('the data is cut off inside its header');
  return parsed;
}

/**
 * @param {boolean} decrypt
 * @param {InstanceType<typeof import('./reader.js').Reader>} reader
 * @param {() => Promise<Buffer>} getPassphrase called last, so that a bad header fails before a prompt
 * @param {{ aad: Uint8Array, segmentSize?: number, signal?: AbortSignal }} options
 * @returns {Promise<import('./pump.js').Coder>}
 */
async function passphraseCoder(decrypt, reader, getPassphrase, { aad, segmentSize, signal }) {
  const parsed = decrypt ? await readHeader(reader) : parseHeader(makeHeader(segmentSize));
  const isFollowedBySegments = !decrypt || (await reader.peek(1))[0] === HEADER_BYTES;
  const deriving = segmentsAfter(decrypt, await getPassphrase(), parsed, aad);
  const segments = await unlessAborted(deriving, signal).catch((error) => {
    deriving.then(
      (unwanted) => unwanted.destroy(),
      () => {},
    );
    throw error;
  });
  if (!isFollowedBySegments) {
    segments.destroy();
    throw notAuthentic('the header is damaged: the segmented format does not follow it');
  }
  const isOutdated = parsed.check.length === 0;
  segments.offset = parsed.header.length;
  segments.firstFailure = isOutdated
    ? 'the first segment is not authentic: the passphrase or the AAD is wrong, or the data is damaged'
    : 'the passphrase is right, but the first segment is not authentic: the data is damaged, or the AAD is wrong';
  const coder = new SegmentedCoder(reader, [segments], signal, parsed.header);
  return Object.assign(coder, { segmentSize: parsed.segmentSize, isOutdated });
}

module.exports = {
  MAGIC,
  MAX_PASSPHRASE_BYTES,
  MAX_SEGMENT_BYTES,
  parseHeader,
  passphraseCoder,
  passphraseProblem,
};
