#include "harness/key_schedule.h"

#include "harness/watched_call.h"

namespace check {

extern "C" KernelCode aesni_expand_key_128, aesni_expand_key_192, aesni_expand_key_256,
    aesni_invert_key;

namespace {

uint8_t Times(uint8_t first, uint8_t second) {
  unsigned product = 0;
  for (unsigned term = first; second != 0; second >>= 1, term = term << 1 ^ (term >> 7) * 0x11b) {
    if ((second & 1) != 0) product ^= term;
  }
  return static_cast<uint8_t>(product);
}

uint8_t Substitute(uint8_t byte) {
  uint8_t inverse = 1;  // The 254th power.
  for (int i = 0; i < 7; i++) inverse = Times(inverse, byte = Times(byte, byte));
  unsigned sum = 0;
  for (int shift = 0; shift < 5; shift++) sum ^= unsigned{inverse} << shift;
  return static_cast<uint8_t>(sum ^ sum >> 8 ^ 0x63);
}

// `keys` starts with the secret.
void Expand(uint8_t* keys, size_t key_bytes, size_t total) {
  uint8_t constant = 1;
  for (size_t at = key_bytes; at < total; at += 4) {
    const bool rotates = at % key_bytes == 0;
    const bool substitutes = rotates || (key_bytes == 32 && at % key_bytes == 16);
    for (size_t i = 0; i < 4; i++) {
      const uint8_t byte = keys[at - 4 + (i + rotates) % 4];
      keys[at + i] = keys[at + i - key_bytes] ^ (substitutes ? Substitute(byte) : byte);
    }
    if (rotates) {
      keys[at] ^= constant;
      constant = Times(constant, 2);
    }
  }
}

void Invert(const uint8_t* keys, size_t rounds, uint8_t* inverse) {
  constexpr uint8_t kFactors[] = {14, 11, 13, 9};
  for (size_t round = 0; round <= rounds; round++) {
    const uint8_t* from = keys + (rounds - round) * kBlockBytes;
    for (size_t i = 0; i < kBlockBytes; i++) {
      uint8_t mixed = 0;
      for (size_t j = 0; j < 4; j++) mixed ^= Times(from[i / 4 * 4 + (i + j) % 4], kFactors[j]);
      *inverse++ = round == 0 || round == rounds ? from[i] : mixed;
    }
  }
}

}  // namespace

void CheckKeySchedule(size_t key_bytes, Place place) {
  static Buffer source, target;
  static bool reserved = false;
  if (!reserved) {
    source.Reserve(sizeof(RoundKeys));
    target.Reserve(sizeof(RoundKeys));
    reserved = true;
  }
  const size_t rounds = RoundsFor(key_bytes);
  const size_t total = (rounds + 1) * kBlockBytes;
  const Place aligned = {place.at_end, place.gap / kBlockBytes * kBlockBytes};
  uint8_t keys[sizeof(RoundKeys)], inverse[sizeof keys], junk[sizeof keys];
  FillRandom(junk, total);
  FillRandom(keys, key_bytes);
  Expand(keys, key_bytes, total);
  Invert(keys, rounds, inverse);

  KernelCode* const expand[] = {aesni_expand_key_128, aesni_expand_key_192, aesni_expand_key_256};
  CallKernel(expand[key_bytes / 8 - 2], nullptr, nullptr, source.Fill(keys, key_bytes, place),
             target.Fill(junk, total, aligned), 0, nullptr);
  source.ExpectUnchanged(keys);
  Expect(Same(target.Checked(), keys, total), "wrong round keys");

  CallKernel(aesni_invert_key, source.Fill(keys, total, aligned), nullptr, nullptr,
             target.Fill(junk, total, aligned), rounds, nullptr);
  source.ExpectUnchanged(keys);
  Expect(Same(target.Checked(), inverse, total), "wrong inverse round keys");
}

}  // namespace check
