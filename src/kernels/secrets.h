// Wiping secrets, and deciding things about them in constant time.
#pragma once

#include "kernels/block.h"

#ifdef AESNI_TRACK_SECRETS
#include <valgrind/memcheck.h>
#endif

namespace aesni {

// The compiler must assume that `memory` is read here, so it keeps the stores before it.
inline void KeepStores(const void* memory) { __asm__ __volatile__("" : : "r"(memory) : "memory"); }

inline void Wipe(void* memory, size_t bytes) {
  if (bytes == 0) return;
  std::memset(memory, 0, bytes);
  KeepStores(memory);
}

// For short runs, where a call or `rep stos` would cost more than the stores.
inline void WipeBlocks(void* memory, size_t blocks) {
#pragma GCC unroll 4
  for (size_t i = 0; i < blocks; i++) {
    Block::Zero().Store(static_cast<uint8_t*>(memory) + i * kBlockBytes);
    KeepStores(memory);
  }
}

// Marks a value that is derived from secrets but is given to the caller anyway, such as whether a
// tag matched. The constant-time check allows branches on these alone.
template <typename T>
T Declassify(T value) {
#ifdef AESNI_TRACK_SECRETS
  VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
#endif
  return value;
}

// Hides a value from the optimiser, which could otherwise turn arithmetic on it back into branches.
inline uint64_t Opaque(uint64_t value) {
  __asm__("" : "+r"(value));
  return value;
}

inline uint64_t AnyBits(Block block) { return Opaque(block.low() | block.high()); }

// The one bit that a check reveals.
inline bool RevealIsZero(uint64_t faults) {
  return Declassify(Opaque(faults | (0 - faults)) >> 63) == 0;
}

}  // namespace aesni
