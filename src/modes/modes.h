// The way in to the modes. PrepareKey and StartCipher check their arguments.
#pragma once

#include "modes/cipher.h"
#include "modes/counter_cache.h"

namespace aesni {

// A key prepared for Use::kBoth is complete: ciphers only read it, so threads may share it.
Result PrepareKey(Key& key, Tier tier, Mode mode, Bytes secret, Use use);

inline bool TakesIv(Mode mode, Bytes iv) {
  const ModeLimits& limits = kModeLimits[static_cast<size_t>(mode)];
  return iv.size >= limits.min_iv_bytes && iv.size <= limits.max_iv_bytes;
}

// Null if the mode does not take this IV or these options.
Cipher* StartCipher(CipherStorage& storage, Key& key, Options options, Bytes iv);

#define AESNI_DECLARE_MODE_INFO(name) extern const ModeInfo name;
AESNI_FOR_EACH_MODE_INFO(AESNI_DECLARE_MODE_INFO)
#undef AESNI_DECLARE_MODE_INFO

const ModeInfo& InfoFor(Mode mode);

// How much of the stack to scrub: see StackUse.
constexpr size_t kShortStackBytes = 1280;
constexpr size_t kLongStackBytes = 7168;
inline size_t StackBytes(const Key& key, size_t text_bytes) {
  const bool is_shallow = InfoFor(key.mode).stack == StackUse::kShallow &&
                          text_bytes < MinCachedBlocks(key) * kBlockBytes;
  return is_shallow ? kShortStackBytes : kLongStackBytes;
}

}  // namespace aesni
