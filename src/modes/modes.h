// The way in to the modes. Both functions check their arguments.
#pragma once

#include "modes/cipher.h"

namespace aesni {

// A key prepared for Use::kBoth is complete: ciphers only read it, so threads may share it.
Result PrepareKey(Key& key, Tier tier, Mode mode, Bytes secret, Use use);

// Null if the mode does not take this IV or these options.
Cipher* StartCipher(CipherStorage& storage, Key& key, Options options, Bytes iv);

extern const ModeInfo kEcbInfo, kCbcInfo, kCtrInfo, kGcmInfo, kCfbInfo, kCfb8Info, kCfb1Info,
    kOfbInfo, kPcbcInfo, kCtsInfo, kXtsInfo, kOcbInfo, kCcmInfo, kSivInfo, kGcmSivInfo, kWrapInfo,
    kWrapPadInfo, kCmacInfo;

}  // namespace aesni
