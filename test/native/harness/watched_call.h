// Calls assembly, and fails unless it keeps the calling convention and leaves nothing behind.
#pragma once

#include "platform/tools.h"

namespace check {

void SetUpCalls(bool microsoft);

// Afterwards each vector register is zero or untouched, and the stack has gained nothing but the
// caller's own registers.
void CallKernel(KernelCode* code, const void* keys, void* state, const uint8_t* in, uint8_t* out,
                size_t count, void* table);

struct VectorFile {
  size_t count;
  size_t bytes;
};
// The registers that this processor has.
VectorFile Vectors();

// Afterwards the scratch registers in `wiped` are zero, and so is just that much of the stack.
void CallScrubber(void (*code)(size_t), VectorFile wiped, size_t stack_bytes);

}  // namespace check
