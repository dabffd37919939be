// The operations on a cipher that JavaScript feeds piece by piece. Its handle is in the mailbox.
#pragma once

#include "binding/call.h"

namespace aesni {

// Leaves the handle in the mailbox. The next three do this first if the mailbox says so.
Result OpenCipher(Call& call);
Result AddAad(Call& call);
Result Update(Call& call);
// Leaves the last bytes and the tag in the mailbox. Releases the slot.
Result Final(Call& call);

// These two also take the handle of a prepared key.
Result Close(Call& call);
Result Watch(Call& call);
Result Collect(Call& call);

// Acquires a slot, and prepares its key from the mailbox.
Result OpenSlot(Call& call, Use use, Slot*& slot);
// Null unless the mailbox names a cipher that no job is using.
Slot* FindIdleCipher(Call& call);
// Whether this Update may go ahead.
Result CheckUpdate(Call& call, Cipher& cipher, Bytes in, WritableBytes out);

}  // namespace aesni
