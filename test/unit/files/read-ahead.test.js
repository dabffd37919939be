'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { finished } = require('node:stream/promises');
const { setImmediate: nextTurn, setTimeout: sleep } = require('node:timers/promises');
const { openEncrypted } = require('aesni');
const { assertSameBytes } = require('../../support/assertions');
const { evaluateInChild } = require('../../support/child');
const { ABORTED } = require('../../support/jobs');
const { coded } = require('../../support/keys');
const { flipBit } = require('../../support/messages');
const { KIB, MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { read, seal, secret } = require('./stored');

const options = { segmentSize: 64 * KIB };
const plaintext = createRandom('read ahead').bytes(17 * MIB);
const sealed = seal(plaintext, options);
const open = (source, more) => openEncrypted(source, secret, { ...options, ...more });

/** A source that notes its calls, and answers each once `delay(call)` has settled. */
function storeOf(bytes, delay = () => nextTurn()) {
  const store = {
    size: bytes.length,
    calls: [],
    delay,
    async read(position, length, { signal }) {
      const call = { position, length, signal };
      store.calls.push(call);
      await store.delay(call);
      return bytes.subarray(position, position + length);
    },
  };
  return store;
}

/** The store's `calls` leave out those that opened the file. */
async function openStore(bytes = sealed) {
  const store = storeOf(bytes);
  const file = await open(store);
  store.calls.length = 0;
  return { store, file };
}

const untilAborted = ({ signal }) =>
  once(signal, 'abort').then(() => Promise.reject(signal.reason));

/** Takes at least `bytes`, and leaves the stream open. */
async function take(stream, bytes) {
  for await (const piece of stream.iterator({ destroyOnReturn: false }))
    if ((bytes -= piece.length) <= 0) break;
}

async function idle() {
  for (let turn = 0; turn < 20; turn++) await nextTurn();
}

/** Reads on, and lets the source answer only once the reader has run dry. */
function keepUp(store, stream) {
  let pieces = 0;
  store.delay = async () => {
    for (let seen; seen !== pieces; await idle()) seen = pieces;
  };
  return stream.on('data', () => pieces++);
}

describe('reading ahead', () => {
  for (const segmentSize of [1000, 64 * KIB, 100_003, MIB, 5 * MIB]) {
    it(`gives random ranges of ${segmentSize}-byte segments, reading each byte once`, async () => {
      const random = createRandom(`random ranges ${segmentSize}`);
      const data = plaintext.subarray(0, Math.min(11 * MIB, 2000 * segmentSize));
      const store = storeOf(seal(data, { segmentSize }), () => random.pick([sleep, nextTurn])(0));
      const file = await open(store, { segmentSize });
      for (let round = 0; round < 12; round++) {
        const start = random.integer(0, data.length - 1);
        const end = start + random.integer(0, random.pick([100, MIB, data.length]));
        store.calls.length = 0;
        assertSameBytes(await read(file, { start, end }), data.subarray(start, end + 1));
        let at = store.calls[0].position;
        for (const { position, length } of store.calls) {
          assert.equal(position, at);
          at += length;
        }
        const segmentOf = (position) => Math.floor((position + 40) / (segmentSize - 16));
        assert.equal(store.calls[0].position, segmentOf(start) * segmentSize || 40);
        assert.equal(at, Math.min(store.size, (segmentOf(end) + 1) * segmentSize));
      }
    });
  }

  it('opens in one round trip, with any secret', async () => {
    const store = storeOf(sealed, () => idle().then(() => assert.equal(store.calls.length, 2)));
    await openEncrypted(store, [Buffer.alloc(32), secret], options);
    store.calls.length = 0;
    await assert.rejects(open(store, { aad: 'other' }), coded('AUTH_FAILED'));
    const short = storeOf(seal(Buffer.from('short'), options));
    await open(short);
    assert.equal(short.calls.length, 1);
  });

  it('doubles its reads up to 4 MiB while the reader waits, anew for each stream', async () => {
    const { store, file } = await openStore();
    for (let round = 0; round < 2; round++) {
      await finished(keepUp(store, file.createReadStream({ start: 64 * KIB })));
      const lengths = store.calls.splice(0).map(({ length }) => length / KIB);
      assert.deepEqual(lengths.slice(0, -1), [256, 512, 1024, 2048, 4096, 4096, 4096]);
    }
  });

  it('shortens its reads again for a reader that is slower than the source', async () => {
    const { store, file } = await openStore();
    const stream = keepUp(store, file.createReadStream({ start: 64 * KIB }));
    while (store.calls.length < 4) await nextTurn();
    store.delay = () => {};
    stream.on('data', () => sleep(1, stream.pause()).then(() => stream.resume()));
    await finished(stream);
    const lengths = store.calls.slice(4, -1).map(({ length }) => length / KIB);
    assert.ok(Math.min(...lengths) <= 512, `${lengths}`);
  });

  it('fetches under 1 MiB for a reader that takes 200 KB, and nothing for no reader', async () => {
    const { store, file } = await openStore();
    file.createReadStream();
    await idle();
    assert.equal(store.calls.length, 0);
    for (const start of [0, 65_479, 5 * MIB]) {
      await take(file.createReadStream({ start }), 200_000);
      await idle();
      const fetched = store.calls.splice(0).reduce((sum, { length }) => sum + length, 0);
      assert.ok(fetched <= 768 * KIB, `${fetched}`);
    }
  });

  it('stays one read ahead of a reader that stalls', async () => {
    const { store, file } = await openStore();
    await take(file.createReadStream(), MIB + 100 * KIB);
    await idle();
    const { position } = store.calls.at(-2);
    assert.ok(position < MIB + 100 * KIB, `${position}`);
  });

  it('gives what precedes a read that is failed, short or damaged', async () => {
    const failure = new Error('gone');
    const isLate = (position) => position >= 768 * KIB;
    for (const [spoil, expected] of [
      [() => Promise.reject(failure), failure],
      [(bytes) => bytes.subarray(1), coded('BAD_READ')],
      [(bytes) => flipBit(bytes, 0), coded('AUTH_FAILED')],
    ]) {
      const { store, file } = await openStore();
      const { read: whole } = store;
      store.read = (at, length, given) => whole(at, length, given).then(isLate(at) ? spoil : null);
      const pieces = [];
      const stream = file.createReadStream().on('data', (piece) => pieces.push(piece));
      await assert.rejects(finished(stream), expected);
      assertSameBytes(Buffer.concat(pieces), plaintext.subarray(0, 12 * (64 * KIB - 16) - 40));
    }
  });
});

// Mocha fails the run on an unhandled rejection, which each aborted read here could be.
describe("a read's signal", () => {
  for (const [how, end] of Object.entries({
    'the stream is destroyed': ({ stream }) => stream.destroy(),
    "the stream's signal fires": ({ stream, controller }) =>
      stream.on('error', () => {}) && controller.abort(),
    'the file is closed': ({ stream, file }) => stream.on('error', () => {}) && file.close(),
    'the file is closed under a stream that nobody listens to': ({ file }) => file.close(),
  })) {
    it(`fires for a read ahead when ${how}`, async () => {
      const { store, file } = await openStore();
      store.delay = (call) => (store.calls.length > 2 ? untilAborted(call) : nextTurn());
      const controller = new AbortController();
      const stream = file.createReadStream({ signal: controller.signal });
      while (store.calls.length < 3) await nextTurn(stream.read());
      const { signal } = store.calls[2];
      assert.equal(signal.aborted, false);
      end({ stream, file, controller });
      assert.equal(signal.aborted, true);
      await idle();
      assert.equal(store.calls.length, 3);
    });
  }

  it('does not hide why a stream failed', async () => {
    const { store, file } = await openStore();
    store.delay = untilAborted;
    const reading = read(file);
    await idle();
    file.close();
    await assert.rejects(reading, coded('FILE_CLOSED'));
  });

  it('fires for every read by the end of its stream, never early, and for no other stream', async () => {
    const { store, file } = await openStore();
    store.delay = ({ signal }) => nextTurn().then(() => signal.throwIfAborted());
    const whole = read(file);
    const other = file.createReadStream();
    await take(other, MIB);
    other.destroy();
    assertSameBytes(await whole, plaintext);
    assert.ok(store.calls.every(({ signal }) => signal.aborted));
  });

  it('fires when opening is aborted, or its other read fails', async () => {
    const controller = new AbortController();
    const store = storeOf(sealed, untilAborted);
    const opening = open(store, { signal: controller.signal });
    await idle();
    controller.abort();
    await assert.rejects(opening, ABORTED);
    const failure = new Error('gone');
    store.delay = (call) => (call.position > 0 ? Promise.reject(failure) : untilAborted(call));
    await assert.rejects(open(store), failure);
    assert.deepEqual(
      store.calls.map(({ signal }) => signal.aborted),
      [true, true, true, true],
    );
  });

  it('stops a request of fetch and of http', async () => {
    const server = http.createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}/`;
    try {
      for (const request of [fetch, (...args) => once(http.get(...args), 'response')]) {
        const { store, file } = await openStore();
        store.delay = ({ signal }) => request(url, { signal });
        const stream = file.createReadStream().resume();
        const [, response] = await once(server, 'request');
        stream.destroy();
        await once(response, 'close');
        assert.equal(response.writableEnded, false);
      }
    } finally {
      server.close().closeAllConnections();
    }
  });

  it("is Node's own where the global class is not", () => {
    async function isNodes() {
      globalThis.AbortController = class {};
      let signal;
      const source = { size: 99, read: (_at, _length, given) => ({ signal } = given) };
      await require('aesni')
        .openEncrypted(source, Buffer.alloc(32))
        .catch(() => {});
      return signal instanceof AbortSignal && signal.aborted;
    }
    assert.equal(evaluateInChild(isNodes), true);
  });
});

describe('a damaged file', () => {
  const bytes = seal(plaintext.subarray(0, MIB), options);

  for (const [parameters, declared] of Object.entries({
    two: (answer) => (at, length) => answer(at, length),
    three: (answer) => (at, length, more) => answer(at, length, more),
  })) {
    it(`fails a range beside a read that never settles, with ${parameters} parameters`, async () => {
      const store = storeOf(flipBit(bytes, 8 * 100));
      const file = await open({
        size: store.size,
        read: declared((at, n) => store.read(at, n, {})),
      });
      store.delay = ({ position }) => (position > 256 * KIB ? new Promise(() => {}) : nextTurn());
      const stuck = file.createReadStream({ start: 512 * KIB }).resume();
      while (store.calls.length < 3) await nextTurn();
      await assert.rejects(read(file, { end: 10 }), coded('AUTH_FAILED'));
      assert.equal(store.calls.length, 4);
      stuck.destroy();
    });

    it(`has its ends read once, with ${parameters} parameters`, async () => {
      const store = storeOf(flipBit(bytes, 8 * (bytes.length - 1)));
      const source = { size: store.size, read: declared((at, n) => store.read(at, n, {})) };
      await assert.rejects(open(source), coded('AUTH_FAILED'));
      assert.equal(store.calls.length, 2);
    });
  }
});
