// XTS with ciphertext stealing, IEEE 1619 and NIST SP 800-38E.
#pragma once

#include "modes/message.h"

namespace aesni {

// As Process, for a message with `sector_bytes`. Sector i has the tweak iv + i.
Result ProcessSectors(const Message& message, Runner* runner);

}  // namespace aesni
