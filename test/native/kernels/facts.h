// Every kernel, with what the generator knows about it.
#pragma once

#include "platform/tools.h"

namespace check {

struct Loop {
  size_t stride;          // Blocks in a turn; 0 unless the kernel is parallel.
  size_t streaming_from;  // The count at which stores bypass the cache; 0 if they never do.
};

struct Facts {
  unsigned results;  // A bit for each block of KernelState that means something afterwards.
  Loop loops[kTierCount][kKeySizeCount];
};

// Written by support/programs.js.
#include "facts.inc"

struct Subject {
  const char* name;
  Kernel Kernels::*kernel;
  bool has_streams;
  int unit;  // Bytes for each count; negative if it goes backwards.
  size_t period;
  const Facts& facts;
};

#define CHECK_SUBJECT(name, streams, unit, period) \
  {#name, &Kernels::name, streams, unit, period, facts_of_##name},
inline constexpr Subject kSubjects[] = {AESNI_FOR_EACH_KERNEL(CHECK_SUBJECT)};
#undef CHECK_SUBJECT

}  // namespace check
