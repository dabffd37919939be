#include "modes/polyval.h"

namespace aesni {
namespace {

void Scale(const Key& key, Block factor, const Block* in, Block* out, size_t count) {
  KernelState state;
  state.step = factor;
  key.kernels->hash_scale(nullptr, &state, in->bytes(), out->bytes(), count);
}

}  // namespace

void SetHashKey(Key& key, Block hash_key) {
  key.hash.powers[kMaxPowers - 1] = hash_key;
  key.hash.halves[kMaxPowers - 1] = hash_key ^ hash_key.SwapHalves();
  key.known_powers = 1;
}

void ComputePowers(Key& key, size_t count) {
  for (size_t known = key.known_powers; known < count; known *= 2) {
    Block* highest = key.hash.powers + kMaxPowers - known;
    Scale(key, *highest, highest, highest - known, known);
    for (size_t i = kMaxPowers - 2 * known; i < kMaxPowers - known; i++) {
      key.hash.halves[i] = key.hash.powers[i] ^ key.hash.powers[i].SwapHalves();
    }
    key.known_powers = static_cast<uint8_t>(2 * known);
  }
}

Block HashPiece(Key& key, const Kernel& kernel, Block hash, Bytes text, Block& partial,
                size_t used) {
  if (text.size == 0) return hash;
  if (used > 0) {
    const size_t filling = std::min(kBlockBytes - used, text.size);
    std::memcpy(partial.bytes() + used, text.data, filling);
    if (used + filling < kBlockBytes) return hash;
    hash = HashBlocks(key, kernel, hash, partial.bytes(), 1);
    text = text.After(filling);
  }
  const size_t blocks = text.size / kBlockBytes;
  partial = Block::LoadPartial(text.After(blocks * kBlockBytes));
  return blocks > 0 ? HashBlocks(key, kernel, hash, text.data, blocks) : hash;
}

Block SkipBlocks(const Key& key, Block hash, size_t blocks) {
  Block power = key.hash.powers[kMaxPowers - 1];
  for (; blocks > 0; blocks /= 2) {
    if (blocks % 2 == 1) Scale(key, power, &hash, &hash, 1);
    Scale(key, power, &power, &power, 1);
  }
  return hash;
}

}  // namespace aesni
