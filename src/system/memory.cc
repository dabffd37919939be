#include "system/memory.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace aesni {

#ifdef _WIN32

void* AllocateSecretPages(size_t bytes) {
  return VirtualAlloc(nullptr, bytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
}

void FreeSecretPages(void* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }

#else

void* AllocateSecretPages(size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
#ifdef MADV_DONTDUMP
  madvise(pages, bytes, MADV_DONTDUMP);
#endif
  return pages;
}

void FreeSecretPages(void* pages, size_t bytes) { munmap(pages, bytes); }

#endif

void ExpectFullWrite([[maybe_unused]] uint8_t* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skipped = (0 - reinterpret_cast<uintptr_t>(memory)) % kHugePage;
  if (bytes < skipped + kHugePage) return;
  madvise(memory + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace aesni
