'use strict';
// Each runs after the recipe, in its process, and is given what the recipe declares.

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { setTimeout } = require('node:timers/promises');

const data = randomBytes(1_000_000);
const whole = () => Readable.from([data]);
const NOT_AUTHENTIC = { code: 'ERR_AESNI_AUTH_FAILED' };

/** Stores an object under the old key, and checks that `attempt` leaves it in place. */
async function assertKept({ store, upload, oldSecret }, attempt) {
  await upload('a', whole(), data.length, { keys: [oldSecret] });
  const stored = store.objects.get('a');
  await attempt(stored);
  assert.equal(store.objects.get('a'), stored);
}

/** Resolves to the next GET's response, of which the store sends only a start. */
const stallNextGet = (store) =>
  new Promise((resolve) => {
    store.intercept = (request, response) => {
      response.writeHead(request.headers.range ? 206 : 200, { 'Content-Length': 200_000 });
      response.write(store.objects.get('a').bytes.subarray(0, 1000), () => resolve(response));
      return true;
    };
  });

module.exports = {
  async 'leaves nothing in the bucket'({ store }) {
    assert.equal(store.objects.size, 0);
  },

  async 'meets a store that refuses short chunks'({ s3, PutObjectCommand }) {
    const Body = Readable.from([Buffer.alloc(8191), Buffer.alloc(1)]);
    const put = new PutObjectCommand({ Bucket: 'bucket', Key: 'a', Body, ContentLength: 8192 });
    await assert.rejects(s3.send(put), { name: 'InvalidChunkSizeError' });
  },

  async 'stores an empty file, and others that come in small pieces'({ upload, openObject }) {
    for (const size of [0, 1, 65480, 65481, 200_000]) {
      const plaintext = data.subarray(0, size);
      const pieces = [];
      for (let at = 0; at < size; at += 1000) pieces.push(plaintext.subarray(at, at + 1000));
      await upload('a', Readable.from(pieces), size);
      const { file } = await openObject('a');
      assert.ok(plaintext.equals(await buffer(file.createReadStream())));
    }
  },

  "gives a source's own error, at its start or half way": (recipe) =>
    assertKept(recipe, async () => {
      const failure = new Error('the disk failed');
      async function* failing() {
        yield data.subarray(0, 500_000);
        await setTimeout(50);
        throw failure;
      }
      await assert.rejects(recipe.upload('a', Readable.from(failing()), data.length), failure);
      await assert.rejects(recipe.upload('a', fs.createReadStream('none'), 5), { code: 'ENOENT' });
    }),

  'refuses an upload whose length is missing or wrong': (recipe) =>
    assertKept(recipe, async () => {
      for (const [size, cause] of [
        [undefined, /needs its length/],
        [NaN, /needs its length/],
        [data.length + 1, /source is shorter/],
        [data.length - 1, /source is longer/],
      ])
        await assert.rejects(recipe.upload('a', whole(), size), cause);
    }),

  async 'closes a stalled source when the store refuses the upload'({ store, upload }) {
    store.intercept = (request, response) => (store.refuse(response, 403, 'AccessDenied'), true);
    const source = new Readable({ read() {} });
    source.push(data);
    await assert.rejects(upload('a', source, 2 * data.length), { name: 'AccessDenied' });
    assert.ok(source.destroyed);
  },

  async 'names a length or an ETag that the store left out'({ store, openObject }) {
    for (const [headers, cause] of [
      [{ ETag: '"1"' }, /gave no length/],
      [{ 'Content-Length': 100 }, /gave no ETag/],
    ]) {
      store.intercept = (request, response) => response.writeHead(200, headers).end();
      await assert.rejects(openObject('a'), cause);
    }
  },

  async 'refuses a wrong key, and an object under another name'({ store, upload, openObject }) {
    await upload('a', whole(), data.length);
    await assert.rejects(openObject('a', [randomBytes(32)]), NOT_AUTHENTIC);
    store.objects.set('b', store.objects.get('a'));
    await assert.rejects(openObject('b'), NOT_AUTHENTIC);
  },

  async 'hangs up when a range is aborted'({ store, upload, openObject }) {
    await upload('a', whole(), data.length);
    const { file } = await openObject('a');
    const stalled = stallNextGet(store);
    const viewer = new AbortController();
    const reading = buffer(file.createReadStream({ signal: viewer.signal }));
    const closed = once(await stalled, 'close');
    await setTimeout(50);
    viewer.abort();
    await assert.rejects(reading, { name: 'AbortError' });
    await closed;
  },

  async 'leaves no file after a download is aborted, cut off or damaged'(recipe) {
    const { store, upload, download } = recipe;
    await upload('a', whole(), data.length);
    const before = fs.readdirSync('.');
    for (const [interrupt, cause] of [
      [(user) => user.abort(), { name: 'AbortError' }],
      [(user, response) => response.destroy(), { code: 'ECONNRESET' }],
    ]) {
      const stalled = stallNextGet(store);
      const user = new AbortController();
      const failed = assert.rejects(download('a', 'out', user.signal), cause);
      const response = await stalled;
      await setTimeout(50);
      interrupt(user, response);
      await failed;
    }
    store.intercept = undefined;
    store.objects.get('a').bytes[500_000] ^= 1;
    await assert.rejects(download('a', 'out'), NOT_AUTHENTIC);
    assert.deepEqual(fs.readdirSync('.'), before);
  },

  'keeps a damaged object when its key is changed': (recipe) =>
    assertKept(recipe, async (stored) => {
      stored.bytes[500_000] ^= 1;
      await assert.rejects(recipe.changeKey('a'), NOT_AUTHENTIC);
    }),

  'keeps an object that was replaced while its key was changed': (recipe) =>
    assertKept(recipe, async (stored) => {
      recipe.store.intercept = (request) => {
        if (request.method === 'PUT') request.on('end', () => (stored.etag = '"newer"'));
      };
      await assert.rejects(recipe.changeKey('a'), { name: 'PreconditionFailed' });
    }),
};
