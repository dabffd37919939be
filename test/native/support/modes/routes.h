// The ways in which one message can go through the modes.
#pragma once

#include "modes/cases.h"

namespace check {

enum class Route { kApart, kInPlace, kPieces, kSplit, kDetached };
constexpr const char* kRouteNames[] = {"apart", "in place", "in pieces", "split",
                                       "with the tag apart"};

struct Outcome {
  Result result;
  const uint8_t* data;  // Public, and valid until the next call.
};

// The input and the `room` for the output each end at an unmapped page.
Outcome Send(const Case& each, Tier tier, Route route, bool decrypt, Bytes input, size_t room);

}  // namespace check
