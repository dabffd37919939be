// What each mode accepts, and messages made up to fit.
#pragma once

#include "modes/message.h"
#include "modes/modes.h"
#include "platform/tools.h"

namespace check {

enum Trait : unsigned {
  kPads = 1,
  kPiecewise = 2,
  kTakesAad = 4,
  kParallel = 8,   // In at least one direction.
  kLongPath = 16,  // Long runs have kernels or tables of their own.
  kTwoKeys = 32,
  kAuthenticates = 64,
};

struct ModeFacts {
  const char* name;
  Mode mode;
  unsigned traits;
  uint8_t iv_bytes[4];  // The first is the usual one.
  uint8_t tag_bytes[2];
  size_t min_bytes = 0;
  size_t multiple = 1;
  size_t cost = 1;  // AES blocks for each block of text.

  bool Has(Trait trait) const { return (traits & trait) != 0; }
};
const ModeFacts& FactsFor(size_t mode);

constexpr size_t kMaxTextBytes = 300 << 10;
// The most that encryption adds.
constexpr size_t kSlackBytes = 32;

struct Case {
  const ModeFacts* facts;
  size_t key_bytes;
  uint8_t secret[64];
  uint8_t iv[128];
  size_t iv_bytes;
  Options options;
  uint64_t position;
  size_t sector_bytes;
  Bytes aad;
  Bytes plain;

  void Prepare(Key& key, Tier tier, Use use) const;
  // Marks `data` secret if it is plaintext.
  Message ToMessage(Key& key, bool decrypt, Bytes data, WritableBytes out) const;
};

// `bytes` is raised to a length that the mode takes.
Case MakeCase(const ModeFacts& facts, size_t key_bytes, size_t bytes, size_t iv_choice);

// Under valgrind, secret memory is undefined, so a branch or an address that depends on it is
// reported. Elsewhere these do nothing.
void MarkSecret(const void* memory, size_t bytes);
void MarkPublic(const void* memory, size_t bytes);

}  // namespace check
