// The hash key and its powers, for GHASH and POLYVAL. Both work in POLYVAL's field (RFC 8452,
// appendix A).
#pragma once

#include <algorithm>

#include "modes/key.h"

namespace aesni {

void SetHashKey(Key& key, Block hash_key);
void ComputePowers(Key& key, size_t count);

// Powers are computed only once a message is long enough for `kernel` to read them.
inline void EnsurePowers(Key& key, const Kernel& kernel, size_t blocks) {
  const size_t needed = std::min(blocks, kernel.width);
  if (key.known_powers < needed) ComputePowers(key, needed);
}

// `kernel` is ghash or polyval.
inline Block HashBlocks(Key& key, const Kernel& kernel, Block hash, const uint8_t* in,
                        size_t blocks) {
  EnsurePowers(key, kernel, blocks);
  KernelState state;
  state.hash = hash;
  kernel(&key, &state, in, nullptr, blocks);
  return state.hash;
}

// Hashes `text` after the `used` bytes in `partial`, and leaves what does not fill a block there.
Block HashPiece(Key& key, const Kernel& kernel, Block hash, Bytes text, Block& partial,
                size_t used);

// What `hash` would be after so many more blocks of zeros.
Block SkipBlocks(const Key& key, Block hash, size_t blocks);

}  // namespace aesni
