// For AAPCS64, the calling convention of 64-bit ARM.
#include "harness/watched_call.h"

#include "harness/marks.h"

namespace check {
namespace {

constexpr size_t kVectors = 32;
constexpr size_t kGenerals = 30;
// x18 belongs to the platform, and x19 and up to the caller.
constexpr size_t kFirstPreserved = 18;

struct alignas(16) Registers {
  uint64_t vectors[kVectors][2];
  uint64_t general[kGenerals];
  uint64_t* stack;
};

}  // namespace

extern "C" void call_with_registers(const void* code, const Registers* before, Registers* after);

namespace {

Registers before, after;

bool IsPreserved(size_t vector, size_t half) { return vector >= 8 && vector < 16 && half == 0; }

// Four bytes of a key or a text seldom pass for any of these. The program is linked at a fixed, low
// address, so its pointers are small numbers too.
bool IsPublic(uint64_t word) {
  constexpr uint64_t kLimit = 64 << 20;
  const bool is_pointer_or_count = word < kLimit || 0 - word < kLimit;
  const bool is_shuffle_pattern = (word & 0xf0f0f0f0f0f0f0f0) == 0;
  return is_pointer_or_count || is_shuffle_pattern || IsMark(word);
}

void Call(const void* code, const uint64_t (&arguments)[6], Stack stack) {
  stack.Paint();
  std::memcpy(before.general, arguments, sizeof arguments);
  before.stack = stack.caller;
  call_with_registers(code, &before, &after);

  Expect(after.stack == stack.caller, "a moved stack pointer");
  for (size_t i = kFirstPreserved; i < kGenerals; i++) {
    Expect(after.general[i] == before.general[i], "a clobbered general register");
  }
  for (size_t i = 0; i < kVectors; i++) {
    if (!IsPreserved(i, 0)) continue;
    Expect(after.vectors[i][0] == before.vectors[i][0], "a clobbered vector register");
  }
  for (size_t i = 0; i < kCallerWords; i++) {
    Expect(stack.caller[i] == kPaint, "a write to the caller's frame");
  }
}

}  // namespace

void SetUpCalls(bool microsoft) {
  Expect(!microsoft, "a convention that ARM does not have");
  for (size_t i = 0; i < 2 * kVectors; i++) before.vectors[i / 2][i % 2] = kMark + i;
  for (size_t i = 0; i < kGenerals; i++) before.general[i] = kMark + 0x1000 + i;
}

void CallKernel(KernelCode* code, const void* keys, void* state, const uint8_t* in, uint8_t* out,
                size_t count, void* table) {
  const Stack stack = Stack::ForKernel();
  Call(reinterpret_cast<const void*>(code),
       {Word(keys), Word(state), Word(in), Word(out), count, Word(table)}, stack);

  for (size_t i = 0; i < 2 * kVectors; i++) {
    const uint64_t word = after.vectors[i / 2][i % 2];
    Expect(word == 0 || word == before.vectors[i / 2][i % 2], "data left in a vector register");
  }
  for (const uint64_t word : after.general) {
    Expect(IsPublic(word), "data left in a general register");
  }
  stack.ExpectOnlyMarksBelow(stack.caller);
}

void ForEachScrubber(void (*visit)(const ScrubRoutine&)) {
  visit({"the scrubber", ScrubberForThisCpu(), kVectors, kBlockBytes});
}

void CallScrubber(const ScrubRoutine& routine, size_t stack_bytes) {
  const Stack stack = Stack::ForScrubber();
  Call(reinterpret_cast<const void*>(routine.code),
       {stack_bytes, kMark, kMark, kMark, kMark, kMark}, stack);

  for (size_t i = 0; i < 2 * routine.vectors; i++) {
    if (IsPreserved(i / 2, i % 2)) continue;
    Expect(after.vectors[i / 2][i % 2] == 0, "a vector register not wiped");
  }
  for (size_t i = 0; i < kFirstPreserved; i++) {
    Expect(!IsMark(after.general[i]), "a general register not wiped");
  }
  stack.ExpectWipedBelow(stack.caller, stack_bytes);
}

}  // namespace check
