'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, childEnv } = require('../../support/child');
const { RECIPES } = require('./recipes');

describe('the recipes', () => {
  let cwd;
  before(() => {
    cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-recipes-'));
    fs.mkdirSync(path.join(cwd, 'node_modules'));
    fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/aesni'), 'junction');
  });
  after(() => fs.rmSync(cwd, { recursive: true }));

  function run(code) {
    fs.writeFileSync(path.join(cwd, 'recipe.mjs'), code);
    const names = code.match(/(?<=process\.env\.)\w+/g) ?? [];
    const keyFor = (name) => randomBytes(name === 'XTS_KEY' ? 64 : 32).toString('hex');
    const keys = Object.fromEntries(names.map((name) => [name, keyFor(name)]));
    const options = { cwd, env: childEnv(keys), encoding: 'utf8', timeout: 60_000 };
    const { status, stdout, stderr } = spawnSync(process.execPath, ['recipe.mjs'], options);
    assert.deepEqual([status, stderr], [0, '']);
    return stdout;
  }

  for (const { title, code } of RECIPES) {
    it(title, () => {
      assert.match(code, /assert\./);
      run(code);
    });
  }

  it('the look-up gives no two tenants the same index, however their fields join', () => {
    const { code } = RECIPES.find(({ title }) => title.startsWith('Look up'));
    const pairs = ['', ':', ',', '","', '\0'].flatMap((joint) => [
      [`a${joint}b`, 'c@example.com'],
      ['a', `b${joint}c@example.com`],
    ]);
    const printed = run(`${code}
      assert.throws(() => indexOf(undefined, 'c@example.com'), /tenant must be a string/);
      console.log(new Set(${JSON.stringify(pairs)}.map((pair) => indexOf(...pair))).size);
    `);
    assert.equal(Number(printed), pairs.length);
  });

  describe('the server of ranges', () => {
    const SIZE = 300_000;
    const range = 'bytes=10-19';
    const whole = { status: 200, length: `${SIZE}`, bytes: SIZE, reads: 1 };
    const part = { status: 206, length: '10', range: `bytes 10-19/${SIZE}`, bytes: 10, reads: 1 };
    const headersOnly = { ...whole, bytes: 0, reads: 0 };
    const refused = { status: 405, allow: 'GET, HEAD', bytes: 0, reads: 0 };
    /** In `if-range`, ETAG stands for the tag that the server gave. */
    const CASES = [
      ['GET', {}, whole],
      ['GET', { range }, part],
      ['GET', { range: 'BYTES=10-19' }, part],
      ['GET', { range, 'if-range': 'ETAG' }, part],
      ['GET', { 'if-range': 'ETAG' }, whole],
      ['GET', { range, 'if-range': 'W/ETAG' }, whole],
      ['GET', { range, 'if-range': '"older"' }, whole],
      ['GET', { range, 'if-range': 'Fri, 01 Jan 2100 00:00:00 GMT' }, whole],
      ['GET', { range: `bytes=${SIZE}-`, 'if-range': '"older"' }, whole],
      ['GET', { range: 'bytes=-0' }, { status: 416, range: `bytes */${SIZE}`, bytes: 0, reads: 0 }],
      ['HEAD', {}, headersOnly],
      ['HEAD', { range }, headersOnly],
      ['HEAD', { range: `bytes=${SIZE}-` }, headersOnly],
      ['POST', { range }, refused],
      ['DELETE', {}, refused],
    ];

    /** Runs inside the recipe. `reads` counts the streams that a request makes it open. */
    async function ask(url, file, requests) {
      const etag = (await fetch(url, { method: 'HEAD' })).headers.get('etag');
      const { createReadStream } = file;
      let reads;
      file.createReadStream = (...args) => (reads++, createReadStream.apply(file, args));
      const answers = [];
      for (const [method, headers] of requests) {
        reads = 0;
        if (headers['if-range']) headers['if-range'] = headers['if-range'].replace('ETAG', etag);
        const response = await fetch(url, { method, headers });
        const header = (name) => response.headers.get(name) ?? undefined;
        answers.push({
          status: response.status,
          allow: header('allow'),
          length: header('content-length'),
          range: header('content-range'),
          bytes: (await response.arrayBuffer()).byteLength,
          reads,
        });
      }
      console.log(JSON.stringify({ etag, answers }));
    }

    const asking = (requests) => `await (${ask})(url, file, ${JSON.stringify(requests)});\n`;

    function serve(requests) {
      const { code } = RECIPES.find(({ title }) => title === 'Serve Range requests');
      return JSON.parse(run(code.replace(/^(?=server\.close)/m, () => asking(requests))));
    }

    let served;
    before(() => (served = serve(CASES)));

    CASES.forEach(([method, headers, expected], i) => {
      it(`answers ${method} ${JSON.stringify(headers)} with ${expected.status}`, () => {
        assert.deepEqual(served.answers[i], expected);
      });
    });

    it('answers any range of an empty file with the whole of it', () => {
      const { code } = RECIPES.find(({ title }) => title === 'Serve Range requests');
      const requests = ['bytes=-5', 'bytes=0-', 'bytes=-0'].map((range) => ['GET', { range }]);
      const empty = code
        .replace('randomBytes(300_000)', 'randomBytes(0)')
        .replace(/^assert\..*\n/gm, '')
        .replace(/^(?=server\.close)/m, () => asking(requests));
      const nothing = { status: 200, length: '0', bytes: 0, reads: 1 };
      assert.deepEqual(JSON.parse(run(empty)).answers, [nothing, nothing, nothing]);
    });

    it('gives each version of the file a strong ETag of its own', () => {
      assert.match(served.etag, /^"[\w-]+"$/);
      assert.notEqual(serve([]).etag, served.etag);
    });
  });
});
