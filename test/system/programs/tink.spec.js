'use strict';

const path = require('node:path');
const { createDecryptStream, createEncryptStream } = require('aesni');
const { pythonWheel } = require('../../../scripts/downloads');
const { assertSameBytes } = require('../../support/assertions');
const { SECRET, succeeded, useWorkspace } = require('../../support/command');
const { KIB, MIB } = require('../../support/modes');
const { createRandom } = require('../../support/random');
const { boundaryLengths } = require('../../support/references/segmented');
const { through } = require('../../support/streams');

describe('Tink', () => {
  const { aesni, read, run, write } = useWorkspace();
  let env;
  before(() => {
    env = { ...process.env, PYTHONPATH: pythonWheel('tink', '1.16.0') };
  });

  for (const [segmentSize, aad] of [
    [4 * KIB, 'contexte privé'],
    [MIB, ''],
  ]) {
    for (const length of boundaryLengths(segmentSize)) {
      it(`exchanges ${length} bytes in segments of ${segmentSize} with the command and the streams`, async () => {
        const plaintext = createRandom(`tink ${length}`).bytes(length);
        const options = segmentSize === MIB ? undefined : { aad, segmentSize };
        const flags = [
          '--key-file',
          'key',
          ...(options ? ['--aad', aad, '--segment-size', String(segmentSize)] : []),
        ];
        write('plain', plaintext);
        write('command', succeeded(aesni(['encrypt', ...flags, 'plain'])));
        write('stream', await through(createEncryptStream(SECRET, options), [plaintext]));

        const common = { secret: SECRET.toString('hex'), segmentSize, aad };
        const tasks = ['plain', 'command', 'stream'].map((input) => ({
          ...common,
          decrypt: input !== 'plain',
          input,
          output: `${input}.tink`,
        }));
        succeeded(
          run('python3', [path.join(__dirname, 'tink_peer.py')], {
            env,
            input: JSON.stringify(tasks),
          }),
        );

        assertSameBytes(read('command.tink'), plaintext);
        assertSameBytes(read('stream.tink'), plaintext);
        assertSameBytes(succeeded(aesni(['decrypt', ...flags, 'plain.tink'])), plaintext);
        assertSameBytes(
          await through(createDecryptStream(SECRET, options), [read('plain.tink')]),
          plaintext,
        );
      });
    }
  }
});
