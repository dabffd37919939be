#include "modes/modes.h"

namespace aesni {

const ModeInfo& InfoFor(Mode mode) {
#define AESNI_ADDRESS(name) &(name),
  static constexpr const ModeInfo* kModes[] = {AESNI_FOR_EACH_MODE_INFO(AESNI_ADDRESS)};
#undef AESNI_ADDRESS
  return *kModes[static_cast<size_t>(mode)];
}

Result PrepareKey(Key& key, Tier tier, Mode mode, Bytes secret, Use use) {
  if (static_cast<size_t>(mode) >= kModeCount) return kBadArgument;
  const ModeInfo& info = InfoFor(mode);
  const size_t keys = kModeLimits[static_cast<size_t>(mode)].keys;
  const size_t key_bytes = keys == 2 ? secret.size / 2 : secret.size;
  if (!IsKeySize(key_bytes) || key_bytes * keys != secret.size) return kBadArgument;
  key.Expand(KernelsFor(tier, key_bytes), mode, secret.First(key_bytes));
  const Result result = info.prepare != nullptr ? info.prepare(key, secret, use) : kOk;
  if (result != kOk) key.Wipe();
  return result;
}

Cipher* StartCipher(CipherStorage& storage, Key& key, Options options, Bytes iv) {
  if (!TakesIv(key.mode, iv)) return nullptr;
  if (options.tag_bytes > kBlockBytes || options.stealing > Stealing::kCs3) return nullptr;
  Cipher* cipher = InfoFor(key.mode).make(storage, key, options);
  cipher->Start(iv);
  return cipher;
}

}  // namespace aesni
