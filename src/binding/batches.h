// encryptMany and decryptMany. lib/backends/native/batch.js writes what this reads.
#pragma once

#include "binding/call.h"

namespace aesni {

// The first argument holds the mailbox's `input_bytes` records and, after them, the short byte
// strings. The long ones are the arguments from the third on, then the elements of the second. Each
// record gets its result.
Result CryptMany(Call& call);

}  // namespace aesni
