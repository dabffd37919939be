#include "modes/modes.h"

#include <iterator>

namespace aesni {
namespace {

constexpr const ModeInfo* kModes[] = {
    &kEcbInfo,    &kCbcInfo,  &kCtrInfo,     &kGcmInfo,  &kCfbInfo,     &kCfb8Info, &kCfb1Info,
    &kOfbInfo,    &kPcbcInfo, &kCtsInfo,     &kXtsInfo,  &kOcbInfo,     &kCcmInfo,  &kSivInfo,
    &kGcmSivInfo, &kWrapInfo, &kWrapPadInfo, &kWrapInfo, &kWrapPadInfo, &kCmacInfo,
};
static_assert(std::size(kModes) == static_cast<size_t>(Mode::kCount));

const ModeInfo& InfoFor(Mode mode) { return *kModes[static_cast<size_t>(mode)]; }

}  // namespace

Result PrepareKey(Key& key, Tier tier, Mode mode, Bytes secret, Use use) {
  if (mode >= Mode::kCount) return kBadArgument;
  const ModeInfo& info = InfoFor(mode);
  const size_t key_bytes = info.keys == 2 ? secret.size / 2 : secret.size;
  if (!IsKeySize(key_bytes) || key_bytes * info.keys != secret.size) return kBadArgument;
  key.Expand(KernelsFor(tier, key_bytes), mode, secret.First(key_bytes));
  const Result result = info.prepare != nullptr ? info.prepare(key, secret, use) : kOk;
  if (result != kOk) key.Wipe();
  return result;
}

Cipher* StartCipher(CipherStorage& storage, Key& key, Options options, Bytes iv) {
  const ModeInfo& info = InfoFor(key.mode);
  if (iv.size < info.min_iv_bytes || iv.size > info.max_iv_bytes) return nullptr;
  if (options.tag_bytes > kBlockBytes || options.stealing > Stealing::kCs3) return nullptr;
  Cipher* cipher = info.make(storage, key, options);
  cipher->Start(iv);
  return cipher;
}

}  // namespace aesni
