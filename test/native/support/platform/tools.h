// Reporting, test data and guarded memory, with no C library.
#pragma once

#include "kernels/kernels.h"
#include "platform/platform.h"

namespace check {

using namespace aesni;

void Write(uint64_t number);

template <typename... Parts>
void Print(Parts... parts) {
  (Write(parts), ...);
}

// A program's last line is one of these three; support/run.js reads it.
[[noreturn]] void Fail(const char* what);
[[noreturn]] void Pass(uint64_t cases);
Tier RequireTier(uint64_t number);

inline void Expect(bool holds, const char* otherwise) {
  if (!holds) Fail(otherwise);
}

// The same sequence on every run.
uint64_t Random();
void FillRandom(void* memory, size_t bytes);

bool Same(const void* first, const void* second, size_t bytes);
// Adds to the digest that Pass prints.
void Digest(const void* memory, size_t bytes);

// Whole pages, with an unmapped page on each side.
struct Region {
  uint8_t* begin;
  uint8_t* end;
};
Region NewRegion(size_t bytes);

}  // namespace check
