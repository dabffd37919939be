// The way in to the modes. PrepareKey and StartCipher check their arguments.
#pragma once

#include "modes/cipher.h"
#include "modes/counter_cache.h"

namespace aesni {

// A key prepared for Use::kBoth is complete: ciphers only read it, so threads may share it.
Result PrepareKey(Key& key, Tier tier, Mode mode, Bytes secret, Use use);

// Null if the mode does not take this IV or these options.
Cipher* StartCipher(CipherStorage& storage, Key& key, Options options, Bytes iv);

// How far below its caller a mode may leave secrets on the stack, for the caller to scrub.
constexpr size_t kShortStackBytes = 1280;
constexpr size_t kLongStackBytes = 7168;
inline size_t StackBytes(Mode mode, size_t text_bytes) {
  const bool has_table = mode == Mode::kCfb8 || mode == Mode::kCfb1 || mode == Mode::kXts ||
                         mode == Mode::kOcb || mode == Mode::kGcmSiv || mode == Mode::kSiv;
  return has_table || text_bytes >= kMinCachedBlocks * kBlockBytes ? kLongStackBytes
                                                                   : kShortStackBytes;
}

extern const ModeInfo kEcbInfo, kCbcInfo, kCtrInfo, kGcmInfo, kCfbInfo, kCfb8Info, kCfb1Info,
    kOfbInfo, kPcbcInfo, kCtsInfo, kXtsInfo, kOcbInfo, kCcmInfo, kSivInfo, kGcmSivInfo, kWrapInfo,
    kWrapPadInfo, kCmacInfo;

}  // namespace aesni
