'use strict';
// The modes and the 128-bit tiers under valgrind, with keys and plaintext undefined.
const { plant, plantInKernel } = require('../support/faults');
const { TIER, modesProgram } = require('../support/programs');
const { assertPassed, assertReported, underValgrind } = require('../support/run');

// In blocks. It is odd, so that the lengths still reach every size of tail loop.
const LENGTH_STEP = 7;
const ALL_MODES = [0, 1];
// Valgrind 3.19 cannot read clang's DWARF 5.
const cxxFlags = ['-DAESNI_TRACK_SECRETS', '-gdwarf-4', '-g1'];

const EARLY_EXIT = `
  $&
  for (size_t i = 0; decrypt && i < tag_bytes; i++) {
    if (tag.bytes()[i] != expected[i]) return kAuthFailed;
  }`;
const TABLE_LOOKUP = `$&
  static volatile uint8_t table[256];
  table[0] = table[block.bytes()[15]];`;

for (const compiler of ['g++', 'clang++']) {
  describe(`constant time, built by ${compiler}`, function () {
    this.timeout(600_000);

    async function run(tier, changes) {
      const options = { compiler, cxxFlags, lto: true, changes };
      return underValgrind(
        await modesProgram(options),
        [tier, tier, tier, LENGTH_STEP, ...ALL_MODES],
        options,
      );
    }

    it('has no branch or address that depends on a secret, on the aesni and avx tiers', async function () {
      assertPassed(this.test, ...(await Promise.all([run(TIER.aesni), run(TIER.avx)])));
    });

    it('reports a tag comparison that exits early', async () => {
      const changes = plant('src/modes/gcm.cc', /const Block tag = CryptWhole.*/, EARLY_EXIT);
      assertReported(
        await run(TIER.aesni, changes),
        /Conditional jump or move depends on uninitialised.*\n.*gcm\.cc/,
      );
    });

    it('reports a load indexed by decrypted text', async () => {
      const changes = plant(
        'src/modes/block_cipher.cc',
        'Result RemovePadding(Block& block) {',
        TABLE_LOOKUP,
      );
      assertReported(
        await run(TIER.aesni, changes),
        /Use of uninitialised value.*\n.*block_cipher\.cc/,
      );
    });

    it('reports a kernel that branches on its plaintext', async () => {
      const first = [
        'test COUNT, COUNT',
        'jz .planted',
        'test byte [SOURCE], 1',
        'jz .planted',
        'inc eax',
        '.planted:',
      ];
      assertReported(
        await run(TIER.avx, plantInKernel('avx', { first })),
        /Conditional jump.*\n.*(ecb_encrypt_128_avx|\?\?\?)/,
      );
    });
  });
}
