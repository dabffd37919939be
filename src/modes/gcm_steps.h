// GCM's arithmetic, from which both a whole message and the incremental cipher are built.
#pragma once

#include "modes/counter_cache.h"
#include "modes/polyval.h"

namespace aesni {

// Beyond this the 32-bit counter would come back to the block that masks the tag.
constexpr uint64_t kMaxGcmBytes = (uint64_t{1} << 36) - 32;

// Hashes a last block of `used` bytes, which is followed by zeros, and then the two lengths.
inline Block HashEnding(Key& key, Block hash, Block partial, size_t used, uint64_t first_bytes,
                        uint64_t second_bytes) {
  const Block lengths(__builtin_bswap64(8 * first_bytes), __builtin_bswap64(8 * second_bytes));
  const Block ending[] = {partial, lengths};
  const size_t blocks = used > 0 ? 2 : 1;
  return HashBlocks(key, key.kernels->ghash_pair, hash, ending[2 - blocks].bytes(), blocks);
}

// Where a message stands between two whole blocks.
struct GcmState {
  Block counter;  // Of the next block, as a little-endian number.
  Block hash;
  bool decrypt;
  // An IV that is not of 12 bytes is hashed, which makes the counter secret: it must not choose a
  // row of the cache.
  bool counter_is_public;

  // The counter is then that of the tag's mask, which TakeCounterBlock gives.
  void Start(Key& key, Bytes iv, bool decrypting) {
    hash = Block::Zero();
    decrypt = decrypting;
    counter_is_public = iv.size == 12;
    if (counter_is_public) {
      // Read in 32-bit words, as JavaScript has just stored it: the processor cannot forward
      // several stores to one wider load, and would stall.
      const auto word = [&](size_t index) {
        uint32_t value = 0;
        std::memcpy(&value, iv.data + 4 * index, sizeof value);
        return Opaque(__builtin_bswap32(value));
      };
      counter = Block(word(2) << 32 | 1, word(0) << 32 | word(1));
    } else {
      Block partial = Block::Zero();
      const Block whole = HashPiece(key, key.kernels->ghash, hash, iv, partial, 0);
      counter = HashEnding(key, whole, partial, iv.size % kBlockBytes, 0, iv.size);
    }
  }

  // What AES turns into the key stream, so many blocks on.
  Block CounterBlock(size_t skipped) const { return counter.Add32(skipped).ByteSwap(); }

  Block TakeCounterBlock() {
    const Block block = counter.ByteSwap();
    counter = counter.Add32(1);
    return block;
  }

  void HashBlock(Key& key, Block block) {
    hash = HashBlocks(key, key.kernels->ghash_pair, hash, block.bytes(), 1);
  }

  bool UsesCache(const Key& key, size_t blocks) const {
    return blocks >= MinCachedBlocks(key) && counter_is_public;
  }

  // The blocks that do not fill an iteration of the main kernel's loop.
  size_t LeftOver(const Key& key, size_t blocks) const {
    const size_t stride = MainKernel(key).stride;
    // Nearly every stride is a power of two, and a division would slow down a short message.
    return (stride & (stride - 1)) == 0 ? blocks & (stride - 1) : blocks % stride;
  }

  void Crypt(Key& key, const uint8_t* in, uint8_t* out, size_t blocks) {
    if (!UsesCache(key, blocks)) return CryptUncached(key, in, out, blocks, Block::Zero(), 0);
    const Kernels& kernels = *key.kernels;
    const Kernel& kernel = decrypt ? kernels.gcm_cached_decrypt : kernels.gcm_cached_encrypt;
    EnsurePowers(key, kernel, blocks);
    hash = RunWithCounterCache(key, kernel, counter, hash, in, out, blocks);
    counter = counter.Add32(blocks);
  }

  // Whole iterations go to the main kernel, and what is left to gcm_end, which needs a single
  // reduction. `ending` is the hash, from zero, of the `ending_blocks` that follow the text. There
  // are none unless some blocks are left over.
  __attribute__((always_inline)) void CryptUncached(Key& key, const uint8_t* in, uint8_t* out,
                                                    size_t blocks, Block ending,
                                                    size_t ending_blocks) {
    const Kernel& main = MainKernel(key);
    size_t left = LeftOver(key, blocks);
    // gcm_end needs a power of H for each block, so the main kernel takes any excess.
    while (left + ending_blocks > kMaxPowers) left -= kMaxPowers / 2;
    const size_t first = blocks - left;
    const size_t powers = std::max(left + ending_blocks, std::min(first, main.width));
    if (key.known_powers < powers) ComputePowers(key, powers);
    KernelState state;
    state.hash = hash;
    if (first > 0) {
      state.counter = counter;
      main(&key, &state, in, out, first);
    }
    hash = state.hash;
    if (left > 0) {
      const Kernel& end = decrypt ? key.kernels->gcm_end_decrypt : key.kernels->gcm_end_encrypt;
      state.counter = counter.Add32(first);
      state.chain = ending;
      end(&key, &state, in + first * kBlockBytes, out + first * kBlockBytes, left,
          key.hash.powers + kMaxPowers - (left + ending_blocks));
      hash = state.chain;
    }
    counter = counter.Add32(blocks);
  }

  Block Tag(Block mask) const { return hash.ByteSwap() ^ mask; }

 private:
  const Kernel& MainKernel(const Key& key) const {
    return decrypt ? key.kernels->gcm_decrypt : key.kernels->gcm_encrypt;
  }
};

}  // namespace aesni
