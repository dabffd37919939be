#include "system/memory.h"

#include <cstring>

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

#if defined(MADV_HUGEPAGE) && defined(__GLIBC__)

// Whether malloc gave this block a mapping of its own, which goes when the block is freed. Such a
// block starts two words into a page: a zero, and the mapping's size with a flag.
static bool IsMappedAlone(const uint8_t* memory, size_t bytes) {
  constexpr size_t kPage = 4096;
  constexpr size_t kMappedFlag = 2;
  size_t header[2];
  if (reinterpret_cast<uintptr_t>(memory) % kPage != sizeof header) return false;
  std::memcpy(header, memory - sizeof header, sizeof header);
  return header[0] == 0 && header[1] % kPage == kMappedFlag && header[1] - bytes < 2 * kPage;
}

void ExpectFullWrite(uint8_t* memory, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t skipped = (0 - reinterpret_cast<uintptr_t>(memory)) % kHugePage;
  // The advice cannot be taken back, so on the heap it would outlast the block.
  if (bytes < skipped + kHugePage || !IsMappedAlone(memory, bytes)) return;
  madvise(memory + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

#else

void ExpectFullWrite(uint8_t* /*memory*/, size_t /*bytes*/) {}

#endif

}  // namespace aesni
