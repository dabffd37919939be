'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const path = require('node:path');
const readline = require('node:readline');
const { ROOT } = require('../../../support/child');
const { fitLength } = require('../../../support/keys');
const { KIB, MODES, cipherOf } = require('../../../support/modes');
const { createRandom } = require('../../../support/random');
const { gcmMasks, needlesFor, sectorTweaks } = require('./needles');
const { createSearch } = require('./search');

const SHORT = 40;
const MEDIUM = 2000; // Reaches the main loops, and not the counter cache.
const LONG = 600 * KIB + 8; // Is split between threads.
const CMAC = {
  mode: 'cmac',
  name: 'aes-256-cmac',
  keyBytes: 32,
  ivBytes: 0,
  keysPerSecret: 1,
  minBytes: 0,
  stepBytes: 1,
};
const INVERSE_MODES = [
  'ecb',
  'cbc',
  'pcbc',
  'ige',
  'cbc-cts',
  'xts',
  'ocb',
  'wrap',
  'wrap-pad',
  'wrap-inv',
  'wrap-pad-inv',
];

const OF_MESSAGE = 'secret of the message';

let subject;

function startSubject() {
  const child = spawn(
    process.execPath,
    ['--expose-gc', '--max-semi-space-size=1', path.join(__dirname, 'subject.js')],
    {
      cwd: ROOT,
      env: { ...process.env, AESNI_THREADS: '2' },
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  return { child, lines: readline.createInterface(child.stdout)[Symbol.asyncIterator]() };
}

function endSubject() {
  subject?.child.kill();
  subject = undefined;
}

function prepare(
  cipher,
  label,
  secret = createRandom(`${cipher.name} ${label}`).bytes(cipher.keyBytes),
) {
  const iv = Buffer.concat([createRandom(label).bytes(12)], cipher.ivBytes);
  const needles = needlesFor(cipher, secret, iv);
  return { cipher, secret, iv, needles, search: createSearch(needles) };
}

/** Adds the secrets of one message, which must be gone even while its key is in use. */
function withMessage(prepared, blocks) {
  return { ...prepared, search: createSearch({ ...prepared.needles, [OF_MESSAGE]: blocks }) };
}

/** Yields the label of each of the subject's stops. */
async function* stopsOf(scenario, { cipher, secret, iv }, length) {
  const { child, lines } = (subject ??= startSubject());
  const order = {
    ...cipher,
    ivLengths: 0,
    tagLengths: 0,
    scenario,
    iv: iv.toString('hex'),
    length: fitLength(cipher, length),
  };
  child.stdin.write(
    Buffer.concat([Buffer.from(JSON.stringify(order).padEnd(512)), secret], 512 + 64),
  );
  for (let label; label !== 'done'; child.stdin.write('.')) {
    label = (await lines.next()).value;
    assert.ok(label, `the subject ended during ${scenario}`);
    yield label;
  }
}

const kindsIn = (found) => new Set(found.map(({ kind }) => kind));

/** Gives what was found while the key was alive. */
async function assertWiped(scenario, prepared, length) {
  let alive = [];
  for await (const label of stopsOf(scenario, prepared, length)) {
    const found = prepared
      .search(subject.child.pid)
      .filter(({ kind }) => label !== 'in use' || kind === OF_MESSAGE);
    if (label === 'alive') {
      assert.ok(kindsIn(found).has('round key'), `the search misses a live key in ${scenario}`);
      alive = found;
    } else {
      const list = found
        .slice(0, 8)
        .map(({ kind, index, where }) => `${kind} ${index} in ${where}`)
        .join('\n');
      assert.equal(
        found.length,
        0,
        `secrets are left after ${scenario}, with ${length} bytes:\n${list}`,
      );
    }
  }
  return alive;
}

(process.platform === 'linux' ? describe : describe.skip)('wiping', () => {
  afterEach(function () {
    if (this.currentTest.state === 'failed') endSubject();
  });
  after(endSubject);

  for (const { mode } of MODES) {
    it(`leaves nothing of a key for ${mode}`, async () => {
      const short = prepare(cipherOf(mode, mode === 'xts' ? 128 : 192), 'short');
      const alive = await assertWiped('destroy() of an unused key', short, SHORT);
      const held = (kind) =>
        new Set(alive.filter((each) => each.kind === kind).map(({ index }) => index)).size;
      assert.equal(held('round key'), short.needles['round key'].length);
      if (INVERSE_MODES.includes(mode)) assert.ok(held('inverse round key') >= 9);
      if (mode === 'gcm') assert.ok(held('hash key') >= 32);
      if (mode === 'ocb' || mode === 'siv') assert.ok(held('subkey') >= 2);
      for (const scenario of ['final() with no update', 'final()', 'batches', 'collection'])
        await assertWiped(scenario, short, SHORT);

      const medium = prepare(cipherOf(mode, 128), 'medium');
      for (const scenario of ['final() of a forgery', 'encrypt() and destroy()'])
        await assertWiped(scenario, medium, MEDIUM);

      const long = prepare(cipherOf(mode), 'long');
      const length = /cfb[18]|wrap/.test(mode) ? 9 * KIB : LONG;
      for (const scenario of [
        'final()',
        'decrypt() and destroy()',
        'batches',
        'jobs that outlive destroy()',
        'updateAsync() and a destroyed stream',
      ]) {
        await assertWiped(scenario, long, length);
      }
    });
  }

  it("leaves nothing of a prepared key's short messages for gcm", async () => {
    const prepared = prepare(cipherOf('gcm'), 'short messages');
    for (const length of [5, 64, 1500]) {
      const masks = gcmMasks(prepared.secret, prepared.iv, length);
      await assertWiped('short messages', withMessage(prepared, masks), length);
    }
  });

  it('leaves no tweak of the sectors for xts', async () => {
    for (const [sectorSize, sectors] of [
      [520, 40],
      [40 * KIB + 1, 15],
    ]) {
      const prepared = prepare({ ...cipherOf('xts'), sectorSize }, 'sectors');
      const tweaks = sectorTweaks(prepared.secret, prepared.iv, sectorSize, sectors);
      await assertWiped('sectors', withMessage(prepared, tweaks), sectorSize * sectors);
    }
  });

  it('leaves nothing of a string in the scratch memory', async () => {
    for (const mode of ['gcm', 'cbc']) {
      for (const length of [16, MEDIUM, 100 * KIB])
        await assertWiped('strings', prepare(cipherOf(mode), 'strings'), length);
    }
  });

  it("leaves nothing of a token's text", async () => {
    const secret = Buffer.from('απόρρητοκείμενοξ');
    for (const length of [16, MEDIUM, 100 * KIB])
      await assertWiped('tokens', prepare(cipherOf('gcm'), 'tokens', secret), length);
  });

  for (const holder of ['KeyObject', 'CryptoKey']) {
    it(`keeps the expanded key of a ${holder} for as long as that lives`, async () => {
      const prepared = prepare(cipherOf('gcm'), holder);
      const alive = await assertWiped(`the collection of a ${holder}`, prepared, SHORT);
      assert.ok(kindsIn(alive).has('hash key'));
    });
  }

  it('leaves nothing of the last cipher that an idle process abandoned', async () => {
    await assertWiped('the collection of a lone cipher', prepare(cipherOf('gcm'), 'lone'), SHORT);
  });

  it('leaves nothing of the key of cmac()', async () => {
    for (const length of [0, SHORT, LONG])
      await assertWiped('cmac()', prepare(CMAC, 'cmac'), length);
  });

  it('leaves nothing of a key that is refused', async () => {
    const half = createRandom('half of a key').bytes(32);
    await assertWiped(
      'a refused key',
      prepare(cipherOf('xts'), 'refused', Buffer.concat([half, half])),
      SHORT,
    );
  });

  it('leaves nothing of a key that a terminated worker held', async () => {
    await assertWiped('the end of a worker', prepare(cipherOf('gcm'), 'worker'), SHORT);
  });

  for (const [cipher, kinds] of [
    [cipherOf('ctr'), ['counter row']],
    [cipherOf('gcm'), ['counter row']],
    [cipherOf('gcm-siv'), ['derived key', 'hash key']],
    [cipherOf('xts'), ['tweak']],
    [CMAC, ['subkey']],
  ]) {
    it(`is searched with needles that match a ${kinds.join(' and a ')} in the middle of ${cipher.mode}`, async () => {
      const prepared = prepare(cipher, 'endless');
      await stopsOf('endless work', prepared, 400 * KIB).next();
      let missing = kinds;
      for (const end = Date.now() + 10_000; missing.length > 0 && Date.now() < end;) {
        const found = kindsIn(prepared.search(subject.child.pid));
        missing = missing.filter((kind) => !found.has(kind));
      }
      endSubject();
      assert.deepEqual(missing, []);
    });
  }
});
