// Memory that JavaScript and the addon both see. An N-API argument costs more than encrypting 64
// bytes, so numbers and short byte strings travel through here. lib/backends/native/mailbox.js has
// the same layout. Nothing in it is trusted.
#pragma once

#include "modes/cipher.h"

namespace aesni {

struct alignas(64) Mailbox {
  enum Flag : uint32_t {
    kDecrypt = 1,
    kPadding = 2,
    kStealingShift = 2,  // Two bits.
    kFreshOutput = 16,
    kHasAad = 32,
    kHasLength = 64,
    kOpens = 128,           // The call first opens its cipher, and leaves the handle here.
    kExpectedTagShift = 8,  // Five bits: the length of the tag to expect, if there is one.
    kBorrowsKey = 1 << 13,  // The cipher is opened on the prepared key that `key_handle` names.
    kInputInScratch = 1 << 14,
    kOutputInScratch = 1 << 15,
  };
  // In place of a length: the bytes are an argument of the call.
  static constexpr uint32_t kAsArgument = UINT32_MAX;

  uint32_t handle;
  uint32_t mode;
  uint32_t flags;
  uint32_t tag_bytes;
  uint32_t key_bytes;
  uint32_t iv_bytes;
  uint32_t aad_bytes;
  uint32_t input_bytes;
  uint32_t output_bytes;
  uint32_t declared_length;
  uint64_t position;
  double result;
  uint32_t threads;
  uint32_t job;

  uint8_t key[64];
  uint8_t iv[128];
  uint8_t aad[256];
  uint8_t input[256];
  uint8_t output[64];
  uint8_t tag[16];
  uint32_t key_handle;
  // For the bytes of strings. JavaScript wipes it.
  alignas(64) uint8_t scratch[65536];

  bool Has(Flag flag) const { return (flags & flag) != 0; }

  Options options() const {
    return {Has(kDecrypt), Has(kPadding), static_cast<Stealing>(flags >> kStealingShift & 3),
            static_cast<uint8_t>(std::min<uint32_t>(tag_bytes, UINT8_MAX))};
  }
};
static_assert(offsetof(Mailbox, result) == 48 && offsetof(Mailbox, key) == 64 &&
              offsetof(Mailbox, tag) == 832 && offsetof(Mailbox, scratch) == 896);

}  // namespace aesni
