// Key expansion and inversion. Every tier shares them, so they are compared with FIPS 197 instead.
#pragma once

#include "harness/buffer.h"

namespace check {

// `place` is that of the secret; round keys are aligned.
void CheckKeySchedule(size_t key_bytes, Place place);

}  // namespace check
