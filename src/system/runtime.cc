// The little of the C++ runtime that the addon uses, so that it needs no particular libstdc++.
#include <cstdlib>
#include <new>

#include "system/object_format.h"

// <new> makes the six operators below public, whatever the compiler's flags say.
AESNI_KEEP_PRIVATE(_Znwm);
AESNI_KEEP_PRIVATE(_Znam);
AESNI_KEEP_PRIVATE(_ZdlPv);
AESNI_KEEP_PRIVATE(_ZdaPv);
AESNI_KEEP_PRIVATE(_ZdlPvm);
AESNI_KEEP_PRIVATE(_ZdaPvm);

// Only node-addon-api allocates with `new`, and it has no way to report a failure.
void* operator new(size_t bytes) {
  void* memory = std::malloc(bytes > 0 ? bytes : 1);
  if (memory == nullptr) std::abort();
  return memory;
}
void* operator new[](size_t bytes) { return operator new(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

// NOLINTNEXTLINE(bugprone-reserved-identifier): the ABI chooses the name.
extern "C" void __cxa_pure_virtual() { std::abort(); }
