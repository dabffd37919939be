// Checks a tier's answers before it is trusted. Processors, and above all emulators, have been
// known to compute the wide AES instructions wrongly.
#pragma once

#include "kernels/kernels.h"

namespace aesni {

// A digest of what the tier's modes make of a fixed message, or 0 if one fails to give it back.
uint64_t SelfTestDigest(Tier tier);

bool PassesSelfTest(Tier tier);

}  // namespace aesni
