// @ts-nocheck
// Generated from lib/ by `npm run bundle`. Do not edit.
"use strict";
var __getOwnPropNames = Object.getOwnPropertyNames;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};

// lib/status.js
var require_status = __commonJS({
  "lib/status.js"(exports2, module2) {
    "use strict";
    module2.exports = {
      BAD_ARGUMENT: -1,
      BAD_LENGTH: -2,
      BAD_PADDING: -3,
      AUTH_FAILED: -4,
      EQUAL_KEY_HALVES: -5,
      NO_ROOM: -6,
      OVERLAP: -7,
      NO_MEMORY: -8,
      ABORTED: -9
    };
  }
});

// lib/errors.js
var require_errors = __commonJS({
  "lib/errors.js"(exports2, module2) {
    "use strict";
    var status = require_status();
    var codedError = (Class, code, message) => Object.assign(new Class(message), { code });
    var invalidArgument = (name, expected) => codedError(TypeError, "ERR_AESNI_INVALID_ARGUMENT", `${name} must be ${expected}`);
    var invalidState = (message) => codedError(Error, "ERR_AESNI_INVALID_STATE", message);
    var unsupported = (message) => codedError(Error, "ERR_AESNI_UNSUPPORTED", message);
    var outputTooSmall = (needed, found) => codedError(RangeError, "ERR_AESNI_OUTPUT_TOO_SMALL", `output must hold at least ${needed} bytes, not ${found}`);
    var abortError = (signal) => Object.assign(new Error("The operation was aborted", { cause: signal?.reason }), { name: "AbortError", code: "ABORT_ERR" });
    function errorForStatus(code) {
      switch (code) {
        case status.AUTH_FAILED:
          return codedError(Error, "ERR_AESNI_AUTH_FAILED", "the data is not authentic: it, or the key, IV or AAD, is wrong");
        case status.BAD_PADDING:
          return codedError(Error, "ERR_AESNI_BAD_PADDING", "the padding is invalid: the data, or the key or IV, is wrong");
        case status.BAD_LENGTH:
          return codedError(RangeError, "ERR_AESNI_INVALID_LENGTH", "data has a length that this mode does not take");
        case status.EQUAL_KEY_HALVES:
          return codedError(Error, "ERR_AESNI_INVALID_KEY", "the two halves of an XTS key must differ");
        case status.NO_ROOM:
          return codedError(RangeError, "ERR_AESNI_OUTPUT_TOO_SMALL", "output is too small for the result");
        case status.OVERLAP:
          return codedError(RangeError, "ERR_AESNI_OVERLAP", "output must start where its data does, or overlap no data at all");
        case status.NO_MEMORY:
          return codedError(RangeError, "ERR_AESNI_OUT_OF_MEMORY", "there is not enough memory");
        default:
          return invalidState("the cipher or key cannot take this call now, or a buffer changed during it");
      }
    }
    module2.exports = { abortError, codedError, errorForStatus, invalidArgument, invalidState, outputTooSmall, unsupported };
  }
});

// lib/native/load.js
var require_load = __commonJS({
  "lib/native/load.js"(exports2, module2) {
    "use strict";
    var fs = require("node:fs");
    var path = require("node:path");
    function loadAddon() {
      const platform = `${process.platform}-${process.arch}`;
      try {
        const root = path.join(__dirname, "..", "..");
        const file = ["src/build/Release", `prebuilds/${platform}`].map((folder) => path.join(root, folder, "aesni.node")).find((candidate) => fs.existsSync(candidate));
        if (!file) return { problem: `no binary for ${platform} was found` };
        const holder = { exports: (
          /** @type {Addon} */
          {}
        ) };
        process.dlopen(holder, path.toNamespacedPath(file));
        return { addon: holder.exports };
      } catch (error) {
        return { problem: `the binary for ${platform} did not load: ${/** @type {Error} */
        error.message}` };
      }
    }
    module2.exports = { loadAddon };
  }
});

// lib/backend.js
var require_backend = __commonJS({
  "lib/backend.js"(exports2, module2) {
    "use strict";
    var { codedError, invalidArgument } = require_errors();
    var { loadAddon } = require_load();
    var TIERS = (
      /** @type {const} */
      ["aesni", "avx", "vaes256", "vaes512"]
    );
    function firstUsable(candidates) {
      const { addon, problem } = loadAddon();
      if (!addon) return { name: "node", reason: problem };
      const obstacles = /* @__PURE__ */ new Map();
      for (const name of candidates) {
        const obstacle = addon.selectTier(TIERS.indexOf(name));
        if (obstacle === void 0) {
          const passedOver = [...obstacles].map(([why, tier]) => `; not ${tier}: ${why}`).join("");
          return { name, addon, reason: `the best tier available${passedOver}` };
        }
        obstacles.set(obstacle, name);
      }
      return { name: "node", reason: [...obstacles.keys()].join("; ") };
    }
    function select(wanted) {
      if (wanted === "node") return { name: "node", reason: "AESNI_BACKEND=node" };
      const forced = TIERS.find((name) => name === wanted);
      if (wanted && !forced && wanted !== "native") {
        throw invalidArgument("AESNI_BACKEND", `one of ${[...TIERS, "native", "node"].join(", ")}`);
      }
      const backend = firstUsable(forced ? [forced] : [...TIERS].reverse());
      if (wanted && !backend.addon) {
        throw codedError(Error, "ERR_AESNI_BACKEND_UNAVAILABLE", `AESNI_BACKEND=${wanted} is unavailable: ${backend.reason}`);
      }
      return forced ? { ...backend, reason: `AESNI_BACKEND=${forced}` } : backend;
    }
    module2.exports = select(process.env.AESNI_BACKEND);
  }
});

// lib/fips.js
var require_fips = __commonJS({
  "lib/fips.js"(exports2, module2) {
    "use strict";
    var crypto = require("node:crypto");
    var { setTimeout } = require("node:timers");
    var known = false;
    var enabled = false;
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
    var inFipsMode = () => known ? enabled : ask();
    module2.exports = { forgetFips, inFipsMode };
  }
});

// lib/bytes.js
var require_bytes = __commonJS({
  "lib/bytes.js"(exports2, module2) {
    "use strict";
    var { Buffer: Buffer2 } = require("node:buffer");
    var { isAnyArrayBuffer } = require("node:util").types;
    var EMPTY = new Uint8Array(0);
    var TYPED_ARRAY = Object.getPrototypeOf(Uint8Array.prototype);
    var getter = (prototype, name) => Function.prototype.call.bind(
      /** @type {Function} */
      Object.getOwnPropertyDescriptor(prototype, name)?.get
    );
    var kindOf = getter(TYPED_ARRAY, Symbol.toStringTag);
    var trueLength = getter(TYPED_ARRAY, "length");
    function lengthOf(bytes) {
      void bytes[0];
      return trueLength(bytes);
    }
    var isBytes = (value) => kindOf(value) === "Uint8Array";
    var [TYPED_ARRAY_PARTS, DATA_VIEW_PARTS] = [TYPED_ARRAY, DataView.prototype].map((prototype) => ["buffer", "byteOffset", "byteLength"].map((name) => getter(prototype, name)));
    var bufferOf = TYPED_ARRAY_PARTS[0];
    var offsetOf = TYPED_ARRAY_PARTS[1];
    function emptyIfGone(error) {
      if (error.name !== "TypeError") throw error;
      return EMPTY;
    }
    function viewOtherBytes(value) {
      if (!ArrayBuffer.isView(value)) return void 0;
      const [buffer, offset, length] = kindOf(value) ? TYPED_ARRAY_PARTS : DATA_VIEW_PARTS;
      try {
        return new Uint8Array(buffer(value), offset(value), length(value));
      } catch (error) {
        return emptyIfGone(error);
      }
    }
    var viewBytes = (value) => isBytes(value) ? value : viewOtherBytes(value);
    function wholeBuffer(value) {
      if (!isAnyArrayBuffer(value)) return void 0;
      try {
        return new Uint8Array(value);
      } catch (error) {
        return emptyIfGone(error);
      }
    }
    var binaryBytes = (value) => viewBytes(value) ?? wholeBuffer(value);
    var allocate = Buffer2.allocUnsafeSlow;
    var BufferView = Reflect.get(Buffer2, Symbol.species);
    var slice = (bytes, start, length) => new BufferView(bufferOf(bytes), offsetOf(bytes) + start, length);
    var fill = Function.prototype.call.bind(TYPED_ARRAY.fill);
    function wipe(bytes) {
      if (lengthOf(bytes) > 0) fill(bytes, 0);
    }
    function copyOf(bytes) {
      const copy = allocate(lengthOf(bytes));
      if (copy.length > 0) copy.set(bytes);
      return copy;
    }
    function overlapsBadly(input, output) {
      if (bufferOf(input) !== bufferOf(output) || lengthOf(input) === 0 || lengthOf(output) === 0) return false;
      const shift = offsetOf(output) - offsetOf(input);
      return shift !== 0 && shift < lengthOf(input) && -shift < lengthOf(output);
    }
    function shrink(buffer, length) {
      if (length === buffer.length) return buffer;
      const exact = allocate(length);
      buffer.copy(exact, 0, 0, length);
      wipe(buffer);
      return exact;
    }
    module2.exports = {
      EMPTY,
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
      viewBytes,
      wipe
    };
  }
});

// lib/cores.js
var require_cores = __commonJS({
  "lib/cores.js"(exports2, module2) {
    "use strict";
    var fs = require("node:fs");
    var path = require("node:path");
    function readWords(file) {
      try {
        return fs.readFileSync(file, "utf8").trim().split(/\s+/);
      } catch {
        return [];
      }
    }
    function quotaIn(folder) {
      const [quota, period] = ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"].flatMap((name) => readWords(path.posix.join(folder, name))).map(Number);
      return quota > 0 && period > 0 ? quota / period : Infinity;
    }
    function cpuQuota(root = "") {
      let quota = Infinity;
      for (const line of readWords(`${root}/proc/self/cgroup`)) {
        const [, controllers, group] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
        if (group === void 0 || controllers !== "" && !controllers.split(",").includes("cpu")) continue;
        for (let folder = group, last = ""; folder !== last; last = folder, folder = path.posix.dirname(folder)) {
          quota = Math.min(quota, quotaIn(`${root}/sys/fs/cgroup/${controllers}${folder}`));
        }
      }
      return quota;
    }
    function availableCores() {
      const cores = require("node:os").availableParallelism();
      return Math.max(1, Math.floor(Math.min(cores, process.platform === "linux" ? cpuQuota() : Infinity)));
    }
    module2.exports = { availableCores, cpuQuota };
  }
});

// lib/options.js
var require_options = __commonJS({
  "lib/options.js"(exports2, module2) {
    "use strict";
    var { KeyObject } = require("node:crypto");
    var { isCryptoKey, isKeyObject } = require("node:util").types;
    var { binaryBytes, isBytes, wipe } = require_bytes();
    var { invalidArgument } = require_errors();
    var NO_OPTIONS = Object.freeze({});
    function readOptions(options) {
      if (options === void 0 || options === null) return NO_OPTIONS;
      if (typeof options !== "object" || "byteLength" in options) throw invalidArgument("options", "an object");
      return (
        /** @type {Record<string, unknown>} */
        options
      );
    }
    function readPosition(mode, position) {
      if (position === void 0 || position === null) return void 0;
      if (mode.name !== "ctr") throw invalidArgument("position", "left out for every mode but CTR");
      const big = Number.isSafeInteger(position) ? BigInt(
        /** @type {number} */
        position
      ) : position;
      if (typeof big !== "bigint" || big !== BigInt.asUintN(64, big)) {
        throw invalidArgument("position", "a safe integer or a bigint, from 0 to 2^64 - 1");
      }
      return big;
    }
    function readOutput(output) {
      if (!isBytes(output)) throw invalidArgument("output", "a Buffer or a Uint8Array");
      return output;
    }
    function readSignal(signal) {
      if (signal === void 0 || signal === null) return void 0;
      if (typeof signal.addEventListener !== "function" || !("aborted" in signal)) throw invalidArgument("signal", "an AbortSignal");
      return signal;
    }
    function exportSecret(key) {
      const object = isCryptoKey(key) ? KeyObject.from(key) : key;
      return isKeyObject(object) && object.type === "secret" ? binaryBytes(object.export()) : void 0;
    }
    function withSecret(secret, use) {
      const callers = binaryBytes(secret);
      if (callers !== void 0) return use(callers);
      const copy = exportSecret(secret);
      if (copy === void 0) throw invalidArgument("secret", "bytes, a secret KeyObject or a secret CryptoKey");
      try {
        return use(copy);
      } finally {
        wipe(copy);
      }
    }
    module2.exports = { exportSecret, readOptions, readOutput, readPosition, readSignal, withSecret };
  }
});

// lib/threads.js
var require_threads = __commonJS({
  "lib/threads.js"(exports2, module2) {
    "use strict";
    var { availableCores } = require_cores();
    var { invalidArgument } = require_errors();
    var { readOptions } = require_options();
    var MOST_BY_DEFAULT = 8;
    var MOST = 64;
    function checked(name, count) {
      if (typeof count === "number" && Number.isInteger(count) && count >= 1 && count <= MOST) return count;
      throw invalidArgument(name, `a whole number from 1 to ${MOST}`);
    }
    var threads = process.env.AESNI_THREADS ? checked("AESNI_THREADS", Number(process.env.AESNI_THREADS)) : void 0;
    var threadCount = () => threads ??= Math.min(MOST_BY_DEFAULT, availableCores());
    function configure(options) {
      const { threads: wanted, ...others } = readOptions(options);
      const [unknown] = Object.keys(others);
      if (unknown !== void 0) throw invalidArgument(`options.${unknown}`, "left out: the only setting is threads");
      if (wanted !== void 0) threads = checked("threads", wanted);
    }
    module2.exports = { configure, threadCount };
  }
});

// lib/native/mailbox.js
var require_mailbox = __commonJS({
  "lib/native/mailbox.js"(exports2, module2) {
    "use strict";
    var backend = require_backend();
    var { allocate, lengthOf } = require_bytes();
    var { threadCount } = require_threads();
    var addon = (
      /** @type {import('./load.js').Addon} */
      backend.addon
    );
    var memory = addon.mailbox;
    var words = new Int32Array(memory, 0, 16);
    var [HANDLE, MODE, FLAGS, TAG_BYTES, KEY_BYTES, IV_BYTES, AAD_BYTES, INPUT_BYTES, OUTPUT_BYTES, DECLARED_LENGTH] = Array(10).keys();
    var POSITION = 10;
    var THREADS = 14;
    var JOB = 15;
    var MIN_SPLIT_BYTES = 1 << 17;
    var results = new Float64Array(memory, 48, 1);
    var AS_ARGUMENT = -1;
    var FLAG = { decrypt: 1, padding: 2, stealing: 4, freshOutput: 16, hasAad: 32, hasLength: 64, opens: 128, tagBytes: 256 };
    var KEY = new Uint8Array(memory, 64, 64);
    var MAX_IV = 128;
    var IV = new Uint8Array(memory, 128, MAX_IV);
    var ivWords = new Int32Array(memory, 128, 4);
    var MAX_ENCLOSED = 256;
    var AAD = new Uint8Array(memory, 256, MAX_ENCLOSED);
    var INPUT = new Uint8Array(memory, 512, MAX_ENCLOSED);
    var MAX_SMALL_OUTPUT = 64;
    var outputWords = new Int32Array(memory, 768, MAX_SMALL_OUTPUT / 4);
    var TAG = new Uint8Array(memory, 832, 16);
    var tagWords = new Int32Array(memory, 832, 4);
    var OUTPUTS = Array.from({ length: MAX_SMALL_OUTPUT + 1 }, (_, length) => new Uint8Array(memory, 768, length));
    var copy = Function.prototype.call.bind(Uint8Array.prototype.set);
    function enclose(field, word, bytes) {
      const length = lengthOf(bytes);
      words[word] = length;
      if (length > 0) copy(field, bytes);
    }
    function encloseIfShort(field, word, bytes) {
      if (lengthOf(bytes) > MAX_ENCLOSED) words[word] = AS_ARGUMENT;
      else enclose(field, word, bytes);
    }
    function address(handle, flags) {
      words[HANDLE] = handle;
      words[FLAGS] = flags;
    }
    var occupant;
    function occupy(session) {
      occupant = session;
    }
    function vacate() {
      if (occupant !== void 0) occupant.open();
      occupant = void 0;
    }
    function putKey(modeId, secret, tagBytes) {
      words[MODE] = modeId;
      words[TAG_BYTES] = tagBytes;
      enclose(KEY, KEY_BYTES, secret);
    }
    function putIv(iv, position) {
      const length = lengthOf(iv);
      if (length === 12 || length === 16) {
        words[IV_BYTES] = length;
        for (let i = 0; i < length; i += 4) ivWords[i >> 2] = iv[i] | iv[i + 1] << 8 | iv[i + 2] << 16 | iv[i + 3] << 24;
      } else {
        enclose(IV, IV_BYTES, iv);
      }
      words[POSITION] = position === void 0 ? 0 : Number(BigInt.asIntN(32, position));
      words[POSITION + 1] = position === void 0 ? 0 : Number(position >> 32n);
    }
    function putTag(tag) {
      const length = lengthOf(tag);
      if (length > 0) copy(TAG, tag);
      return length;
    }
    function putTagWords(a, b, c, d) {
      tagWords[0] = a;
      tagWords[1] = b;
      tagWords[2] = c;
      tagWords[3] = d;
    }
    var putAad = (aad) => encloseIfShort(AAD, AAD_BYTES, aad);
    function putDeclaredLength(length) {
      words[DECLARED_LENGTH] = length;
    }
    function putText(input, outputBytes) {
      encloseIfShort(INPUT, INPUT_BYTES, input);
      words[OUTPUT_BYTES] = outputBytes > MAX_SMALL_OUTPUT ? AS_ARGUMENT : outputBytes;
    }
    function passText() {
      words[INPUT_BYTES] = AS_ARGUMENT;
      words[OUTPUT_BYTES] = AS_ARGUMENT;
    }
    function putThreads(bytes) {
      words[THREADS] = bytes < MIN_SPLIT_BYTES ? 1 : threadCount();
    }
    function putJob(id) {
      words[JOB] = id;
    }
    function putRecordCount(count) {
      words[INPUT_BYTES] = count;
    }
    function wipeOutput(length) {
      for (let word = length + 3 >> 2; word-- > 0; ) outputWords[word] = 0;
    }
    function takeOutput(length) {
      const output = allocate(length);
      if (length > 0) {
        copy(output, OUTPUTS[length]);
        wipeOutput(length);
      }
      return output;
    }
    var newHandle = new Int32Array(memory, 4 * HANDLE, 1);
    var result = () => results[0];
    module2.exports = {
      AS_ARGUMENT,
      FLAG,
      MAX_IV,
      MAX_SMALL_OUTPUT,
      addon,
      address,
      newHandle,
      occupy,
      passText,
      putAad,
      putDeclaredLength,
      putIv,
      putJob,
      putKey,
      putRecordCount,
      putTag,
      putTagWords,
      putText,
      putThreads,
      result,
      results,
      tagWords,
      takeOutput,
      vacate
    };
  }
});

// lib/native/batch.js
var require_batch = __commonJS({
  "lib/native/batch.js"(exports2, module2) {
    "use strict";
    var { EMPTY, allocate, lengthOf, shrink } = require_bytes();
    var { AS_ARGUMENT, FLAG, MAX_SMALL_OUTPUT, addon, address, putRecordCount, putThreads, result } = require_mailbox();
    var RECORD_WORDS = 14;
    var [HANDLE, FLAGS, POSITION, IV, AAD, DATA, OUTPUT, RESULT] = [0, 1, 2, 4, 6, 8, 10, 12];
    var MAX_ENCLOSED = 128;
    var enclosedBytes = (length) => length > MAX_ENCLOSED ? 0 : length;
    function makeViews(size) {
      const memory = new ArrayBuffer(8 * Math.ceil(size / 8));
      return { bytes: new Uint8Array(memory), words: new Uint32Array(memory), results: new Float64Array(memory) };
    }
    var spare;
    var SPARE_BYTES = 16384;
    var Table = class {
      /** @type {Uint8Array[]} */
      elements = [];
      /** @param {Request[]} requests */
      constructor(requests) {
        this.used = 4 * RECORD_WORDS * requests.length;
        let size = this.used;
        for (const { iv, aad = EMPTY, data, size: outputBytes } of requests) {
          size += lengthOf(iv) + enclosedBytes(lengthOf(aad)) + enclosedBytes(lengthOf(data)) + enclosedBytes(outputBytes);
        }
        this.size = size;
        const { bytes, words, results } = size <= SPARE_BYTES ? spare ?? makeViews(SPARE_BYTES) : makeViews(size);
        if (bytes === spare?.bytes) spare = void 0;
        this.bytes = bytes;
        this.words = words;
        this.results = results;
      }
      release() {
        const { bytes, words, results } = this;
        bytes.fill(0, 0, this.size);
        if (bytes.length === SPARE_BYTES) spare = { bytes, words, results };
      }
      /** @param {number} field @param {number} length */
      reserve(field, length) {
        this.words[field] = this.used;
        this.words[field + 1] = length;
        this.used += length;
      }
      /** @param {number} field @param {Uint8Array} bytes */
      pass(field, bytes) {
        this.words[field] = this.elements.push(bytes) - 1;
        this.words[field + 1] = AS_ARGUMENT;
      }
      /** @param {number} field @param {Uint8Array} bytes */
      add(field, bytes) {
        const length = lengthOf(bytes);
        if (length > MAX_ENCLOSED) return this.pass(field, bytes);
        if (length > 0) this.bytes.set(bytes, this.used);
        this.reserve(field, length);
      }
      /** @param {number} field @param {number} length */
      take(field, length) {
        const output = allocate(length);
        for (let i = 0, from = this.words[field]; i < length; i++) output[i] = this.bytes[from + i];
        return output;
      }
    };
    function runBatch(requests, decrypt) {
      const table = new Table(requests);
      try {
        return runTable(table, requests, decrypt);
      } finally {
        table.release();
      }
    }
    function runTable(table, requests, decrypt) {
      const allFresh = requests.every(({ output }) => output === void 0);
      const fresh = requests.map(({ key, iv, aad, data, position = 0n, size, output }, index) => {
        const record = RECORD_WORDS * index;
        table.words[record + HANDLE] = /** @type {{ handle?: number }} */
        key.handle ?? -1;
        table.words[record + FLAGS] = (aad === void 0 ? 0 : FLAG.hasAad) | (output === void 0 ? FLAG.freshOutput : 0);
        if (position) table.words.set([Number(BigInt.asUintN(32, position)), Number(position >> 32n)], record + POSITION);
        table.add(record + IV, iv);
        table.add(record + AAD, aad ?? EMPTY);
        if (allFresh) table.add(record + DATA, data);
        else table.pass(record + DATA, data);
        const made = output === void 0 && size > MAX_SMALL_OUTPUT ? allocate(size) : void 0;
        const passed = output ?? made;
        if (passed) table.pass(record + OUTPUT, passed);
        else table.reserve(record + OUTPUT, size);
        return made;
      });
      putThreads(requests.reduce((largest, { size }) => Math.max(largest, size), 0));
      address(0, (decrypt ? FLAG.decrypt : 0) | (allFresh ? FLAG.freshOutput : 0));
      putRecordCount(requests.length);
      addon.cryptMany(table.bytes, table.elements);
      return result() < 0 ? result() : requests.map(({ output }, index) => {
        const record = RECORD_WORDS * index;
        const written = table.results[(record + RESULT) / 2];
        if (written < 0 || output !== void 0) return written;
        const made = fresh[index];
        return made ? shrink(made, written) : table.take(record + OUTPUT, written);
      });
    }
    module2.exports = { runBatch };
  }
});

// lib/modes.js
var require_modes = __commonJS({
  "lib/modes.js"(exports2, module2) {
    "use strict";
    var range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
    var NIST_AES_OID = "2.16.840.1.101.3.4.1";
    var WRAP = (
      /** @type {const} */
      { family: "wrap", blockSize: 8, infoMode: "wrap", minIv: 8, maxIv: 8, minBytes: 16, step: 8, cost: 200 }
    );
    var WRAP_PAD = { ...WRAP, minIv: 4, maxIv: 4, minBytes: 1, maxBytes: 2 ** 32 - 1, step: 1 };
    var ROWS = [
      { name: "ecb", family: "padded", blockSize: 16, minIv: 0, maxIv: 0, oid: 1 },
      { name: "cbc", family: "padded", blockSize: 16, oid: 2, cost: 16 },
      { name: "ctr", family: "stream" },
      {
        name: "gcm",
        family: "gcm",
        minIv: 1,
        maxIv: 128,
        nonceBytes: 12,
        tagBytes: [4, 8, ...range(12, 16)],
        oid: 6,
        maxBytes: 2 ** 36 - 32
        // The block counter has 32 bits.
      },
      { name: "cfb", family: "stream", oid: 4, cost: 16 },
      { name: "cfb8", family: "stream", infoMode: "cfb", cost: 250 },
      { name: "cfb1", family: "stream", infoMode: "cfb", cost: 2e3 },
      { name: "ofb", family: "stream", oid: 3, cost: 16 },
      { name: "pcbc", family: "padded", blockSize: 16, recent: true, cost: 16 },
      { name: "cbc-cts", family: "unit", blockSize: 16, infoMode: "cbc", minBytes: 16, recent: true, cost: 16 },
      { name: "xts", family: "unit", keyBits: [128, 256], keys: 2, minBytes: 16, maxBytes: 2 ** 24 },
      { name: "ocb", family: "ocb", blockSize: 16, minIv: 1, maxIv: 15, nonceBytes: 12, tagBytes: range(1, 16) },
      { name: "ccm", family: "ccm", minIv: 7, maxIv: 13, nonceBytes: 12, tagBytes: [4, 6, 8, 10, 12, 14, 16], oid: 7, cost: 16 },
      { name: "siv", family: "siv", keys: 2, minIv: 0, maxIv: 0, nonceBytes: 16, tagBytes: [16], recent: true, cost: 16 },
      { name: "gcm-siv", family: "siv", minIv: 12, maxIv: 12, tagBytes: [16], maxBytes: 2 ** 36, recent: true },
      { ...WRAP, name: "wrap", oid: 5 },
      { ...WRAP_PAD, name: "wrap-pad", oid: 8 },
      { ...WRAP, name: "wrap-inv", recent: true },
      { ...WRAP_PAD, name: "wrap-pad-inv", recent: true }
    ];
    var MODES = ROWS.map((row, id) => ({
      id,
      keyBits: [128, 192, 256],
      keys: 1,
      minIv: 16,
      maxIv: 16,
      tagBytes: [],
      blockSize: 1,
      infoMode: row.name,
      minBytes: 0,
      maxBytes: Infinity,
      step: 1,
      nonceBytes: row.maxIv ?? 16,
      cost: 2,
      recent: false,
      oid: void 0,
      ...row
    }));
    var CMAC_ID = MODES.length;
    var CTS_MODES = ["CS1", "CS2", "CS3"];
    function aliases({ name, family, oid }, bits) {
      const names = [];
      if (name === "cbc") names.push(`aes${bits}`);
      if (family === "wrap") names.push(`aes${bits}-${name}`);
      if (["gcm", "ccm", "wrap", "wrap-pad"].includes(name)) names.push(`id-aes${bits}-${name}`);
      if (oid) names.push(`${NIST_AES_OID}.${oid + (bits - 128) / 64 * 20}`);
      if (name === "xts") names.push(`1.3.111.2.1619.0.1.${bits / 128}`);
      return names;
    }
    var ALGORITHMS = MODES.flatMap((mode) => mode.keyBits.map((bits) => ({ name: `aes-${bits}-${mode.name}`, mode, bits, keyBytes: mode.keys * bits / 8 })));
    var BY_NAME = new Map(ALGORITHMS.map((algorithm) => [algorithm.name, algorithm]));
    var byAlias;
    function findBySpelling(name) {
      byAlias ??= new Map(ALGORITHMS.flatMap((algorithm) => aliases(algorithm.mode, algorithm.bits).map((alias) => [alias, algorithm])));
      return BY_NAME.get(name) ?? byAlias.get(name);
    }
    var lastName = "";
    var lastFound;
    function findAlgorithm(name) {
      if (typeof name !== "string") return void 0;
      if (name !== lastName) {
        lastFound = BY_NAME.get(name) ?? findBySpelling(name.toLowerCase());
        lastName = name;
      }
      return lastFound;
    }
    var maxMessageBytes = (mode, ivBytes) => mode.family === "ccm" ? 256 ** (15 - ivBytes) - 1 : mode.maxBytes;
    var wrappedBytes = (plaintextBytes) => 8 * Math.ceil(plaintextBytes / 8) + 8;
    function takesLength(mode, decrypt, bytes) {
      if (decrypt && mode.family === "wrap") {
        return bytes % 8 === 0 && bytes >= wrappedBytes(mode.minBytes) && bytes <= wrappedBytes(mode.maxBytes);
      }
      return bytes >= mode.minBytes && bytes <= mode.maxBytes && (mode.step === 1 || bytes % mode.step === 0);
    }
    var MIN_BACKGROUND_WORK = 1 << 19;
    var isWorthAThread = (mode, bytes) => bytes * mode.cost >= MIN_BACKGROUND_WORK;
    module2.exports = {
      ALGORITHMS,
      CMAC_ID,
      CTS_MODES,
      MODES,
      aliases,
      findAlgorithm,
      isWorthAThread,
      maxMessageBytes,
      takesLength,
      wrappedBytes
    };
  }
});

// lib/steady.js
var require_steady = __commonJS({
  "lib/steady.js"(exports2, module2) {
    "use strict";
    var { isSharedArrayBuffer } = require("node:util").types;
    var { bufferOf, copyOf, wipe } = require_bytes();
    var { invalidArgument } = require_errors();
    var resizable = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, "resizable")?.get;
    function canShrink(bytes) {
      const buffer = bufferOf(bytes);
      return !isSharedArrayBuffer(buffer) && Boolean(resizable?.call(buffer));
    }
    async function withSteadyBuffers(data, aad, output, work) {
      if (output && canShrink(output)) throw invalidArgument("output", "on a buffer that cannot be resized, in an asynchronous call");
      const [dataCopy, aadCopy] = [data, aad].map((bytes) => bytes && canShrink(bytes) ? copyOf(bytes) : void 0);
      try {
        return await work(dataCopy ?? data, aadCopy ?? aad);
      } finally {
        if (dataCopy) wipe(dataCopy);
      }
    }
    module2.exports = { withSteadyBuffers };
  }
});

// lib/native/jobs.js
var require_jobs = __commonJS({
  "lib/native/jobs.js"(exports2, module2) {
    "use strict";
    var { isSharedArrayBuffer } = require("node:util").types;
    var { bufferOf, lengthOf } = require_bytes();
    var status = require_status();
    var { withSteadyBuffers } = require_steady();
    var { addon, passText, putJob, putThreads, results } = require_mailbox();
    var running = /* @__PURE__ */ new Map();
    var lastId = 0;
    var listening = false;
    var byteLengthOf = Object.getOwnPropertyDescriptor(ArrayBuffer.prototype, "byteLength")?.get;
    function refusalOf(buffer) {
      try {
        return structuredClone("", { transfer: [buffer, buffer] });
      } catch (error) {
        const { name, message } = (
          /** @type {Error} */
          error
        );
        if (name === "RangeError") throw error;
        return message;
      }
    }
    var WASM_PAGE = 65536;
    var pinned = /* @__PURE__ */ new WeakSet();
    var usualRefusal;
    function needsMark(buffer) {
      if (pinned.has(buffer) || isSharedArrayBuffer(buffer)) return false;
      if (byteLengthOf?.call(buffer) % WASM_PAGE !== 0) return true;
      if (usualRefusal === void 0) {
        const sample = new ArrayBuffer(1);
        const refusal = refusalOf(sample);
        usualRefusal = sample.byteLength === 1 && refusal;
      }
      return usualRefusal !== false && refusalOf(buffer) === usualRefusal;
    }
    function pin(bytes) {
      try {
        const buffer = bufferOf(bytes);
        if (needsMark(buffer)) require("node:worker_threads").markAsUntransferable(buffer);
        pinned.add(buffer);
      } catch (error) {
        if (
          /** @type {Error} */
          error.name === "RangeError"
        ) throw error;
      }
    }
    var runJob = (job, fillMailbox) => withSteadyBuffers(
      job.data,
      job.aad,
      job.fresh ? void 0 : job.output,
      (data, aad) => runSteadyJob({ ...job, data, aad }, fillMailbox)
    );
    async function runSteadyJob({ data, output, fresh, aad, signal }, fillMailbox) {
      pin(data);
      if (aad) pin(aad);
      if (!fresh) pin(output);
      const totalLength = () => lengthOf(data) + lengthOf(output) + (aad ? lengthOf(aad) : 0);
      const lengthBefore = totalLength();
      if (!listening) {
        listening = true;
        addon.listen((id2, outcome) => running.get(id2)?.(outcome));
      }
      const id = lastId = lastId + 1 & 1073741823;
      function cancel() {
        putJob(id);
        addon.cancelJob();
      }
      try {
        signal?.addEventListener("abort", cancel, { once: true });
        const finished = new Promise((resolve) => running.set(id, resolve));
        if (!running.has(id)) return await finished;
        if (signal?.aborted) return status.ABORTED;
        putThreads(Infinity);
        if (totalLength() !== lengthBefore) return status.BAD_ARGUMENT;
        fillMailbox(aad);
        passText();
        putJob(id);
        addon.startJob(data, output, aad);
        if (results[0] < 0) return results[0];
        const outcome = await finished;
        return totalLength() === lengthBefore ? outcome : status.BAD_ARGUMENT;
      } finally {
        running.delete(id);
        signal?.removeEventListener("abort", cancel);
      }
    }
    module2.exports = { runJob };
  }
});

// lib/native/lifetime.js
var require_lifetime = __commonJS({
  "lib/native/lifetime.js"(exports2, module2) {
    "use strict";
    var { setTimeout } = require("node:timers");
    var { addon, address, result, vacate } = require_mailbox();
    var NURSERY_SIZE = 32;
    var NOT_IN_NURSERY = -1;
    var nursery = Array(NURSERY_SIZE).fill(void 0);
    var nextPlace = 0;
    var timerIsSet = false;
    var ballast = [[0]];
    var BALLAST_ELEMENTS = 256;
    var awaitingCollection = false;
    var collections = new FinalizationRegistry(() => {
      awaitingCollection = false;
      addon.collect();
      if (result() > 0) awaitCollection();
    });
    function awaitCollection() {
      if (awaitingCollection) return;
      collections.register({}, void 0);
      awaitingCollection = true;
    }
    function expectOwner() {
      awaitCollection();
      ballast[0] = new Array(BALLAST_ELEMENTS);
    }
    function watch(owner) {
      expectOwner();
      address(owner.handle, 0);
      addon.watch(owner);
      owner.place = NOT_IN_NURSERY;
    }
    function emptyNursery() {
      timerIsSet = false;
      vacate();
      for (const owner of nursery) if (owner) watch(owner);
      nursery.fill(void 0);
    }
    function adopt(owner) {
      const eldest = nursery[nextPlace];
      if (eldest !== void 0) watch(eldest);
      nursery[nextPlace] = owner;
      owner.place = nextPlace;
      nextPlace = (nextPlace + 1) % NURSERY_SIZE;
    }
    function startTimer() {
      if (timerIsSet) return;
      timerIsSet = true;
      try {
        setTimeout(emptyNursery, 1).unref();
      } catch (error) {
        timerIsSet = false;
        throw error;
      }
    }
    function disown(owner) {
      if (owner.place !== NOT_IN_NURSERY) nursery[owner.place] = void 0;
      owner.place = NOT_IN_NURSERY;
    }
    module2.exports = { adopt, disown, expectOwner, startTimer };
  }
});

// lib/native/key.js
var require_key = __commonJS({
  "lib/native/key.js"(exports2, module2) {
    "use strict";
    var { EMPTY, allocate, copyOf, lengthOf, shrink } = require_bytes();
    var { CMAC_ID } = require_modes();
    var { BAD_ARGUMENT } = require_status();
    var { runJob } = require_jobs();
    var { expectOwner } = require_lifetime();
    var mailbox = require_mailbox();
    var {
      FLAG,
      MAX_IV,
      MAX_SMALL_OUTPUT,
      addon,
      address,
      passText,
      putAad,
      putIv,
      putText,
      putThreads,
      result,
      takeOutput,
      vacate
    } = mailbox;
    var SELF_CHECKING = ["stream", "gcm", "ocb", "ccm", "siv"];
    var NativeKey = class {
      handle = -1;
      #checksBeforeWriting;
      /** @param {KeySetup} setup */
      constructor(setup) {
        this.setup = setup;
        this.#checksBeforeWriting = SELF_CHECKING.includes(setup.algorithm.mode.family);
      }
      get destroyed() {
        return this.handle < 0;
      }
      /** @param {Request} request @param {Uint8Array | undefined} aad */
      #put({ decrypt, iv, position, output }, aad) {
        const flags = (decrypt ? FLAG.decrypt : 0) | (output === void 0 ? FLAG.freshOutput : 0);
        vacate();
        address(this.handle, aad === void 0 ? flags : flags | FLAG.hasAad);
        putIv(iv, position);
        if (aad !== void 0) putAad(aad);
      }
      /** @param {Request} request */
      run(request) {
        const { data, aad, size, output } = request;
        const fresh = output === void 0 && size > MAX_SMALL_OUTPUT ? allocate(size) : void 0;
        putThreads(size);
        this.#put(request, aad);
        if (output === void 0) putText(data, size);
        else passText();
        addon.crypt(data, output ?? fresh, aad);
        const written = result();
        if (written < 0 || output !== void 0) return written;
        return fresh === void 0 ? takeOutput(written | 0) : shrink(fresh, written);
      }
      /**
       * @param {boolean} decrypt @param {Uint8Array} iv @param {Uint8Array | undefined} aad @param {Uint8Array} data
       * @param {Uint8Array} output
       */
      runUnchecked(decrypt, iv, aad, data, output) {
        if (!this.#checksBeforeWriting || lengthOf(iv) > MAX_IV) return BAD_ARGUMENT;
        putThreads(lengthOf(data));
        vacate();
        address(this.handle, (decrypt ? FLAG.decrypt : 0) | (aad === void 0 ? 0 : FLAG.hasAad));
        putIv(iv, void 0);
        if (aad !== void 0) putAad(aad);
        passText();
        addon.crypt(data, output, aad);
        return result();
      }
      /** @param {Request} request @param {AbortSignal} [signal] */
      async runAsync(request, signal) {
        const { data, aad, size } = request;
        const fresh = request.output === void 0;
        const output = request.output ?? allocate(size);
        const iv = copyOf(request.iv);
        const written = await runJob({ data, output, fresh, aad, signal }, (steadyAad) => this.#put({ ...request, iv }, steadyAad));
        return written < 0 || !fresh ? written : shrink(
          /** @type {Buffer} */
          output,
          written
        );
      }
      destroy() {
        if (this.destroyed) return;
        address(this.handle, 0);
        addon.close();
        this.handle = -1;
      }
    };
    function openKey(setup, secret) {
      const key = new NativeKey(setup);
      expectOwner();
      vacate();
      address(0, (setup.padding ? FLAG.padding : 0) | setup.stealing * FLAG.stealing);
      mailbox.putKey(setup.algorithm.mode.id, secret, setup.tagBytes);
      addon.openKey(key);
      key.handle = result() | 0;
      return key.handle < 0 ? key.handle : key;
    }
    function cmac(secret, data) {
      putThreads(lengthOf(data));
      vacate();
      address(0, 0);
      putIv(EMPTY, void 0);
      putText(data, 16);
      mailbox.putKey(CMAC_ID, secret, 16);
      addon.cryptOnce(data);
      return result() < 0 ? result() : takeOutput(16);
    }
    module2.exports = { NativeKey, cmac, openKey };
  }
});

// lib/native/session.js
var require_session = __commonJS({
  "lib/native/session.js"(exports2, module2) {
    "use strict";
    var { allocate, lengthOf, shrink } = require_bytes();
    var { runJob } = require_jobs();
    var { adopt, disown, startTimer } = require_lifetime();
    var mailbox = require_mailbox();
    var { FLAG, MAX_SMALL_OUTPUT, addon, address, newHandle, putText, putThreads, result, tagWords, takeOutput } = mailbox;
    var CLOSED = -1;
    var NOT_OPEN = -2;
    function putWord(bytes, at, word) {
      bytes[at] = word;
      bytes[at + 1] = word >> 8;
      bytes[at + 2] = word >> 16;
      bytes[at + 3] = word >> 24;
    }
    var NativeSession = class {
      #handle = CLOSED;
      #openingFlags;
      place = 0;
      padding = true;
      // As numbers, the tag costs no allocation until it is asked for.
      #tag0 = 0;
      #tag1 = 0;
      #tag2 = 0;
      #tag3 = 0;
      /** Of the tag to expect. */
      #tagBytes = 0;
      /** @param {number} openingFlags */
      constructor(openingFlags) {
        this.#openingFlags = openingFlags;
      }
      /** @param {number} modeId @param {Uint8Array} secret @param {number} tagBytes */
      leaveKey(modeId, secret, tagBytes) {
        mailbox.occupy(this);
        mailbox.putKey(modeId, secret, tagBytes);
        this.#handle = NOT_OPEN;
      }
      get handle() {
        this.open();
        return this.#handle;
      }
      /** Has the addon take the key out of the mailbox now, unless an earlier call did. */
      open() {
        if (this.#handle !== NOT_OPEN) return 0;
        this.#address(0);
        addon.openCipher();
        this.#handle = newHandle[0];
        return result();
      }
      /** @param {number} flags */
      #address(flags) {
        if (this.#handle === NOT_OPEN) flags |= this.#openingFlags;
        if (this.#tagBytes > 0) mailbox.putTagWords(this.#tag0, this.#tag1, this.#tag2, this.#tag3);
        address(this.#handle, flags | (this.padding ? FLAG.padding : 0) | this.#tagBytes * FLAG.tagBytes);
      }
      /** @param {Uint8Array} aad @param {number} [plaintextLength] */
      addAad(aad, plaintextLength) {
        this.#address(plaintextLength === void 0 ? 0 : FLAG.hasLength);
        mailbox.putDeclaredLength(plaintextLength ?? 0);
        mailbox.putAad(aad);
        addon.addAad(void 0, void 0, aad);
        if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
        return result();
      }
      /** It travels with the following calls. @param {Uint8Array} tag */
      setTag(tag) {
        this.#tagBytes = mailbox.putTag(tag);
        this.#keepTag();
      }
      #keepTag() {
        this.#tag0 = tagWords[0];
        this.#tag1 = tagWords[1];
        this.#tag2 = tagWords[2];
        this.#tag3 = tagWords[3];
      }
      /** @param {Uint8Array} input @param {number} outputBytes */
      update(input, outputBytes) {
        const output = outputBytes > MAX_SMALL_OUTPUT ? allocate(outputBytes) : void 0;
        putThreads(outputBytes);
        this.#address(FLAG.freshOutput);
        putText(input, outputBytes);
        addon.update(input, output);
        if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
        const written = result();
        if (written < 0) return written;
        return output === void 0 ? takeOutput(written | 0) : shrink(output, written);
      }
      /** @param {Uint8Array} input @param {Uint8Array} output */
      updateInto(input, output) {
        putThreads(lengthOf(input));
        this.#address(0);
        mailbox.passText();
        addon.update(input, output);
        if (this.#handle === NOT_OPEN) this.#handle = newHandle[0];
        return result();
      }
      /** @param {Uint8Array} input @param {Uint8Array} output @param {AbortSignal} [signal] */
      updateAsync(input, output, signal) {
        this.open();
        return runJob({ data: input, output, fresh: true, signal }, () => this.#address(FLAG.freshOutput));
      }
      final() {
        this.#address(0);
        addon.final();
        this.#handle = CLOSED;
        const written = result();
        disown(this);
        if (written < 0) return written;
        this.#keepTag();
        return takeOutput(written | 0);
      }
      /** @param {number} length */
      tag(length) {
        const tag = allocate(length);
        putWord(tag, 0, this.#tag0);
        putWord(tag, 4, this.#tag1);
        putWord(tag, 8, this.#tag2);
        putWord(tag, 12, this.#tag3);
        return tag;
      }
      close() {
        address(this.handle, 0);
        addon.close();
        this.#handle = CLOSED;
        disown(this);
      }
    };
    function openSession({ algorithm: { mode }, decrypt, tagBytes, stealing, position }, secret, iv) {
      mailbox.vacate();
      const session = new NativeSession(FLAG.opens | (decrypt ? FLAG.decrypt : 0) | stealing * FLAG.stealing);
      adopt(session);
      mailbox.putIv(iv, position);
      session.leaveKey(mode.id, secret, tagBytes);
      try {
        const outcome = mode.name === "xts" ? session.open() : 0;
        startTimer();
        return outcome < 0 ? outcome : session;
      } catch (error) {
        session.close();
        throw error;
      }
    }
    module2.exports = { openSession };
  }
});

// lib/native/index.js
var require_native = __commonJS({
  "lib/native/index.js"(exports2, module2) {
    "use strict";
    var { runBatch } = require_batch();
    var { cmac, openKey } = require_key();
    var { openSession } = require_session();
    module2.exports = { cmac, openKey, openSession, provides: () => true, runBatch };
  }
});

// lib/node-crypto.js
var require_node_crypto = __commonJS({
  "lib/node-crypto.js"(exports2, module2) {
    "use strict";
    var crypto = require("node:crypto");
    var ORIGINALS = /* @__PURE__ */ Symbol.for("aesni.originals");
    var { createCipheriv, createDecipheriv } = (
      /** @type {any} */
      crypto[ORIGINALS] ?? crypto
    );
    var createNodeCipher = (decrypt, ...args) => (decrypt ? createDecipheriv : createCipheriv)(...args);
    module2.exports = {
      ORIGINALS,
      createNodeCipher,
      originals: { createCipheriv, createDecipheriv },
      // @types/node for Node 20 does not declare these two.
      NodeCipheriv: (
        /** @type {any} */
        crypto.Cipheriv
      ),
      NodeDecipheriv: (
        /** @type {any} */
        crypto.Decipheriv
      )
    };
  }
});

// lib/fallback/slices.js
var require_slices = __commonJS({
  "lib/fallback/slices.js"(exports2, module2) {
    "use strict";
    var { setImmediate } = require("node:timers/promises");
    var { lengthOf, slice, wipe } = require_bytes();
    var status = require_status();
    var sliceBytesFor = ({ cost }) => 16 * Math.ceil(2 ** 16 / Math.max(4, cost));
    function* slicesOf(bytes, size) {
      const length = lengthOf(bytes);
      if (length <= size) yield bytes;
      else for (let start = 0; start < length; start += size) yield slice(bytes, start, Math.min(size, length - start));
    }
    function move(piece, output, at) {
      if (piece.length > 0) slice(output, at, piece.length).set(piece);
      wipe(piece);
      return at + piece.length;
    }
    function runToEnd(steps) {
      for (; ; ) {
        const { done, value } = steps.next();
        if (done) return value;
      }
    }
    async function runInTurns(steps, obstacle) {
      for (; ; ) {
        await setImmediate();
        const failure = obstacle();
        if (failure < 0) return failure;
        const { done, value } = steps.next();
        if (done) return value;
      }
    }
    function obstacleFor(buffers, signal) {
      const lengths = buffers.map(lengthOf);
      return () => {
        if (signal?.aborted) return status.ABORTED;
        return buffers.every((bytes, index) => lengthOf(bytes) === lengths[index]) ? 0 : status.BAD_ARGUMENT;
      };
    }
    module2.exports = { move, obstacleFor, runInTurns, runToEnd, sliceBytesFor, slicesOf };
  }
});

// lib/fallback/cmac.js
var require_cmac = __commonJS({
  "lib/fallback/cmac.js"(exports2, module2) {
    "use strict";
    var { lengthOf, slice, wipe } = require_bytes();
    var { createNodeCipher } = require_node_crypto();
    var { slicesOf } = require_slices();
    var ZEROS = new Uint8Array(16);
    function double(block) {
      const overflow = 135 & -(block[0] >> 7);
      for (let i = 0; i < 15; i++) block[i] = block[i] << 1 | block[i + 1] >> 7;
      block[15] = block[15] << 1 ^ overflow;
    }
    function cmac(secret, data) {
      const cbc = () => createNodeCipher(false, `aes-${8 * lengthOf(secret)}-cbc`, secret, ZEROS);
      const length = lengthOf(data);
      const lastBytes = length === 0 ? 0 : (length - 1) % 16 + 1;
      const last = cbc().update(ZEROS);
      double(last);
      if (lastBytes < 16) {
        double(last);
        last[lastBytes] ^= 128;
      }
      for (let i = 0; i < lastBytes; i++) last[i] ^= data[length - lastBytes + i];
      const chain = cbc();
      if (length > 16) for (const piece of slicesOf(slice(data, 0, length - lastBytes), 1 << 16)) wipe(chain.update(piece));
      const tag = chain.update(last);
      wipe(last);
      return tag;
    }
    module2.exports = { cmac };
  }
});

// lib/fallback/node-cipher.js
var require_node_cipher = __commonJS({
  "lib/fallback/node-cipher.js"(exports2, module2) {
    "use strict";
    var crypto = require("node:crypto");
    var backend = require_backend();
    var { lengthOf } = require_bytes();
    var { unsupported } = require_errors();
    var { inFipsMode } = require_fips();
    var { CTS_MODES } = require_modes();
    var { createNodeCipher } = require_node_crypto();
    var status = require_status();
    var NOTHING = Buffer.allocUnsafeSlow(128).subarray(0, 0);
    var nodeNames;
    function nodeName({ name, mode, bits }) {
      if (mode.name === "pcbc") return `aes-${bits}-cbc`;
      return mode.family === "wrap" && !mode.recent ? `id-aes${bits}-${mode.name}` : name;
    }
    function provides(algorithm) {
      nodeNames ??= new Set(crypto.getCiphers());
      return nodeNames.has(nodeName(algorithm)) && !(algorithm.mode.name === "pcbc" && inFipsMode());
    }
    function requireProvided(algorithm) {
      if (provides(algorithm)) return;
      const why = inFipsMode() ? "Node is in FIPS mode" : backend.reason;
      throw unsupported(`${algorithm.name} is unavailable: this runtime's node:crypto lacks it, and the native backend is off (${why})`);
    }
    function nodeOptions({ algorithm: { mode }, tagBytes, explicitTag, stealing }) {
      if (mode.name === "cbc-cts") return { ctsMode: CTS_MODES[stealing] };
      return explicitTag && mode.tagBytes.length > 0 ? { authTagLength: tagBytes } : void 0;
    }
    var openNodeCipher = (setup, secret, iv) => createNodeCipher(setup.decrypt, nodeName(setup.algorithm), secret, lengthOf(iv) > 0 ? iv : null, nodeOptions(setup));
    var withMemory = (bytes) => lengthOf(bytes) > 0 ? bytes : NOTHING;
    function statusOf(error) {
      const { message } = (
        /** @type {Error} */
        error
      );
      if (/duplicated keys/i.test(message)) return status.EQUAL_KEY_HALVES;
      if (/wrong.final.block.length|not.multiple.of.block.length|invalid final block length/i.test(message)) return status.BAD_LENGTH;
      if (/bad.decrypt/i.test(message)) return status.BAD_PADDING;
      if (/authenticate|add data in unsupported state/i.test(message)) return status.AUTH_FAILED;
      throw error;
    }
    module2.exports = { nodeName, nodeOptions, openNodeCipher, provides, requireProvided, statusOf, withMemory };
  }
});

// lib/fallback/pcbc.js
var require_pcbc = __commonJS({
  "lib/fallback/pcbc.js"(exports2, module2) {
    "use strict";
    var { allocate, lengthOf, shrink, wipe } = require_bytes();
    function unpaddedLength(block) {
      const count = block[15];
      let faults = count - 1 >>> 4;
      for (let i = 0; i < 16; i++) faults |= (block[i] ^ count) & 15 - i - count >> 8;
      return faults === 0 ? 16 - count : -1;
    }
    var Pcbc = class {
      #cbc;
      #decrypt;
      #padding = true;
      #previous = new Uint8Array(16);
      #pending = allocate(0);
      /** @param {import('node:crypto').Cipher} cbc @param {boolean} decrypt */
      constructor(cbc, decrypt) {
        this.#cbc = cbc.setAutoPadding(false);
        this.#decrypt = decrypt;
      }
      /** @param {boolean} padding */
      setAutoPadding(padding) {
        this.#padding = padding;
      }
      /** @param {Buffer} blocks a copy, which is wiped */
      #crypt(blocks) {
        const previous = this.#previous;
        const text = this.#decrypt ? this.#cbc.update(blocks) : blocks;
        for (let i = 0; i < text.length; i++) {
          const before = text[i];
          text[i] ^= previous[i & 15];
          previous[i & 15] = this.#decrypt ? text[i] : before;
        }
        const output = this.#decrypt ? text : this.#cbc.update(text);
        wipe(blocks);
        return output;
      }
      /** @param {Uint8Array} input */
      update(input) {
        const all = allocate(this.#pending.length + lengthOf(input));
        all.set(this.#pending);
        if (lengthOf(input) > 0) all.set(input, this.#pending.length);
        const kept = all.length % 16 || (this.#decrypt && this.#padding ? Math.min(16, all.length) : 0);
        wipe(this.#pending);
        this.#pending = all.subarray(all.length - kept);
        return this.#crypt(all.subarray(0, all.length - kept));
      }
      final() {
        const pending = this.#pending;
        try {
          if (this.#padding && !this.#decrypt) {
            const block = Buffer.alloc(16, 16 - pending.length);
            block.set(pending);
            return this.#crypt(block);
          }
          if (pending.length !== 16 && (pending.length > 0 || this.#padding)) throw new Error("wrong final block length");
          const last = this.#crypt(pending);
          const length = this.#padding ? unpaddedLength(last) : last.length;
          if (length >= 0) return shrink(last, length);
          wipe(last);
          throw new Error("bad decrypt");
        } finally {
          wipe(pending);
          wipe(this.#previous);
        }
      }
    };
    module2.exports = { Pcbc };
  }
});

// lib/fallback/incremental.js
var require_incremental = __commonJS({
  "lib/fallback/incremental.js"(exports2, module2) {
    "use strict";
    var { allocate, lengthOf, overlapsBadly, slice, wipe } = require_bytes();
    var status = require_status();
    var { openNodeCipher, statusOf } = require_node_cipher();
    var { Pcbc } = require_pcbc();
    var { move, obstacleFor, runInTurns, runToEnd, sliceBytesFor, slicesOf } = require_slices();
    var MAX_AAD_PIECE = 1 << 30;
    function advanced(iv, blocks) {
      const counter = BigInt.asUintN(128, BigInt(`0x${slice(iv, 0, 16).toString("hex")}`) + blocks);
      return Buffer.from(counter.toString(16).padStart(32, "0"), "hex");
    }
    var IncrementalSession = class {
      #cipher;
      #mode;
      #padded = true;
      padding = true;
      /** @param {Setup} setup @param {KeyObject | Uint8Array} secret @param {Uint8Array} iv */
      constructor(setup, secret, iv) {
        const { algorithm: { mode }, position, decrypt, tagBytes } = setup;
        const usable = mode.family === "ocb" && tagBytes === 0 ? { ...setup, tagBytes: 16 } : setup;
        const cipher = openNodeCipher(usable, secret, position ? advanced(iv, position / 16n) : iv);
        if (position) wipe(cipher.update(new Uint8Array(Number(position % 16n))));
        this.#cipher = mode.name === "pcbc" ? new Pcbc(cipher, decrypt) : cipher;
        this.#mode = mode;
      }
      #applyPadding() {
        if (this.#mode.family === "padded" && this.#padded !== this.padding) this.#cipher.setAutoPadding(this.padding);
        this.#padded = this.padding;
      }
      /** @param {Uint8Array} aad */
      addAad(aad) {
        if (lengthOf(aad) > 0) for (const piece of slicesOf(aad, MAX_AAD_PIECE)) this.#cipher.setAAD(piece);
        return 0;
      }
      /** @param {Uint8Array} tag */
      setTag(tag) {
        if (lengthOf(tag) > 0) this.#cipher.setAuthTag(tag);
      }
      /** @param {Uint8Array} input @returns {Buffer | number} */
      update(input) {
        this.#applyPadding();
        try {
          return this.#cipher.update(input);
        } catch (error) {
          return statusOf(error);
        }
      }
      /** @param {Uint8Array} input @param {Uint8Array} output @returns {import('./slices.js').Steps<number>} */
      *steps(input, output) {
        let written = 0;
        let waiting = allocate(0);
        for (const piece of slicesOf(input, sliceBytesFor(this.#mode))) {
          const result = this.update(piece);
          if (typeof result === "number") return result;
          written = move(waiting, output, written);
          waiting = result;
          yield;
        }
        return move(waiting, output, written);
      }
      /** @param {Uint8Array} input @param {Uint8Array} output */
      updateInto(input, output) {
        return overlapsBadly(input, output) ? status.OVERLAP : runToEnd(this.steps(input, output));
      }
      /** @param {Uint8Array} input @param {Uint8Array} output @param {AbortSignal} [signal] */
      updateAsync(input, output, signal) {
        return runInTurns(this.steps(input, output), obstacleFor([input, output], signal));
      }
      /** @returns {Buffer | number} */
      final() {
        this.#applyPadding();
        try {
          return this.#cipher.final();
        } catch (error) {
          return statusOf(error);
        }
      }
      /** @returns {Buffer} */
      tag() {
        return this.#cipher.getAuthTag();
      }
      /** node:crypto wipes a cipher when it is collected. */
      close() {
      }
    };
    module2.exports = { IncrementalSession };
  }
});

// lib/fallback/worker.js
var require_worker = __commonJS({
  "lib/fallback/worker.js"(exports2, module2) {
    "use strict";
    var { wipe } = require_bytes();
    var { threadCount } = require_threads();
    var SOURCE = `
  Promise.all([import('node:crypto'), import('node:worker_threads')]).then(([crypto, { parentPort, workerData }]) => {
    const { decrypt, create, aads, tag, data } = workerData;
    const reply = {};
    try {
      const cipher = (decrypt ? crypto.createDecipheriv : crypto.createCipheriv)(...create);
      if (tag) cipher.setAuthTag(tag);
      for (const aad of aads) cipher.setAAD(...aad);
      reply.text = cipher.update(data);
      cipher.final();
      if (!decrypt && /siv|ccm/.test(create[0])) reply.tag = cipher.getAuthTag();
    } catch (error) {
      reply.failure = error.message;
    }
    data.fill(0);
    parentPort.postMessage(reply, reply.text ? [reply.text.buffer] : []);
  });`;
    var running = 0;
    var waiting = [];
    function start(task, signal) {
      const { Worker } = require("node:worker_threads");
      const transferList = [
        /** @type {ArrayBuffer} */
        task.data.buffer
      ];
      const worker = new Worker(SOURCE, { eval: true, execArgv: [], workerData: task, transferList });
      const stop = () => void worker.terminate();
      signal?.addEventListener("abort", stop);
      return new Promise((resolve, reject) => {
        worker.once("message", resolve).once("error", reject).once("exit", () => resolve(void 0));
      }).finally(() => signal?.removeEventListener("abort", stop));
    }
    async function cryptInWorker(task, signal) {
      if (running < threadCount()) running++;
      else await new Promise((resolve) => waiting.push(() => resolve(void 0)));
      try {
        return signal?.aborted ? void 0 : await start(task, signal);
      } finally {
        wipe(task.data);
        const next = waiting.shift();
        if (next) next();
        else running--;
      }
    }
    module2.exports = { cryptInWorker };
  }
});

// lib/fallback/whole.js
var require_whole = __commonJS({
  "lib/fallback/whole.js"(exports2, module2) {
    "use strict";
    var { createSecretKey } = require("node:crypto");
    var { setImmediate } = require("node:timers/promises");
    var { allocate, copyOf, isBytes, lengthOf, overlapsBadly, wipe } = require_bytes();
    var { unsupported } = require_errors();
    var status = require_status();
    var { nodeName, nodeOptions, openNodeCipher, statusOf, withMemory } = require_node_cipher();
    var { move, obstacleFor, runInTurns, slicesOf } = require_slices();
    var { cryptInWorker } = require_worker();
    var MAX_BYTES = 2 ** 31 - 17;
    var COPY_SLICE = 1 << 18;
    var MIN_WORKER_WORK = 1 << 25;
    function* copySteps(from, to) {
      let at = 0;
      for (const piece of slicesOf(from, COPY_SLICE)) {
        if (lengthOf(piece) > 0) Uint8Array.prototype.set.call(to, piece, at);
        at += lengthOf(piece);
        yield;
      }
      return at;
    }
    var WholeSession = class {
      #setup;
      #secret;
      #iv;
      #cipher;
      /** @type {[aad: Uint8Array, options: { plaintextLength?: number }][]} */
      #aads = [];
      /** @type {Uint8Array | undefined} */
      #expectedTag;
      /** What a worker found at the end of the message. @type {{ tag?: Uint8Array, failure?: string } | undefined} */
      #ending;
      padding = true;
      /** @param {Setup} setup @param {KeyObject | Uint8Array} secret @param {Uint8Array} iv */
      constructor(setup, secret, iv) {
        this.#setup = setup;
        this.#secret = isBytes(secret) ? createSecretKey(secret) : secret;
        this.#iv = copyOf(iv);
        this.#cipher = openNodeCipher(setup, secret, iv);
      }
      /** @param {Uint8Array} aad @param {number} [plaintextLength] */
      addAad(aad, plaintextLength) {
        if (lengthOf(aad) === 0 && this.#setup.algorithm.mode.name === "gcm-siv") return 0;
        try {
          this.#cipher.setAAD(withMemory(aad), { plaintextLength });
        } catch {
          return status.BAD_LENGTH;
        }
        this.#aads.push([copyOf(aad), { plaintextLength }]);
        return 0;
      }
      /** @param {Uint8Array} tag */
      setTag(tag) {
        this.#expectedTag = copyOf(tag);
        this.#cipher.setAuthTag(tag);
      }
      /** @param {Uint8Array} input */
      #checkSize(input) {
        if (lengthOf(input) > MAX_BYTES) throw unsupported(`without the native backend, ${this.#setup.algorithm.name} takes less than 2 GiB`);
      }
      /** @param {Uint8Array} input @returns {Buffer | number} */
      update(input) {
        this.#checkSize(input);
        const declared = this.#aads[0]?.[1].plaintextLength;
        if (declared !== void 0 && declared !== lengthOf(input)) return status.BAD_LENGTH;
        try {
          return this.#cipher.update(withMemory(input));
        } catch (error) {
          return statusOf(error);
        }
      }
      /** @param {Uint8Array} input @param {Uint8Array} output */
      updateInto(input, output) {
        const result = overlapsBadly(input, output) ? status.OVERLAP : this.update(input);
        return typeof result === "number" ? result : move(result, output, 0);
      }
      /** @param {Uint8Array} input @param {Uint8Array} output @param {AbortSignal} [signal] */
      async updateAsync(input, output, signal) {
        const { algorithm, decrypt } = this.#setup;
        const obstacle = obstacleFor([input, output], signal);
        this.#checkSize(input);
        if (lengthOf(input) * algorithm.mode.cost < MIN_WORKER_WORK) {
          await setImmediate();
          return obstacle() || this.updateInto(input, output);
        }
        const data = allocate(lengthOf(input));
        const copied = await runInTurns(copySteps(input, data), obstacle);
        if (copied < 0) {
          wipe(data);
          return copied;
        }
        const iv = this.#iv.length > 0 ? this.#iv : null;
        const create = [nodeName(algorithm), this.#secret, iv, nodeOptions(this.#setup)];
        const reply = await cryptInWorker({ decrypt, create, aads: this.#aads, tag: this.#expectedTag, data }, signal);
        if (reply === void 0) return status.ABORTED;
        if (reply.text === void 0) return statusOf(new Error(reply.failure));
        this.#ending = reply;
        const written = await runInTurns(copySteps(reply.text, output), obstacle);
        await runInTurns(wipeSteps(reply.text), () => 0);
        return written;
      }
      /** @returns {Buffer | number} */
      final() {
        try {
          if (this.#ending?.failure) throw new Error(this.#ending.failure);
          return this.#ending || this.#setup.tagBytes === 0 ? allocate(0) : this.#cipher.final();
        } catch (error) {
          return statusOf(error);
        }
      }
      /** @returns {Buffer} */
      tag() {
        return this.#ending?.tag ? copyOf(this.#ending.tag) : this.#cipher.getAuthTag();
      }
      /** node:crypto wipes a cipher when it is collected. */
      close() {
      }
    };
    function* wipeSteps(bytes) {
      for (const piece of slicesOf(bytes, 16 * COPY_SLICE)) yield wipe(piece);
    }
    module2.exports = { WholeSession };
  }
});

// lib/fallback/session.js
var require_session2 = __commonJS({
  "lib/fallback/session.js"(exports2, module2) {
    "use strict";
    var { IncrementalSession } = require_incremental();
    var { requireProvided, statusOf } = require_node_cipher();
    var { WholeSession } = require_whole();
    var INCREMENTAL = ["padded", "stream", "gcm", "ocb"];
    function openSession(setup, secret, iv) {
      requireProvided(setup.algorithm);
      try {
        return new (INCREMENTAL.includes(setup.algorithm.mode.family) ? IncrementalSession : WholeSession)(setup, secret, iv);
      } catch (error) {
        return statusOf(error);
      }
    }
    module2.exports = { openSession };
  }
});

// lib/fallback/key.js
var require_key2 = __commonJS({
  "lib/fallback/key.js"(exports2, module2) {
    "use strict";
    var { createSecretKey, timingSafeEqual } = require("node:crypto");
    var { setImmediate } = require("node:timers/promises");
    var { EMPTY, allocate, copyOf, lengthOf, overlapsBadly, shrink, slice, wipe } = require_bytes();
    var { withSteadyBuffers } = require_steady();
    var status = require_status();
    var { requireProvided } = require_node_cipher();
    var { openSession } = require_session2();
    var { move, obstacleFor } = require_slices();
    var Transaction = class {
      /** @param {Request} request @param {KeyObject} secret @param {Uint8Array} output */
      constructor({ key: { setup }, decrypt, iv, aad, data, position }, secret, output) {
        const { algorithm, tagBytes, stealing } = setup;
        const isSiv = algorithm.mode.name === "siv";
        const sessionSetup = { algorithm, decrypt, ivBytes: lengthOf(iv), tagBytes, explicitTag: true, stealing, position };
        const session = (
          /** @type {Session} */
          openSession(sessionSetup, secret, isSiv ? EMPTY : iv)
        );
        session.padding = setup.padding;
        const textBytes = lengthOf(data) - (decrypt ? tagBytes : 0);
        if (decrypt && tagBytes > 0) session.setTag(slice(data, isSiv ? 0 : textBytes, tagBytes));
        if (aad) session.addAad(aad, algorithm.mode.family === "ccm" ? textBytes : void 0);
        if (isSiv && lengthOf(iv) > 0) session.addAad(iv);
        this.session = session;
        this.output = output;
        this.touched = Math.min(lengthOf(output), lengthOf(data) + (decrypt ? 0 : 32));
        this.tagBytes = decrypt ? 0 : tagBytes;
        this.textOffset = isSiv ? this.tagBytes : 0;
        const text = textBytes > 0 ? slice(data, isSiv && decrypt ? tagBytes : 0, textBytes) : EMPTY;
        this.target = lengthOf(output) > 0 ? slice(output, this.textOffset, lengthOf(output) - this.textOffset) : EMPTY;
        this.copy = overlapsBadly(text, this.target) ? copyOf(text) : void 0;
        this.text = this.copy ?? text;
      }
      /** @param {number} written by the session, or its failure */
      finish(written) {
        if (this.copy) wipe(this.copy);
        let last = written < 0 ? written : this.session.final();
        if (typeof last !== "number" && written + last.length > lengthOf(this.target)) last = status.NO_ROOM;
        if (typeof last === "number") {
          if (this.touched > 0 && lengthOf(this.output) >= this.touched) wipe(slice(this.output, 0, this.touched));
          return last;
        }
        const end = move(last, this.target, written);
        if (this.tagBytes > 0) move(this.session.tag(this.tagBytes), this.output, this.textOffset > 0 ? 0 : end);
        return end + this.tagBytes;
      }
    };
    var outcomeOf = (request, output, written) => written < 0 || request.output ? written : shrink(
      /** @type {Buffer} */
      output,
      written
    );
    var FallbackKey = class {
      /** @type {KeyObject | undefined} */
      #secret;
      /** @param {KeySetup} setup @param {KeyObject} secret */
      constructor(setup, secret) {
        this.setup = setup;
        this.#secret = secret;
      }
      get destroyed() {
        return this.#secret === void 0;
      }
      /** @param {Request} request */
      run(request) {
        const output = request.output ?? allocate(request.size);
        if (this.#secret === void 0) return status.BAD_ARGUMENT;
        if (request.output && overlapsBadly(request.data, output)) return status.OVERLAP;
        const transaction = new Transaction(request, this.#secret, output);
        return outcomeOf(request, output, transaction.finish(transaction.session.updateInto(transaction.text, transaction.target)));
      }
      /** @param {Request} request @param {AbortSignal} [signal] */
      async runAsync(request, signal) {
        const secret = this.#secret;
        const output = request.output ?? allocate(request.size);
        if (secret === void 0) return status.BAD_ARGUMENT;
        if (request.output && overlapsBadly(request.data, output)) return status.OVERLAP;
        const written = await withSteadyBuffers(request.data, request.aad, request.output, async (data, aad) => {
          const transaction = new Transaction({ ...request, data, aad }, secret, output);
          const obstacle = obstacleFor([data, output], signal);
          await setImmediate();
          return obstacle() || transaction.finish(await transaction.session.updateAsync(transaction.text, transaction.target, signal));
        });
        return outcomeOf(request, output, written);
      }
      /** node:crypto wipes a KeyObject when it is collected. */
      destroy() {
        this.#secret = void 0;
      }
    };
    function openKey(setup, secret) {
      requireProvided(setup.algorithm);
      const half = lengthOf(secret) / 2;
      if (setup.algorithm.mode.name === "xts" && timingSafeEqual(slice(secret, 0, half), slice(secret, half, half))) {
        return status.EQUAL_KEY_HALVES;
      }
      return new FallbackKey(setup, createSecretKey(secret));
    }
    module2.exports = { openKey };
  }
});

// lib/fallback/index.js
var require_fallback = __commonJS({
  "lib/fallback/index.js"(exports2, module2) {
    "use strict";
    var { bufferOf, lengthOf, offsetOf, overlapsBadly } = require_bytes();
    var status = require_status();
    var { cmac } = require_cmac();
    var { openKey } = require_key2();
    var { provides } = require_node_cipher();
    var { openSession } = require_session2();
    function itemsCollide(requests) {
      const byBuffer = /* @__PURE__ */ new Map();
      requests.forEach(({ output, data, aad }, item) => [output, data, aad].forEach((bytes, index) => {
        if (!bytes || lengthOf(bytes) === 0) return;
        const spans = byBuffer.get(bufferOf(bytes)) ?? [];
        byBuffer.set(bufferOf(bytes), spans);
        spans.push({ start: offsetOf(bytes), end: offsetOf(bytes) + lengthOf(bytes), item, written: index === 0 });
      }));
      for (const spans of byBuffer.values()) {
        if (!spans.some(({ written }) => written)) continue;
        let open = [];
        for (const span of spans.sort((a, b) => a.start - b.start)) {
          open = open.filter(({ end }) => end > span.start);
          if (open.some(({ item, written }) => item !== span.item && (written || span.written))) return true;
          open.push(span);
        }
      }
      return false;
    }
    function runBatch(requests, decrypt) {
      if (requests.some(({ output }) => output)) {
        const sound = requests.filter(({ data, output }) => !output || !overlapsBadly(data, output));
        if (!decrypt && sound.length < requests.length || itemsCollide(sound)) return status.OVERLAP;
      }
      return requests.map((request) => request.key.run(request));
    }
    module2.exports = { cmac, openKey, openSession, provides, runBatch };
  }
});

// lib/engine.js
var require_engine = __commonJS({
  "lib/engine.js"(exports2, module2) {
    "use strict";
    var backend = require_backend();
    var { inFipsMode } = require_fips();
    var native = backend.addon && require_native();
    var fallback;
    var fallbackEngine = () => fallback ??= require_fallback();
    var engine = () => native !== void 0 && !inFipsMode() ? native : fallbackEngine();
    module2.exports = { engine, fallbackEngine };
  }
});

// lib/dropin/catalog.js
var require_catalog = __commonJS({
  "lib/dropin/catalog.js"(exports2, module2) {
    "use strict";
    var crypto = require("node:crypto");
    var { engine } = require_engine();
    var { inFipsMode } = require_fips();
    var { ALGORITHMS, aliases, findAlgorithm } = require_modes();
    var isOurs = (algorithm) => !inFipsMode() && engine().provides(algorithm);
    function getCiphers() {
      const names = crypto.getCiphers();
      const listed = new Set(names.map((name) => name.toLowerCase()));
      const ours = ALGORITHMS.filter(isOurs).flatMap(({ name, mode, bits }) => [name, ...aliases(mode, bits)]);
      return [...names, ...ours.filter((name) => !listed.has(name) && !name.includes("."))].sort();
    }
    function getCipherInfo(nameOrNid, options) {
      const known = crypto.getCipherInfo(nameOrNid, options);
      const algorithm = findAlgorithm(nameOrNid);
      if (known || !algorithm || !isOurs(algorithm) || crypto.getCipherInfo(nameOrNid)) return known;
      const { name, mode, bits, keyBytes } = algorithm;
      const sameInNode = [name, ...aliases(mode, bits)].find((alias) => crypto.getCipherInfo(alias));
      if (sameInNode) return crypto.getCipherInfo(sameInNode, options);
      if ((options?.keyLength ?? keyBytes) !== keyBytes || (options?.ivLength ?? mode.maxIv) !== mode.maxIv) return void 0;
      return {
        mode: mode.infoMode,
        name,
        blockSize: mode.blockSize,
        ...mode.maxIv > 0 && { ivLength: mode.maxIv },
        keyLength: keyBytes
      };
    }
    module2.exports = { getCipherInfo, getCiphers };
  }
});

// lib/dropin/arguments.js
var require_arguments = __commonJS({
  "lib/dropin/arguments.js"(exports2, module2) {
    "use strict";
    var { Buffer: Buffer2 } = require("node:buffer");
    var { binaryBytes } = require_bytes();
    var ABSENT = -1;
    var INVALID = -2;
    function readUint32(value) {
      if (value === void 0 || value === null) return ABSENT;
      return typeof value === "number" && value >>> 0 === value ? value >>> 0 : INVALID;
    }
    var isOptionalString = (value) => value === void 0 || value === null || typeof value === "string";
    function textOrBytes(value, encoding) {
      if (typeof value !== "string") return binaryBytes(value);
      return Buffer2.from(value, encoding === "buffer" ? "utf8" : encoding);
    }
    var decodeData = (text, encoding) => Buffer2.from(text, Buffer2.isEncoding(encoding) ? encoding : "utf8");
    module2.exports = { ABSENT, INVALID, decodeData, isOptionalString, readUint32, textOrBytes };
  }
});

// lib/dropin/node-errors.js
var require_node_errors = __commonJS({
  "lib/dropin/node-errors.js"(exports2, module2) {
    "use strict";
    var { codedError } = require_errors();
    function opensslError(code, number, reason) {
      const library = "Provider routines";
      return Object.assign(new Error(`error:${number}:${library}::${reason}`), { library, reason, code });
    }
    var invalidTag = (message) => codedError(TypeError, "ERR_CRYPTO_INVALID_AUTH_TAG", message);
    module2.exports = {
      invalidIv: () => codedError(TypeError, "ERR_CRYPTO_INVALID_IV", "Invalid initialization vector"),
      invalidKeyLength: () => codedError(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length"),
      invalidTagLength: (length) => invalidTag(`Invalid authentication tag length: ${length}`),
      tagLengthRequired: (name) => invalidTag(`authTagLength required for ${name}`),
      unsupportedOption: (name, option) => codedError(Error, "ERR_CRYPTO_UNSUPPORTED_OPERATION", `${name} does not support the ${option} option`),
      invalidMessageLength: () => codedError(RangeError, "ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length"),
      plaintextLengthRequired: () => codedError(TypeError, "ERR_MISSING_ARGS", "options.plaintextLength required for CCM mode with AAD"),
      tooLarge: (message) => codedError(RangeError, "ERR_OUT_OF_RANGE", message),
      invalidState: () => codedError(Error, "ERR_CRYPTO_INVALID_STATE", "Invalid state"),
      invalidOperation: (method) => codedError(Error, "ERR_CRYPTO_INVALID_STATE", `Invalid state for operation ${method}`),
      cannotAddData: () => new Error("Trying to add data in unsupported state"),
      cannotAuthenticate: () => new Error("Unsupported state or unable to authenticate data"),
      unsupportedState: () => new Error("Unsupported state"),
      badDecrypt: () => opensslError("ERR_OSSL_BAD_DECRYPT", "1C800064", "bad decrypt"),
      wrongFinalBlockLength: () => opensslError("ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", "1C80006B", "wrong final block length"),
      duplicatedKeys: () => opensslError("ERR_OSSL_XTS_DUPLICATED_KEYS", "1C800095", "xts duplicated keys"),
      tagNotSet: () => opensslError("ERR_OSSL_TAG_NOT_SET", "1C800077", "tag not set")
    };
  }
});

// lib/dropin/flow.js
var require_flow = __commonJS({
  "lib/dropin/flow.js"(exports2, module2) {
    "use strict";
    var { allocate, lengthOf, shrink } = require_bytes();
    var { abortError, errorForStatus, invalidState, outputTooSmall } = require_errors();
    var { isWorthAThread } = require_modes();
    var status = require_status();
    var errors = require_node_errors();
    var MAX_INT32 = 2 ** 31 - 1;
    var interrupted = () => invalidState("the cipher cannot be used: an earlier call on it did not return");
    var Flow = class {
      /**
       * Every family's fields are set here. A subclass with fields of its own would add a tenth to a short message.
       * @param {Setup} setup @param {Session} session
       */
      constructor(setup, session) {
        this.setup = setup;
        this.session = session;
        this.started = false;
        this.ended = false;
        this.failed = false;
        this.busy = false;
        this.inCall = false;
        this.hasTag = false;
        this.pending = 0;
        this.declaredLength = -1;
      }
      /**
       * Throws if `update` may not take so many bytes now; else gives the size of its output. Changes nothing.
       * @param {number} length
       */
      admit(length) {
        return length;
      }
      /** The session has taken so many bytes. @param {number} length @param {number} outputBytes */
      record(length, outputBytes) {
        this.started = true;
        this.pending += length - outputBytes;
      }
      /** Throws, or gives what `update` returns in spite of the failure. @param {number} failure @returns {Buffer} */
      updateFailed(failure) {
        throw failure === status.BAD_LENGTH || failure === status.AUTH_FAILED ? errors.cannotAddData() : errorForStatus(failure);
      }
      /** @param {number} length */
      checkUpdate(length) {
        if (this.inCall && !this.ended) throw interrupted();
        if (length > MAX_INT32) throw errors.tooLarge("data is too long");
        if (this.ended || length > MAX_INT32 - this.setup.algorithm.mode.blockSize) throw errors.cannotAddData();
        return this.admit(length);
      }
      /** Whether an input of this length gives nothing, without reaching the session. @param {number} _length */
      ignores(_length) {
        return false;
      }
      /** @param {Uint8Array} input */
      update(input) {
        const length = lengthOf(input);
        const outputBytes = this.checkUpdate(length);
        this.inCall = true;
        const output = this.ignores(length) ? allocate(0) : this.session.update(input, outputBytes);
        if (typeof output !== "number") this.record(length, outputBytes);
        this.inCall = false;
        return typeof output === "number" ? this.updateFailed(output) : output;
      }
      /** @param {Uint8Array} input @param {Uint8Array} output */
      updateInto(input, output) {
        const length = lengthOf(input);
        const outputBytes = this.checkUpdate(length);
        if (lengthOf(output) < outputBytes) throw outputTooSmall(outputBytes, lengthOf(output));
        this.inCall = true;
        const written = this.ignores(length) ? 0 : this.session.updateInto(input, output);
        if (written >= 0) this.record(length, outputBytes);
        this.inCall = false;
        return written < 0 ? this.updateFailed(written).length : written;
      }
      /** @param {Uint8Array} input @param {AbortSignal} [signal] */
      async updateAsync(input, signal) {
        if (signal?.aborted) throw abortError(signal);
        const length = lengthOf(input);
        const outputBytes = this.checkUpdate(length);
        this.busy = true;
        try {
          if (!isWorthAThread(this.setup.algorithm.mode, length)) return await this.update(input);
          const output = allocate(outputBytes);
          this.inCall = true;
          const written = await this.session.updateAsync(input, output, signal);
          if (written === status.ABORTED || written === status.BAD_ARGUMENT) {
            this.end();
            throw written === status.ABORTED ? abortError(signal) : errorForStatus(written);
          }
          if (written >= 0) this.record(length, outputBytes);
          const exact = written < 0 ? void 0 : shrink(output, written);
          this.inCall = false;
          return exact ?? this.updateFailed(written);
        } finally {
          this.busy = false;
        }
      }
      /** Whether the session took it. @param {Uint8Array} aad @param {number} [plaintextLength] */
      feedAad(aad, plaintextLength) {
        if (this.inCall) throw interrupted();
        this.inCall = true;
        const outcome = this.session.addAad(aad, plaintextLength);
        this.inCall = false;
        return outcome >= 0;
      }
      /** Gives up the message, and wipes its state. */
      end() {
        this.ended = true;
        this.session.close();
      }
      /** Throws if the message cannot end here. */
      beforeFinal() {
      }
      /** @param {number} failure */
      finalError(failure) {
        if (failure === status.BAD_PADDING) return errors.badDecrypt();
        if (failure === status.BAD_LENGTH) return errors.wrongFinalBlockLength();
        return failure === status.AUTH_FAILED ? errors.cannotAuthenticate() : errorForStatus(failure);
      }
      final() {
        if (this.ended) throw errors.invalidState();
        this.ended = true;
        try {
          if (this.inCall) throw interrupted();
          this.beforeFinal();
        } catch (error) {
          this.end();
          throw error;
        }
        const last = this.session.final();
        if (typeof last === "number") throw this.finalError(last);
        this.hasTag = true;
        return last;
      }
      /** @param {boolean} padding */
      setPadding(padding) {
        if (this.ended) throw errors.invalidOperation("setAutoPadding");
        this.session.padding = padding;
      }
      /** @param {Uint8Array} _aad @param {number} _plaintextLength negative if not given @returns {void} */
      addAad(_aad, _plaintextLength) {
        throw errors.invalidOperation("setAAD");
      }
      /** @param {Uint8Array} _tag @returns {void} */
      setTag(_tag) {
        throw errors.invalidOperation("setAuthTag");
      }
      /** @returns {Buffer} */
      getTag() {
        throw errors.invalidOperation("getAuthTag");
      }
    };
    var FLOW = /* @__PURE__ */ Symbol("flow");
    function flowOf(cipher) {
      const flow = cipher[FLOW];
      if (flow?.busy) throw invalidState("the cipher cannot be used until its asynchronous update has settled");
      return flow;
    }
    module2.exports = { FLOW, Flow, MAX_INT32, flowOf };
  }
});

// lib/dropin/extras.js
var require_extras = __commonJS({
  "lib/dropin/extras.js"(exports2, module2) {
    "use strict";
    var { viewBytes, wipe } = require_bytes();
    var { invalidArgument, unsupported } = require_errors();
    var { readOptions, readOutput, readSignal } = require_options();
    var { decodeData } = require_arguments();
    var { FLOW, flowOf } = require_flow();
    var streamControllers = /* @__PURE__ */ new WeakMap();
    function aesFlow(cipher, method) {
      const flow = flowOf(cipher);
      if (flow === void 0) throw unsupported(`${method} needs an AES cipher`);
      return flow;
    }
    function readBytes(data) {
      const bytes = viewBytes(data);
      if (bytes === void 0) throw invalidArgument("data", "a Buffer, a typed array or a DataView");
      return bytes;
    }
    async function updateInBackground(flow, data, encoding, signal) {
      if (typeof data !== "string") return flow.updateAsync(readBytes(data), signal);
      const bytes = decodeData(data, encoding);
      try {
        return await flow.updateAsync(bytes, signal);
      } finally {
        wipe(bytes);
      }
    }
    function transformInBackground(stream, flow, chunk, encoding, callback) {
      const controller = streamControllers.get(stream) ?? new AbortController();
      streamControllers.set(stream, controller);
      updateInBackground(flow, chunk, encoding, controller.signal).then(
        (output) => process.nextTick(callback, null, output),
        (error) => process.nextTick(callback, error)
      );
    }
    var EXTRA_METHODS = {
      /** @param {unknown} data @param {unknown} output */
      updateInto(data, output) {
        return aesFlow(this, "updateInto").updateInto(readBytes(data), readOutput(output));
      },
      /** @param {unknown} data @param {unknown} [options] */
      async updateAsync(data, options) {
        const signal = readSignal(readOptions(options).signal);
        return updateInBackground(aesFlow(this, "updateAsync"), data, "utf8", signal);
      },
      /**
       * node:crypto's ciphers outlive their streams, so only an asynchronous one ends here.
       * @this {any} @param {Error | null} error @param {(error: Error | null) => void} callback
       */
      _destroy(error, callback) {
        if (this._options?.async === true) {
          streamControllers.get(this)?.abort();
          this[FLOW]?.end();
        }
        callback(error);
      }
    };
    module2.exports = { EXTRA_METHODS, transformInBackground };
  }
});

// lib/dropin/lazy-stream.js
var require_lazy_stream = __commonJS({
  "lib/dropin/lazy-stream.js"(exports2, module2) {
    "use strict";
    var { Transform } = require("node:stream");
    var STATES = ["_readableState", "_writableState"];
    var define = (cipher, name, value) => Object.defineProperty(cipher, name, { value, writable: true, enumerable: true, configurable: true });
    function ensureLazyStream(prototype) {
      if (STATES[0] in prototype) return;
      for (const name of STATES) {
        Object.defineProperty(prototype, name, {
          configurable: true,
          get() {
            Reflect.apply(Transform, this, [this._options]);
            return this[name];
          },
          set(value) {
            define(this, name, value);
          }
        });
      }
    }
    module2.exports = { ensureLazyStream };
  }
});

// lib/dropin/running-node.js
var require_running_node = __commonJS({
  "lib/dropin/running-node.js"(exports2, module2) {
    "use strict";
    var { invalidArgument } = require_errors();
    var { createNodeCipher } = require_node_crypto();
    var dummy = (length) => Uint8Array.from({ length }, (_, index) => index);
    function succeeds(attempt) {
      let answer;
      return () => {
        if (answer === void 0) {
          try {
            attempt();
            answer = true;
          } catch (error) {
            if (error instanceof RangeError && !("code" in error)) throw error;
            answer = false;
          }
        }
        return answer;
      };
    }
    var gcm = (decrypt) => createNodeCipher(decrypt, "aes-128-gcm", dummy(16), dummy(12));
    var xts = () => createNodeCipher(false, "aes-128-xts", dummy(32), dummy(16));
    function rejectLikeNode(call, argument, decrypt = false) {
      call(gcm(decrypt));
      throw invalidArgument(argument, "of a type and value that node:crypto takes");
    }
    module2.exports = {
      dummy,
      rejectLikeNode,
      // This also gives the deprecation warning of the versions that have one.
      takesUnannouncedShortTag: succeeds(() => gcm(true).setAuthTag(dummy(12))),
      takesSecondMessage: succeeds(() => {
        const cipher = xts();
        cipher.update(dummy(16));
        cipher.update(dummy(16));
      }),
      finishesWithoutMessage: succeeds(() => xts().final()),
      finishesCcmWithoutMessage: succeeds(() => createNodeCipher(false, "aes-128-ccm", dummy(16), dummy(12), { authTagLength: 16 }).final()),
      ignoresModeOptions: succeeds(() => createNodeCipher(false, "aes-128-cbc", dummy(16), dummy(16), { ctsMode: "CS1" }))
    };
  }
});

// lib/dropin/authenticated-flows.js
var require_authenticated_flows = __commonJS({
  "lib/dropin/authenticated-flows.js"(exports2, module2) {
    "use strict";
    var { EMPTY, allocate, lengthOf } = require_bytes();
    var { maxMessageBytes } = require_modes();
    var status = require_status();
    var { Flow } = require_flow();
    var errors = require_node_errors();
    var node = require_running_node();
    var AuthenticatedFlow = class extends Flow {
      /** @param {number} _length */
      takesAad(_length) {
        return true;
      }
      /** @override @param {Uint8Array} aad @param {number} _plaintextLength */
      addAad(aad, _plaintextLength) {
        if (this.ended || !this.takesAad(lengthOf(aad)) || !this.feedAad(aad)) throw errors.invalidOperation("setAAD");
      }
      /** @param {number} length */
      takesTagLength(length) {
        return length === this.setup.tagBytes;
      }
      /** @override @param {Uint8Array} tag */
      setTag(tag) {
        if (this.ended || this.hasTag || !this.setup.decrypt) throw errors.invalidOperation("setAuthTag");
        if (!this.takesTagLength(lengthOf(tag))) throw errors.invalidTagLength(lengthOf(tag));
        this.session.setTag(tag);
        this.hasTag = true;
      }
      /** @override */
      getTag() {
        if (this.setup.decrypt || !this.hasTag) throw errors.invalidOperation("getAuthTag");
        return this.session.tag(this.setup.tagBytes);
      }
    };
    var GcmFlow = class extends AuthenticatedFlow {
      /** @override @param {number} length */
      record(length) {
        if (length > 0) this.started = true;
      }
      /** @override @param {number} length */
      takesAad(length) {
        return !this.started || length === 0;
      }
      /** @override @param {number} length */
      takesTagLength(length) {
        const { tagBytes, explicitTag, algorithm } = this.setup;
        return length === tagBytes || !explicitTag && algorithm.mode.tagBytes.includes(length) && node.takesUnannouncedShortTag();
      }
    };
    var OcbFlow = class extends AuthenticatedFlow {
      /** @override @param {number} length */
      admit(length) {
        if (this.setup.tagBytes === 0) throw errors.cannotAddData();
        return this.pending + length - (this.pending + length) % 16;
      }
      /** @override */
      takesAad() {
        return this.setup.tagBytes > 0;
      }
      /** @override */
      beforeFinal() {
        if (this.setup.tagBytes === 0) throw errors.cannotAuthenticate();
      }
    };
    var WholeMessageFlow = class extends AuthenticatedFlow {
      /** @override @param {number} length */
      admit(length) {
        if (this.started) throw errors.cannotAddData();
        return length;
      }
      /** @override @param {number} failure */
      updateFailed(failure) {
        if (!this.setup.decrypt || failure !== status.AUTH_FAILED && failure !== status.BAD_LENGTH) {
          return super.updateFailed(failure);
        }
        this.started = this.failed = true;
        return allocate(0);
      }
      /** @override */
      beforeFinal() {
        if (this.failed || !this.started) throw errors.cannotAuthenticate();
      }
    };
    var CcmFlow = class extends WholeMessageFlow {
      /** @param {number} length */
      checkLength(length) {
        if (length > maxMessageBytes(this.setup.algorithm.mode, this.setup.ivBytes)) throw errors.invalidMessageLength();
      }
      /** @override @param {number} length */
      admit(length) {
        this.checkLength(length);
        return super.admit(length);
      }
      /** @override @param {Uint8Array} aad @param {number} plaintextLength */
      addAad(aad, plaintextLength) {
        if (this.ended) throw errors.invalidOperation("setAAD");
        if (plaintextLength < 0) throw errors.plaintextLengthRequired();
        this.checkLength(plaintextLength);
        if (this.started || this.declaredLength >= 0 || !this.feedAad(aad, plaintextLength)) {
          throw errors.invalidOperation("setAAD");
        }
        this.declaredLength = plaintextLength;
      }
      /** @override */
      beforeFinal() {
        if (!this.started && !this.setup.decrypt) {
          if (!node.finishesCcmWithoutMessage()) throw errors.tagNotSet();
          if (this.declaredLength <= 0) this.started = typeof this.session.update(EMPTY, 0) !== "number";
        }
        super.beforeFinal();
      }
    };
    var SivFlow = class extends WholeMessageFlow {
      /** @override */
      takesAad() {
        return !this.started;
      }
      /** @override @param {Uint8Array} tag */
      setTag(tag) {
        if (this.started) throw errors.invalidOperation("setAuthTag");
        super.setTag(tag);
      }
    };
    module2.exports = { CcmFlow, GcmFlow, OcbFlow, SivFlow };
  }
});

// lib/dropin/plain-flows.js
var require_plain_flows = __commonJS({
  "lib/dropin/plain-flows.js"(exports2, module2) {
    "use strict";
    var { takesLength, wrappedBytes } = require_modes();
    var { Flow } = require_flow();
    var errors = require_node_errors();
    var node = require_running_node();
    var PaddedFlow = class extends Flow {
      /** @override @param {number} length */
      admit(length) {
        const total = this.pending + length;
        const rest = total % 16;
        return rest === 0 && total > 0 && this.setup.decrypt && this.session.padding ? total - 16 : total - rest;
      }
    };
    var UnitFlow = class extends Flow {
      /** @override @param {number} length */
      admit(length) {
        const { algorithm: { mode }, decrypt } = this.setup;
        if (this.started && (mode.recent || !node.takesSecondMessage())) throw errors.cannotAddData();
        if (!takesLength(mode, decrypt, length) && !this.ignores(length)) throw errors.cannotAddData();
        return length;
      }
      /** @override */
      beforeFinal() {
        if (!this.started && (this.setup.algorithm.mode.recent || !node.finishesWithoutMessage())) throw errors.unsupportedState();
      }
    };
    var WrapFlow = class extends UnitFlow {
      /** @override @param {number} length */
      ignores(length) {
        return length === 0;
      }
      /** @override @param {number} length */
      admit(length) {
        super.admit(length);
        if (length === 0) return 0;
        return this.setup.decrypt ? length - 8 : wrappedBytes(length);
      }
    };
    module2.exports = { PaddedFlow, UnitFlow, WrapFlow };
  }
});

// lib/dropin/open.js
var require_open = __commonJS({
  "lib/dropin/open.js"(exports2, module2) {
    "use strict";
    var { EMPTY, binaryBytes, lengthOf, wipe } = require_bytes();
    var { engine } = require_engine();
    var { errorForStatus, invalidArgument } = require_errors();
    var { CTS_MODES, MODES } = require_modes();
    var { createNodeCipher } = require_node_crypto();
    var { exportSecret, readPosition } = require_options();
    var status = require_status();
    var { ABSENT, INVALID, isOptionalString, readUint32, textOrBytes } = require_arguments();
    var { CcmFlow, GcmFlow, OcbFlow, SivFlow } = require_authenticated_flows();
    var { Flow } = require_flow();
    var errors = require_node_errors();
    var { PaddedFlow, UnitFlow, WrapFlow } = require_plain_flows();
    var node = require_running_node();
    var FLOW_BY_FAMILY = {
      stream: Flow,
      padded: PaddedFlow,
      unit: UnitFlow,
      wrap: WrapFlow,
      gcm: GcmFlow,
      ocb: OcbFlow,
      ccm: CcmFlow,
      siv: SivFlow
    };
    var FLOW_BY_MODE = MODES.map(({ family }) => FLOW_BY_FAMILY[family]);
    var NO_OPTIONS = Object.freeze({});
    var NO_TAG_LENGTH = 2 ** 32 - 1;
    function readStealing(name, mode, ctsMode, xtsStandard) {
      const steals = mode.name === "cbc-cts";
      if (!steals && node.ignoresModeOptions()) return 0;
      if (xtsStandard !== void 0) throw errors.unsupportedOption(name, "xtsStandard");
      if (!steals) throw errors.unsupportedOption(name, "ctsMode");
      const index = CTS_MODES.findIndex((each) => each === ctsMode);
      if (index >= 0) return index;
      const error = invalidArgument("options.ctsMode", `one of ${CTS_MODES.join(", ")}`);
      throw Object.assign(error, { code: typeof ctsMode === "string" ? "ERR_INVALID_ARG_VALUE" : "ERR_INVALID_ARG_TYPE" });
    }
    function readTagBytes(name, { family, tagBytes }, requested) {
      if (tagBytes.length === 0) return 0;
      if (requested === ABSENT) {
        if (family === "ccm" || family === "ocb") throw errors.tagLengthRequired(name);
        return 16;
      }
      if (tagBytes.includes(requested) || family === "ocb" && requested === 0) return requested;
      throw errors.invalidTagLength(requested);
    }
    function start(algorithm, decrypt, name, secret, givenIv, options) {
      const { mode } = algorithm;
      const iv = givenIv === null ? EMPTY : textOrBytes(givenIv);
      const authTagLength = readUint32(options.authTagLength);
      if (secret === void 0 || iv === void 0 || authTagLength === INVALID) return void 0;
      const ctsMode = options.ctsMode ?? void 0;
      const xtsStandard = options.xtsStandard ?? void 0;
      const position = readPosition(mode, options.position);
      const stealing = ctsMode === void 0 && xtsStandard === void 0 ? 0 : readStealing(name, mode, ctsMode, xtsStandard);
      const ivBytes = lengthOf(iv);
      if (ivBytes < mode.minIv || ivBytes > mode.maxIv) throw errors.invalidIv();
      const explicitTag = authTagLength !== ABSENT && authTagLength !== NO_TAG_LENGTH;
      const tagBytes = readTagBytes(name, mode, explicitTag ? authTagLength : ABSENT);
      if (lengthOf(secret) !== algorithm.keyBytes) throw errors.invalidKeyLength();
      const setup = { algorithm, decrypt, ivBytes, tagBytes, explicitTag, stealing, position };
      const session = engine().openSession(setup, secret, iv);
      if (typeof session === "number") throw session === status.EQUAL_KEY_HALVES ? errors.duplicatedKeys() : errorForStatus(session);
      return new FLOW_BY_MODE[mode.id](setup, session);
    }
    function openFlow(algorithm, decrypt, name, key, iv, options) {
      const given = options ?? NO_OPTIONS;
      const { encoding } = given;
      const callersSecret = binaryBytes(key);
      const copiedSecret = callersSecret === void 0 && isOptionalString(encoding) ? textOrBytes(key, encoding) ?? exportSecret(key) : void 0;
      let flow;
      try {
        if (isOptionalString(encoding)) flow = start(algorithm, decrypt, name, callersSecret ?? copiedSecret, iv, given);
      } catch (error) {
        if (given.ctsMode !== void 0 || given.xtsStandard !== void 0) rethrowIfNodeDisagrees(decrypt, name, key, iv, options);
        throw error;
      } finally {
        if (copiedSecret !== void 0) wipe(copiedSecret);
      }
      if (flow !== void 0) return flow;
      const { authTagLength } = given;
      return node.rejectLikeNode(() => createNodeCipher(decrypt, "", key, iv, { encoding, authTagLength }), "each argument");
    }
    function rethrowIfNodeDisagrees(decrypt, name, key, iv, options) {
      if (node.ignoresModeOptions()) return;
      try {
        createNodeCipher(decrypt, name, key, iv, options);
      } catch (error) {
        if (
          /** @type {{ code?: string }} */
          error.code !== "ERR_CRYPTO_UNKNOWN_CIPHER"
        ) throw error;
      }
    }
    module2.exports = { openFlow };
  }
});

// lib/dropin/cipheriv.js
var require_cipheriv = __commonJS({
  "lib/dropin/cipheriv.js"(exports2, module2) {
    "use strict";
    var { StringDecoder } = require("node:string_decoder");
    var { lengthOf, viewBytes, wipe } = require_bytes();
    var { inFipsMode } = require_fips();
    var { findAlgorithm } = require_modes();
    var { NodeCipheriv, NodeDecipheriv, createNodeCipher } = require_node_crypto();
    var { INVALID, decodeData, isOptionalString, readUint32, textOrBytes } = require_arguments();
    var { EXTRA_METHODS, transformInBackground } = require_extras();
    var { FLOW, MAX_INT32, flowOf } = require_flow();
    var { ensureLazyStream } = require_lazy_stream();
    var errors = require_node_errors();
    var { openFlow } = require_open();
    var { rejectLikeNode } = require_running_node();
    var ourAlgorithm = (name, options) => !inFipsMode() || options?.position !== void 0 || options?.async === true ? findAlgorithm(name) : void 0;
    function attach(cipher, flow, options) {
      cipher._decoder = null;
      cipher._options = options;
      cipher[FLOW] = flow;
      return cipher;
    }
    function construct(cipher, decrypt, name, key, iv, options) {
      const algorithm = ourAlgorithm(name, options);
      if (algorithm === void 0) (decrypt ? NodeDecipheriv : NodeCipheriv).call(cipher, name, key, iv, options);
      else attach(cipher, openFlow(algorithm, decrypt, name, key, iv, options), options);
    }
    function Cipheriv(name, key, iv, options) {
      if (!(this instanceof NodeCipheriv)) return new /** @type {any} */
      Cipheriv(name, key, iv, options);
      construct(this, false, name, key, iv, options);
    }
    function Decipheriv(name, key, iv, options) {
      if (!(this instanceof NodeDecipheriv)) return new /** @type {any} */
      Decipheriv(name, key, iv, options);
      construct(this, true, name, key, iv, options);
    }
    function bare(Class) {
      return Object.assign(
        /** @type {any} */
        (function() {
        }),
        { prototype: Class.prototype }
      );
    }
    var BareCipheriv = bare(Cipheriv);
    var BareDecipheriv = bare(Decipheriv);
    function createCipheriv(name, key, iv, options) {
      const algorithm = ourAlgorithm(name, options);
      if (algorithm === void 0) return createNodeCipher(false, name, key, iv, options);
      return attach(new BareCipheriv(), openFlow(algorithm, false, name, key, iv, options), options);
    }
    function createDecipheriv(name, key, iv, options) {
      const algorithm = ourAlgorithm(name, options);
      if (algorithm === void 0) return createNodeCipher(true, name, key, iv, options);
      return attach(new BareDecipheriv(), openFlow(algorithm, true, name, key, iv, options), options);
    }
    function updateWith(flow, data, encoding) {
      if (typeof data !== "string") {
        return flow.update(viewBytes(data) ?? rejectLikeNode((cipher) => cipher.update(data), "data"));
      }
      const bytes = decodeData(data, encoding);
      try {
        return flow.update(bytes);
      } finally {
        wipe(bytes);
      }
    }
    function decoderFor(cipher, encoding) {
      const decoder = cipher._decoder ??= new StringDecoder(encoding);
      const wanted = encoding === decoder.encoding ? decoder : new StringDecoder(encoding);
      if (wanted.encoding === decoder.encoding) return decoder;
      return rejectLikeNode((other) => {
        other.update("", void 0, decoder.encoding);
        other.update("", void 0, encoding);
      }, "outputEncoding");
    }
    var { prototype: NODE_METHODS } = NodeCipheriv;
    var SHARED_METHODS = {
      /** @this {Cipher} @param {unknown} data @param {unknown} [inputEncoding] @param {unknown} [outputEncoding] */
      update(data, inputEncoding, outputEncoding) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS.update.call(this, data, inputEncoding, outputEncoding);
        if (typeof data === "string" && data.length % 2 === 1 && inputEncoding && String(inputEncoding).toLowerCase() === "hex") {
          rejectLikeNode((cipher) => cipher.update(data, inputEncoding), "data");
        }
        const output = updateWith(flow, data, inputEncoding);
        return outputEncoding && outputEncoding !== "buffer" ? decoderFor(this, outputEncoding).write(output) : output;
      },
      /** @this {Cipher} @param {unknown} [outputEncoding] */
      final(outputEncoding) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS.final.call(this, outputEncoding);
        const output = flow.final();
        return outputEncoding && outputEncoding !== "buffer" ? decoderFor(this, outputEncoding).end(output) : output;
      },
      /** @this {Cipher} @param {unknown} [padding] */
      setAutoPadding(padding) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS.setAutoPadding.call(this, padding);
        flow.setPadding(Boolean(padding));
        return this;
      },
      /** @this {Cipher} @param {unknown} aad @param {any} [options] */
      setAAD(aad, options) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS.setAAD.call(this, aad, options);
        const encoding = options?.encoding;
        const plaintextLength = options?.plaintextLength;
        const length = readUint32(plaintextLength);
        const bytes = (isOptionalString(encoding) && length !== INVALID ? textOrBytes(aad, encoding) : void 0) ?? rejectLikeNode((cipher) => cipher.setAAD(aad, { encoding, plaintextLength }), "aadbuf");
        if (lengthOf(bytes) > MAX_INT32) throw errors.tooLarge("buffer is too big");
        flow.addAad(bytes, length);
        return this;
      },
      /** @this {Cipher} @param {unknown} chunk @param {string} encoding @param {TransformCallback} callback */
      _transform(chunk, encoding, callback) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS._transform.call(this, chunk, encoding, callback);
        if (this._options?.async === true) return transformInBackground(this, flow, chunk, encoding, callback);
        this.push(updateWith(flow, chunk, encoding));
        callback();
      },
      /** @this {Cipher} @param {TransformCallback} callback */
      _flush(callback) {
        const flow = flowOf(this);
        if (flow === void 0) return NODE_METHODS._flush.call(this, callback);
        try {
          this.push(flow.final());
        } catch (error) {
          return callback(
            /** @type {Error} */
            error
          );
        }
        callback();
      }
    };
    function getAuthTag() {
      return flowOf(this)?.getTag() ?? NODE_METHODS.getAuthTag.call(this);
    }
    function setAuthTag(tag, encoding) {
      const flow = flowOf(this);
      if (flow === void 0) return NodeDecipheriv.prototype.setAuthTag.call(this, tag, encoding);
      flow.setTag(textOrBytes(tag, encoding) ?? rejectLikeNode((cipher) => cipher.setAuthTag(tag), "buffer", true));
      return this;
    }
    function descend(Ours, Nodes, methods) {
      Object.setPrototypeOf(Ours, Nodes);
      Object.setPrototypeOf(Ours.prototype, Nodes.prototype);
      Object.assign(Ours.prototype, SHARED_METHODS, EXTRA_METHODS, methods);
      ensureLazyStream(Ours.prototype);
      Object.defineProperty(Ours, Symbol.hasInstance, {
        /** @this {Function} @param {unknown} value */
        value(value) {
          return Function.prototype[Symbol.hasInstance].call(this === Ours ? Nodes : this, value);
        }
      });
    }
    descend(Cipheriv, NodeCipheriv, { getAuthTag });
    descend(Decipheriv, NodeDecipheriv, { setAuthTag });
    module2.exports = { Cipheriv, Decipheriv, createCipheriv, createDecipheriv };
  }
});

// lib/info.js
var require_info = __commonJS({
  "lib/info.js"(exports2, module2) {
    "use strict";
    var backend = require_backend();
    var { forgetFips, inFipsMode } = require_fips();
    var { threadCount } = require_threads();
    function info() {
      forgetFips();
      if (inFipsMode()) return { backend: "node", threads: 1, reason: "Node is in FIPS mode" };
      return { backend: backend.name, threads: backend.addon ? threadCount() : 1, reason: backend.reason };
    }
    module2.exports = { info };
  }
});

// lib/keys/request.js
var require_request = __commonJS({
  "lib/keys/request.js"(exports2, module2) {
    "use strict";
    var { Buffer: Buffer2 } = require("node:buffer");
    var { EMPTY, binaryBytes, lengthOf, overlapsBadly, slice, wipe } = require_bytes();
    var { codedError, errorForStatus, invalidArgument, outputTooSmall } = require_errors();
    var { maxMessageBytes, takesLength, wrappedBytes } = require_modes();
    var { readOutput, readPosition } = require_options();
    var status = require_status();
    var BINARY = "a Buffer, a typed array, a DataView or an ArrayBuffer";
    var MAX_SIV_NONCE = 128;
    var invalidLength = (expected) => codedError(RangeError, "ERR_AESNI_INVALID_LENGTH", `data must be ${expected}`);
    function readTextOrBytes(name, value) {
      const bytes = typeof value === "string" ? Buffer2.from(value) : binaryBytes(value);
      if (bytes === void 0) throw invalidArgument(name, `a string, ${BINARY}`);
      return bytes;
    }
    function readBinary(name, value) {
      const bytes = binaryBytes(value);
      if (bytes === void 0) throw invalidArgument(name, BINARY);
      return bytes;
    }
    function readIv({ algorithm: { name, mode } }, given) {
      const iv = given === null || given === void 0 ? EMPTY : readBinary("iv", given);
      const most = mode.name === "siv" ? MAX_SIV_NONCE : mode.maxIv;
      if (lengthOf(iv) >= mode.minIv && lengthOf(iv) <= most) return iv;
      const lengths = mode.minIv === most ? most : `${mode.minIv} to ${most}`;
      throw codedError(RangeError, "ERR_AESNI_INVALID_IV", `iv must be ${most ? `${lengths} bytes long` : "null"} for ${name}`);
    }
    function lengthError({ algorithm: { name, mode } }, ivBytes, decrypt) {
      const wrapped = decrypt && mode.family === "wrap";
      const [least, most] = [mode.minBytes, maxMessageBytes(mode, ivBytes)].map((n) => wrapped ? wrappedBytes(n) : n);
      const rules = [least > 0 && `at least ${least}`, most < 2 ** 53 && `at most ${most}`, (wrapped || mode.step > 1) && "a multiple of 8"];
      return invalidLength(`${rules.filter(Boolean).join(" and ")} bytes long for ${name}`);
    }
    function resultSize(setup, decrypt, ivBytes, length) {
      const { algorithm: { name, mode }, tagBytes, padding } = setup;
      if (mode.family === "padded") {
        if (padding && !decrypt) return length - length % 16 + 16;
        if (length % 16 !== 0 || padding && length === 0) throw invalidLength(`whole blocks of 16 bytes for ${name}`);
        return padding ? length - 1 : length;
      }
      const textBytes = decrypt ? length - tagBytes : length;
      if (textBytes < 0) throw errorForStatus(status.AUTH_FAILED);
      if (!takesLength(mode, decrypt, textBytes) || mode.family === "ccm" && textBytes > maxMessageBytes(mode, ivBytes)) {
        throw lengthError(setup, ivBytes, decrypt);
      }
      if (mode.family === "wrap") return decrypt ? length - 8 : wrappedBytes(length);
      return decrypt ? textBytes : length + tagBytes;
    }
    function fitPadded(request) {
      const { key, data, size } = request;
      const { name } = key.setup.algorithm.mode;
      if (name !== "ecb" && name !== "cbc") {
        if (request.output !== void 0 && overlapsBadly(data, request.output)) throw errorForStatus(status.OVERLAP);
        request.output = void 0;
        return;
      }
      const last = size - 15;
      const iv = name === "cbc" && last > 0 ? slice(data, last - 16, 16) : request.iv;
      const ending = key.run({ ...request, iv, data: slice(data, last, 16), size: 15, output: void 0 });
      if (typeof ending === "number") throw errorForStatus(ending);
      request.size = last + ending.length;
      wipe(ending);
    }
    function makeRequest(key, decrypt, givenIv, givenData, givenAad, givenOutput, givenPosition) {
      if (key.destroyed) throw codedError(Error, "ERR_AESNI_KEY_DESTROYED", "the key has been destroyed");
      const { setup } = key;
      const { name, mode } = setup.algorithm;
      const iv = readIv(setup, givenIv);
      const aad = givenAad === void 0 || givenAad === null ? void 0 : readTextOrBytes("aad", givenAad);
      if (aad !== void 0 && setup.tagBytes === 0) throw invalidArgument("aad", `left out: ${name} does not authenticate`);
      const output = givenOutput === void 0 || givenOutput === null ? void 0 : readOutput(givenOutput);
      const position = readPosition(mode, givenPosition);
      const data = decrypt ? readBinary("data", givenData) : readTextOrBytes("data", givenData);
      const copied = typeof givenData === "string";
      const request = { key, decrypt, iv, aad, data, position, size: 0, output, target: output, copied };
      try {
        request.size = resultSize(setup, decrypt, lengthOf(iv), lengthOf(data));
        const room = output === void 0 ? 64 : lengthOf(output);
        if (request.size <= room) return request;
        if (decrypt && (mode.family === "padded" ? setup.padding : mode.family === "wrap" && mode.step === 1)) fitPadded(request);
        if (request.output !== void 0 && request.size > room) throw outputTooSmall(request.size, room);
        return request;
      } catch (error) {
        discard(request);
        throw error;
      }
    }
    function discard({ copied, data }) {
      if (copied) wipe(data);
    }
    function moveInto(target, result) {
      const fits = result.length <= lengthOf(target);
      if (fits) result.copy(slice(target, 0, result.length));
      wipe(result);
      if (!fits) throw outputTooSmall(result.length, lengthOf(target));
      return result.length;
    }
    var filledPart = (output, written) => written === lengthOf(output) ? output : slice(output, 0, written);
    function settle(request, outcome) {
      discard(request);
      const { target } = request;
      if (typeof outcome === "number" && outcome < 0) throw errorForStatus(outcome);
      if (target === void 0) return (
        /** @type {Buffer} */
        outcome
      );
      return filledPart(target, typeof outcome === "number" ? outcome : moveInto(target, outcome));
    }
    module2.exports = { discard, filledPart, makeRequest, readBinary, readTextOrBytes, settle };
  }
});

// lib/keys/cmac.js
var require_cmac2 = __commonJS({
  "lib/keys/cmac.js"(exports2, module2) {
    "use strict";
    var { lengthOf, wipe } = require_bytes();
    var { engine } = require_engine();
    var { codedError, errorForStatus } = require_errors();
    var { withSecret } = require_options();
    var { readTextOrBytes } = require_request();
    function cmac(secret, data) {
      const bytes = readTextOrBytes("data", data);
      try {
        const tag = withSecret(secret, (key) => {
          const chosen = engine();
          if ([16, 24, 32].includes(lengthOf(key))) return chosen.cmac(key, bytes);
          throw codedError(RangeError, "ERR_AESNI_INVALID_KEY", "secret must be 16, 24 or 32 bytes long");
        });
        if (typeof tag === "number") throw errorForStatus(tag);
        return tag;
      } finally {
        if (typeof data === "string") wipe(bytes);
      }
    }
    module2.exports = { cmac };
  }
});

// lib/keys/nonces.js
var require_nonces = __commonJS({
  "lib/keys/nonces.js"(exports2, module2) {
    "use strict";
    var { randomFillSync } = require("node:crypto");
    var pool = new Uint8Array(1536);
    var used = pool.length;
    function randomNonce(length) {
      if (used + length > pool.length) {
        randomFillSync(pool);
        used = 0;
      }
      const nonce = new Uint8Array(length);
      for (let i = 0; i < length; i++) nonce[i] = pool[used++];
      return nonce;
    }
    module2.exports = { randomNonce };
  }
});

// lib/keys/key.js
var require_key3 = __commonJS({
  "lib/keys/key.js"(exports2, module2) {
    "use strict";
    var { Buffer: Buffer2 } = require("node:buffer");
    var { allocate, isBytes, lengthOf, slice } = require_bytes();
    var { engine } = require_engine();
    var { abortError, codedError, errorForStatus, invalidArgument, unsupported } = require_errors();
    var { CTS_MODES, findAlgorithm, isWorthAThread } = require_modes();
    var { readOptions, readSignal, withSecret } = require_options();
    var status = require_status();
    var { randomNonce } = require_nonces();
    var { discard, filledPart, makeRequest, readBinary, settle } = require_request();
    var PASS = /* @__PURE__ */ Symbol("createKey");
    var SMALL_BUFFER = 64;
    var backendKeyOf;
    function run(key, decrypt, iv, data, options) {
      const { aad, output, position } = readOptions(options);
      if (isBytes(output) && isBytes(data) && isBytes(iv) && (aad === void 0 || isBytes(aad)) && position === void 0) {
        const written = key.runUnchecked?.(decrypt, iv, aad, data, output) ?? status.BAD_ARGUMENT;
        if (written >= 0) return filledPart(output, written);
        if (written === status.AUTH_FAILED) throw errorForStatus(written);
      }
      return runChecked(makeRequest(key, decrypt, iv, data, aad, output, position));
    }
    var runChecked = (request) => settle(request, request.key.run(request));
    async function runAsync(holder, decrypt, iv, data, options) {
      const key = backendKeyOf(holder);
      const { aad, output, position, signal: givenSignal } = readOptions(options);
      const signal = readSignal(givenSignal);
      if (signal?.aborted) throw abortError(signal);
      const request = makeRequest(key, decrypt, iv, data, aad, output, position);
      const bytes = lengthOf(request.data) + (request.aad ? lengthOf(request.aad) : 0);
      try {
        const outcome = isWorthAThread(key.setup.algorithm.mode, bytes) ? await key.runAsync(request, signal) : key.run(request);
        if (outcome === status.ABORTED) throw abortError(signal);
        return settle(request, outcome);
      } finally {
        discard(request);
      }
    }
    function nonceBytesFor({ algorithm: { name, mode }, tagBytes }, method) {
      if (tagBytes === 0) throw unsupported(`${method} needs an authenticated mode, which ${name} is not`);
      return mode.nonceBytes;
    }
    var AesKey = class {
      #key;
      static {
        backendKeyOf = (key) => {
          if (typeof key !== "object" || key === null || !(#key in key)) throw invalidArgument("key", "made by createKey");
          return key.#key;
        };
      }
      /** @param {symbol} pass @param {BackendKey} key */
      constructor(pass, key) {
        if (pass !== PASS) throw unsupported("keys are made by createKey");
        this.#key = key;
      }
      /** @param {unknown} iv @param {unknown} data @param {unknown} [options] */
      encrypt(iv, data, options) {
        return run(backendKeyOf(this), false, iv, data, options);
      }
      /** @param {unknown} iv @param {unknown} data @param {unknown} [options] */
      decrypt(iv, data, options) {
        return run(backendKeyOf(this), true, iv, data, options);
      }
      /** @param {unknown} iv @param {unknown} data @param {unknown} [options] */
      encryptAsync(iv, data, options) {
        return runAsync(this, false, iv, data, options);
      }
      /** @param {unknown} iv @param {unknown} data @param {unknown} [options] */
      decryptAsync(iv, data, options) {
        return runAsync(this, true, iv, data, options);
      }
      /** @param {unknown} data @param {unknown} [options] */
      seal(data, options) {
        const key = backendKeyOf(this);
        const { aad } = readOptions(options);
        const nonce = randomNonce(nonceBytesFor(key.setup, "seal"));
        const request = makeRequest(key, false, nonce, data, aad, void 0, void 0);
        const box = allocate(nonce.length + request.size);
        box.set(nonce);
        if (box.length > SMALL_BUFFER) request.output = request.target = slice(box, nonce.length, request.size);
        const sealed = runChecked(request);
        if (request.target === void 0) box.set(sealed, nonce.length);
        return box;
      }
      /** @param {unknown} box @param {unknown} [options] */
      open(box, options) {
        const key = backendKeyOf(this);
        const { aad } = readOptions(options);
        const nonceBytes = nonceBytesFor(key.setup, "open");
        const bytes = readBinary("box", box);
        const length = lengthOf(bytes);
        if (length < nonceBytes) throw errorForStatus(status.AUTH_FAILED);
        const whole = length > SMALL_BUFFER ? bytes : Buffer2.allocUnsafe(length);
        if (whole !== bytes) whole.set(bytes);
        return run(key, true, slice(whole, 0, nonceBytes), slice(whole, nonceBytes, length - nonceBytes), { aad });
      }
      destroy() {
        backendKeyOf(this).destroy();
      }
      [Symbol.dispose ?? /* @__PURE__ */ Symbol.for("nodejs.dispose")]() {
        this.destroy();
      }
      [/* @__PURE__ */ Symbol.for("nodejs.util.inspect.custom")]() {
        const { setup, destroyed } = backendKeyOf(this);
        return `AesKey <${setup.algorithm.name}${destroyed ? ", destroyed" : ""}>`;
      }
    };
    function readSetup(name, options) {
      const algorithm = findAlgorithm(name);
      if (!algorithm) throw codedError(TypeError, "ERR_AESNI_UNKNOWN_CIPHER", "name must be that of an AES cipher, such as aes-256-gcm");
      const { mode } = algorithm;
      const given = readOptions(options);
      const padding = given.padding ?? true;
      const ctsMode = given.ctsMode ?? CTS_MODES[0];
      const wantedTag = given.authTagLength ?? 16;
      if (typeof padding !== "boolean") throw invalidArgument("padding", "true or false");
      const stealing = CTS_MODES.findIndex((each) => each === ctsMode);
      if (stealing < 0) throw invalidArgument("ctsMode", `one of ${CTS_MODES.join(", ")}`);
      const tagBytes = mode.tagBytes.length === 0 ? 0 : mode.tagBytes.find((each) => each === wantedTag);
      if (tagBytes === void 0) throw invalidArgument("authTagLength", `one of ${mode.tagBytes.join(", ")} for ${algorithm.name}`);
      return { algorithm, tagBytes, padding, stealing };
    }
    function createKey(name, secret, options) {
      const setup = readSetup(name, options);
      const { keyBytes, name: fullName } = setup.algorithm;
      const key = withSecret(secret, (bytes) => {
        const chosen = engine();
        if (lengthOf(bytes) === keyBytes) return chosen.openKey(setup, bytes);
        throw codedError(RangeError, "ERR_AESNI_INVALID_KEY", `secret must be ${keyBytes} bytes long for ${fullName}`);
      });
      if (typeof key === "number") throw errorForStatus(key);
      return new AesKey(PASS, key);
    }
    module2.exports = { backendKeyOf: (key) => backendKeyOf(key), createKey };
  }
});

// lib/keys/many.js
var require_many = __commonJS({
  "lib/keys/many.js"(exports2, module2) {
    "use strict";
    var { engine, fallbackEngine } = require_engine();
    var { errorForStatus, invalidArgument } = require_errors();
    var { backendKeyOf } = require_key3();
    var { discard, makeRequest, settle } = require_request();
    function readItems(items) {
      if (!Array.isArray(items)) throw invalidArgument("items", "an array");
      return Array.from(items, (item) => {
        const { key, iv, data, aad, output, position } = item ?? {};
        return { key, iv, data, aad, output, position };
      });
    }
    function resultOrError(attempt, index) {
      try {
        return attempt();
      } catch (thrown) {
        const error = (
          /** @type {Error} */
          thrown
        );
        error.message = `items[${index}]: ${error.message}`;
        return error;
      }
    }
    function runMany(items, decrypt) {
      const fields = readItems(items);
      const checked = fields.map(({ key, iv, data, aad, output, position }, index) => resultOrError(() => makeRequest(backendKeyOf(key), decrypt, iv, data, aad, output, position), index));
      const requests = checked.filter((each) => "key" in each);
      try {
        if (!decrypt && requests.length < checked.length) throw checked.find((each) => !("key" in each));
        const chosen = requests.every(({ key }) => key.runUnchecked) ? engine() : fallbackEngine();
        const outcomes = chosen.runBatch(requests, decrypt);
        if (typeof outcomes === "number") throw errorForStatus(outcomes);
        let next = 0;
        return checked.map((each, index) => {
          if (!("key" in each)) return each;
          return decrypt ? resultOrError(() => settle(each, outcomes[next++]), index) : settle(each, outcomes[next++]);
        });
      } finally {
        requests.forEach(discard);
      }
    }
    var encryptMany = (items) => runMany(items, false);
    var decryptMany = (items) => runMany(items, true);
    module2.exports = { decryptMany, encryptMany };
  }
});

// lib/segmented/format.js
var require_format = __commonJS({
  "lib/segmented/format.js"(exports2, module2) {
    "use strict";
    var { createHmac, randomFillSync } = require("node:crypto");
    var { copyOf, lengthOf, wipe } = require_bytes();
    var { codedError, invalidArgument } = require_errors();
    var { createKey } = require_key3();
    var { readTextOrBytes } = require_request();
    var { readOptions, withSecret } = require_options();
    var KEY_BYTES = 32;
    var PREFIX_BYTES = 7;
    var HEADER_BYTES = 1 + KEY_BYTES + PREFIX_BYTES;
    var TAG_BYTES = 16;
    var DEFAULT_SEGMENT_BYTES = 1 << 20;
    var MIN_SEGMENT_BYTES = HEADER_BYTES + TAG_BYTES + 1;
    var MAX_SEGMENT_BYTES = 1 << 30;
    var notAuthentic = (why) => codedError(Error, "ERR_AESNI_AUTH_FAILED", why);
    var Segments = class {
      #secret;
      #aad;
      #segmentBytes;
      #decrypt;
      /** @type {ReturnType<typeof createKey> | undefined} */
      #key;
      #nonce = Buffer.alloc(12);
      #count = 0;
      /** @param {boolean} decrypt @param {unknown} secret @param {unknown} options */
      constructor(decrypt, secret, options) {
        const { aad, segmentSize } = readOptions(options);
        const size = segmentSize ?? DEFAULT_SEGMENT_BYTES;
        if (typeof size !== "number" || !Number.isInteger(size) || size < MIN_SEGMENT_BYTES || size > MAX_SEGMENT_BYTES) {
          throw invalidArgument("segmentSize", `a whole number from ${MIN_SEGMENT_BYTES} to ${MAX_SEGMENT_BYTES}`);
        }
        this.#segmentBytes = size;
        this.#decrypt = decrypt;
        this.#aad = copyOf(readTextOrBytes("aad", aad ?? ""));
        this.#secret = withSecret(secret, (bytes) => {
          if (lengthOf(bytes) >= KEY_BYTES) return copyOf(bytes);
          throw codedError(RangeError, "ERR_AESNI_INVALID_KEY", `secret must be at least ${KEY_BYTES} bytes long`);
        });
      }
      /** Room for any segment, in either form. */
      get segmentBytes() {
        return this.#segmentBytes;
      }
      /** The input that fills the next segment. Only the last may have less. */
      get nextInputBytes() {
        return this.#segmentBytes - (this.#count === 0 ? HEADER_BYTES : 0) - (this.#decrypt ? 0 : TAG_BYTES);
      }
      /**
       * HKDF by hand: Node's takes at most 1024 bytes of AAD. One block of output is the whole key.
       * @param {Buffer} header
       */
      #deriveKey(header) {
        const extracted = createHmac("sha256", header.subarray(1, 1 + KEY_BYTES)).update(this.#secret).digest();
        const derived = createHmac("sha256", extracted).update(this.#aad).update(Uint8Array.of(1)).digest();
        try {
          this.#key = createKey("aes-256-gcm", derived);
        } finally {
          [this.#secret, extracted, derived].forEach(wipe);
        }
        header.copy(this.#nonce, 0, 1 + KEY_BYTES);
      }
      makeHeader() {
        const header = randomFillSync(Buffer.alloc(HEADER_BYTES));
        header[0] = HEADER_BYTES;
        this.#deriveKey(header);
        return header;
      }
      /** @param {Buffer} header all that there is, if that is less than a header */
      readHeader(header) {
        if (header.length > 0 && header[0] !== HEADER_BYTES) throw notAuthentic("the data does not start as the segmented format does");
        if (header.length < HEADER_BYTES) throw notAuthentic("the data is cut off inside its header");
        this.#deriveKey(header);
      }
      /** @param {boolean} isLast */
      #startSegment(isLast) {
        if (this.#count > 4294967295) throw codedError(RangeError, "ERR_AESNI_INVALID_LENGTH", "a stream holds at most 2^32 segments");
        this.#nonce.writeUInt32BE(this.#count, PREFIX_BYTES);
        this.#nonce[11] = Number(isLast);
        return { key: (
          /** @type {ReturnType<typeof createKey>} */
          this.#key
        ), index: this.#count++ };
      }
      /** @param {unknown} error @param {number} index */
      #explain(error, index) {
        if (
          /** @type {{ code?: string }} */
          error.code !== "ERR_AESNI_AUTH_FAILED"
        ) return error;
        return notAuthentic(index === 0 ? "the first segment is not authentic: the key, the AAD or the segment size is wrong, or the data is damaged" : `segment ${index + 1}, at byte ${index * this.#segmentBytes}, is not authentic: the data is cut off, extended or damaged`);
      }
      /** In place. @param {Buffer} buffer @param {number} length @param {boolean} isLast */
      cryptInPlace(buffer, length, isLast) {
        const { key, index } = this.#startSegment(isLast);
        try {
          return key[this.#decrypt ? "decrypt" : "encrypt"](this.#nonce, buffer.subarray(0, length), { output: buffer });
        } catch (error) {
          throw this.#explain(error, index);
        }
      }
      /** @param {Buffer} data @param {boolean} isLast @param {AbortSignal} signal */
      async cryptAsync(data, isLast, signal) {
        const { key, index } = this.#startSegment(isLast);
        try {
          return await key[this.#decrypt ? "decryptAsync" : "encryptAsync"](this.#nonce, data, { signal });
        } catch (error) {
          throw this.#explain(error, index);
        }
      }
      destroy() {
        wipe(this.#secret);
        this.#key?.destroy();
      }
    };
    module2.exports = { HEADER_BYTES, KEY_BYTES, MAX_SEGMENT_BYTES, MIN_SEGMENT_BYTES, Segments };
  }
});

// lib/segmented/stream.js
var require_stream = __commonJS({
  "lib/segmented/stream.js"(exports2, module2) {
    "use strict";
    var { setMaxListeners } = require("node:events");
    var { Transform, addAbortSignal } = require("node:stream");
    var { allocate, wipe } = require_bytes();
    var { readOptions, readSignal } = require_options();
    var { threadCount } = require_threads();
    var { HEADER_BYTES, Segments } = require_format();
    function report(work, callback) {
      work.then(() => process.nextTick(callback), (error) => process.nextTick(callback, error));
    }
    var SegmentedStream = class extends Transform {
      #segments;
      #stop = new AbortController();
      #awaitsHeader;
      /**
       * The segment being filled. It is full only once a later byte shows that it is not the last.
       * @type {Buffer | undefined}
       */
      #staging;
      #filled = 0;
      /** @type {Buffer[]} */
      #spare = [];
      /** Each settles when its segment has been pushed, or the stream has failed. @type {Promise<void>[]} */
      #deliveries = [];
      #wanted = true;
      #onWanted = () => {
      };
      /** @param {boolean} decrypt @param {unknown} secret @param {unknown} options */
      constructor(decrypt, secret, options) {
        const signal = readSignal(readOptions(options).signal);
        const segments = new Segments(decrypt, secret, options);
        const header = decrypt ? void 0 : segments.makeHeader();
        super();
        this.#segments = segments;
        this.#awaitsHeader = decrypt;
        setMaxListeners(0, this.#stop.signal);
        if (header) this.push(header);
        if (signal) addAbortSignal(signal, this);
      }
      get #capacity() {
        return this.#awaitsHeader ? HEADER_BYTES : this.#segments.nextInputBytes;
      }
      /** @param {Buffer} chunk */
      async #take(chunk) {
        for (let at = 0; at < chunk.length && !this.destroyed; ) {
          if (this.#filled === this.#capacity) {
            await this.#submit(false);
            continue;
          }
          this.#staging ??= this.#spare.pop() ?? allocate(this.#segments.segmentBytes);
          const copied = chunk.copy(this.#staging, this.#filled, at, Math.min(chunk.length, at + this.#capacity - this.#filled));
          this.#filled += copied;
          at += copied;
        }
      }
      /** @param {boolean} isLast */
      async #submit(isLast) {
        const staging = this.#staging ?? allocate(0);
        const data = staging.subarray(0, this.#filled);
        this.#filled = 0;
        if (this.#awaitsHeader) {
          this.#awaitsHeader = false;
          this.#segments.readHeader(data);
          if (isLast) await this.#submit(true);
          return;
        }
        this.#staging = void 0;
        const job = this.#segments.cryptAsync(data, isLast, this.#stop.signal).finally(() => {
          wipe(data);
          this.#spare.push(staging);
        });
        job.catch(() => {
        });
        this.#deliveries.push(this.#deliver(this.#deliveries.at(-1), job));
        while (this.#deliveries.length > (isLast ? 0 : threadCount())) await this.#deliveries.shift();
      }
      /** @param {Promise<void> | undefined} previous @param {Promise<Uint8Array>} job */
      async #deliver(previous, job) {
        await previous;
        if (!this.#wanted && !this.destroyed) await new Promise((resolve) => {
          this.#onWanted = () => resolve(void 0);
        });
        try {
          const output = await job;
          if (output.length === 0 || this.destroyed) return;
          this.#wanted = false;
          if (this.push(output)) this.#wanted = true;
        } catch (error) {
          this.destroy(
            /** @type {Error} */
            error
          );
        }
      }
      /** @override @param {number} size */
      _read(size) {
        this.#wanted = true;
        this.#onWanted();
        super._read(size);
      }
      /** @override @param {Buffer} chunk @param {string} _encoding @param {TransformCallback} callback */
      _transform(chunk, _encoding, callback) {
        report(this.#take(chunk), callback);
      }
      /** @override @param {TransformCallback} callback */
      _flush(callback) {
        report(this.#submit(true), (error) => this.destroyed ? void 0 : callback(error));
      }
      /** @override @param {Error | null} error @param {(error: Error | null) => void} callback */
      _destroy(error, callback) {
        this.#stop.abort();
        this.#segments.destroy();
        if (this.#staging) wipe(this.#staging.subarray(0, this.#filled));
        this.#onWanted();
        callback(error);
      }
    };
    var createEncryptStream = (secret, options) => new SegmentedStream(false, secret, options);
    var createDecryptStream = (secret, options) => new SegmentedStream(true, secret, options);
    module2.exports = { createDecryptStream, createEncryptStream };
  }
});

// lib/api.js
var require_api = __commonJS({
  "lib/api.js"(exports2, module2) {
    "use strict";
    var { getCipherInfo, getCiphers } = require_catalog();
    var { Cipheriv, Decipheriv, createCipheriv, createDecipheriv } = require_cipheriv();
    var { info } = require_info();
    var { cmac } = require_cmac2();
    var { createKey } = require_key3();
    var { decryptMany, encryptMany } = require_many();
    var { createDecryptStream, createEncryptStream } = require_stream();
    var { configure } = require_threads();
    module2.exports = {
      Cipheriv,
      Decipheriv,
      cmac,
      configure,
      createCipheriv,
      createDecipheriv,
      createDecryptStream,
      createEncryptStream,
      createKey,
      decryptMany,
      encryptMany,
      getCipherInfo,
      getCiphers,
      info
    };
  }
});

// lib/patch.js
var require_patch = __commonJS({
  "lib/patch.js"() {
    "use strict";
    var { syncBuiltinESMExports } = require("node:module");
    var { createCipheriv, createDecipheriv } = require_cipheriv();
    var { forgetFips } = require_fips();
    var { ORIGINALS, originals } = require_node_crypto();
    var crypto = require("node:crypto");
    var FIPS_LISTENERS = /* @__PURE__ */ Symbol.for("aesni.fipsListeners");
    function patch() {
      const listeners = /* @__PURE__ */ new Set();
      const setNodeFips = crypto.setFips;
      function setFips(enabled) {
        try {
          return setNodeFips(enabled);
        } finally {
          for (const listener of listeners) listener();
        }
      }
      Object.defineProperties(crypto, { [ORIGINALS]: { value: originals }, [FIPS_LISTENERS]: { value: listeners } });
      Object.assign(crypto, { createCipheriv, createDecipheriv, setFips });
      syncBuiltinESMExports();
    }
    if (!Object.hasOwn(crypto, ORIGINALS)) patch();
    crypto[FIPS_LISTENERS].add(forgetFips);
    forgetFips();
  }
});

// lib/entries.js
module.exports = {
  api: require_api(),
  patchNodeCrypto: () => void require_patch(),
  forCommand: { findAlgorithm: require_modes().findAlgorithm, ...require_format() }
};
