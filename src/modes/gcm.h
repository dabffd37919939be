// GCM, NIST SP 800-38D.
#pragma once

#include "modes/message.h"

namespace aesni {

// As Process, for a key of GCM.
Result ProcessGcm(const Message& message, Runner* runner);

}  // namespace aesni
