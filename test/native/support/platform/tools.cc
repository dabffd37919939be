#include "platform/tools.h"

#include "kernels/cpu.h"

namespace check {
namespace {

uint64_t random_state = 0;
uint64_t digest = 0;
alignas(kPageBytes) uint8_t arena[32 << 20];
size_t arena_used = 0;

// One to one, so a single wrong word always changes the digest.
uint64_t Mix(uint64_t word) {
  word *= 0x9e3779b97f4a7c15;
  return word ^ word >> 29;
}

uint64_t WordAt(const void* memory, size_t offset) {
  uint64_t word;
  std::memcpy(&word, static_cast<const uint8_t*>(memory) + offset, 8);
  return word;
}

}  // namespace

void Write(uint64_t number) {
  if (number >= 10) Write(number / 10);
  const char digit[] = {static_cast<char>('0' + number % 10), 0};
  Write(digit);
}

void Fail(const char* what) {
  Print("\nFAILED: ", what, " in ");
  DescribeCase();
  Print("\n");
  Exit();
}

void Pass(uint64_t cases) {
  Print("\nPASSED: ", cases, " cases, digest ", digest, "\n");
  Exit();
}

Tier RequireTier(uint64_t number) {
  const auto tier = static_cast<Tier>(number);
  if (const char* why = WhyUnavailable(tier)) {
    Print("\nUNAVAILABLE: ", why, "\n");
    Exit();
  }
  return tier;
}

uint64_t Random() { return Mix(Mix(Mix(++random_state))); }

void FillRandom(void* memory, size_t bytes) {
  auto* to = static_cast<uint8_t*>(memory);
  for (; bytes >= 8; bytes -= 8, to += 8) {
    const uint64_t word = Random();
    std::memcpy(to, &word, 8);
  }
  while (bytes-- > 0) *to++ = static_cast<uint8_t>(Random());
}

bool Same(const void* first, const void* second, size_t bytes) {
  if (bytes < 8) return std::memcmp(first, second, bytes) == 0;
  for (size_t at = 0; at + 8 < bytes; at += 8) {
    if (WordAt(first, at) != WordAt(second, at)) return false;
  }
  return WordAt(first, bytes - 8) == WordAt(second, bytes - 8);
}

void Digest(const void* memory, size_t bytes) {
  uint64_t sum = Mix(digest + bytes);
  size_t at = 0;
  for (; at + 8 <= bytes; at += 8) sum = Mix(sum ^ WordAt(memory, at));
  for (; at < bytes; at++) sum = Mix(sum ^ static_cast<const uint8_t*>(memory)[at]);
  digest = sum;
}

Region NewRegion(size_t bytes) {
  bytes = (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
  uint8_t* begin = arena + arena_used + kPageBytes;
  arena_used += bytes + 2 * kPageBytes;
  Expect(arena_used <= sizeof arena, "the arena is too small");
  Unmap(begin - kPageBytes);
  Unmap(begin + bytes);
  return {begin, begin + bytes};
}

}  // namespace check
