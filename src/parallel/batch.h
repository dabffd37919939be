// Many messages in one go. A serial mode leaves the AES unit idle most of the time, so messages of
// one mode and key size share a loop, each in a lane with its own key.
#pragma once

#include "modes/message.h"

namespace aesni {

struct BatchItem {
  Message message;
  WritableBytes destination;  // Where the caller will find the result. RunBatch does not use it.
  Result result;
  bool done;  // An item that is done from the start is skipped.
};

// Whether RunBatch would be quicker than one message after another.
bool GainsFromLanes(const BatchItem* items, size_t count);

// No output may overlap another item's data, AAD or output. All items go in one direction.
void RunBatch(BatchItem* items, size_t count, Runner* runner);

// How much of the stack RunBatch may leave secrets in.
constexpr size_t kBatchStackBytes = size_t{24} << 10;

}  // namespace aesni
