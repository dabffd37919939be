'use strict';
// Published packages, unedited, under aesni/register on one side and on stock Node on the other.

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { ROOT, childEnv } = require('../../../support/child');
const { createRandom } = require('../../../support/random');
const { FORMATS } = require('./peers/tokens');
const { SPY, runForJson, skipWithoutAddon } = require('./run');

const SIDES = {
  addon: ['--require', SPY, '--require', 'aesni/register'],
  openssl: ['--require', SPY],
};
const PAIRS = [
  ['addon', 'openssl'],
  ['openssl', 'addon'],
];

function assertOnlyServedBy(side, updates) {
  assert.deepEqual(
    Object.keys(updates).filter((server) => updates[server] > 0),
    [side],
  );
}

describe('published packages under aesni/register', () => {
  before(skipWithoutAddon);

  describe('that seal messages', () => {
    const random = createRandom('packages');
    const texts = [1, 15, 16, 17, 300, 70_000].map((length) =>
      random.bytes(length).toString('hex').slice(0, length),
    );
    let folder;
    before(() => {
      folder = fs.mkdtempSync(path.join(os.tmpdir(), 'aesni-packages-'));
    });
    after(() => fs.rmSync(folder, { recursive: true }));

    function run(side, format, action, items) {
      const file = path.join(folder, 'items.json');
      fs.writeFileSync(file, JSON.stringify(items));
      const { results, updates } = runForJson([
        ...SIDES[side],
        require.resolve('./peers/tokens'),
        format,
        action,
        file,
      ]);
      assertOnlyServedBy(side, updates);
      return results;
    }

    for (const format of Object.keys(FORMATS)) {
      for (const [sender, receiver] of PAIRS) {
        it(`${format}: ${sender} to ${receiver}`, () => {
          assert.deepEqual(
            run(receiver, format, 'open', run(sender, format, 'seal', texts)),
            texts,
          );
        });
      }
    }
  });

  describe('@microsoft/dev-tunnels-ssh', () => {
    let peers = [];
    afterEach(() => peers.forEach((peer) => peer.kill()));

    const start = (side, role, cipher) =>
      fork(require.resolve('./peers/ssh'), [role, cipher], {
        cwd: ROOT,
        env: childEnv(),
        execArgv: SIDES[side],
        stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
      });
    const reportOf = (peer) =>
      new Promise((resolve, reject) => {
        peer
          .once('message', resolve)
          .once('exit', (status) => reject(new Error(`a peer ended with ${status}`)));
      });

    for (const cipher of ['aes256Gcm', 'aes256Ctr']) {
      for (const sides of PAIRS) {
        it(`${cipher}: client on ${sides[0]}, server on ${sides[1]}`, async () => {
          peers = [start(sides[0], 'client', cipher), start(sides[1], 'server', cipher)];
          // Ending the peers may break a pipe; a break before that shows as a missing report.
          peers.forEach((peer, index) =>
            peer.stdout.pipe(peers[1 - index].stdin).on('error', () => {}),
          );
          (await Promise.all(peers.map(reportOf))).forEach(({ intact, updates }, index) => {
            assert.equal(intact, true);
            assertOnlyServedBy(sides[index], updates);
          });
        });
      }
    }
  });
});
