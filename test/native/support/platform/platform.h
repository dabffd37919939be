// All that a check needs from its surroundings, so that it runs both on Linux and in the emulator.
#pragma once

#include <cstddef>
#include <cstdint>

namespace check {

constexpr size_t kPageBytes = 4096;

// Each program defines these two. DescribeCase prints what it was doing when it failed.
void Main(const uint64_t* arguments);
void DescribeCase();

void Write(const char* text);
[[noreturn]] void Exit();
// From now on, any access to this page is a failure.
void Unmap(uint8_t* page);

}  // namespace check
