// Preloaded into Node for musl. Its libraries have packed (RELR) relocations, which musl's loader
// ignores before 1.2.4, so this applies them. The addon has none.
#include <link.h>
#include <sys/mman.h>

#include <cstdint>

namespace {

constexpr int kRelrSize = 35;
constexpr int kRelr = 36;
constexpr uintptr_t kPage = 4096;

// An even entry is an address. An odd one is a bitmap of the 63 words that follow.
void Apply(uintptr_t base, const uintptr_t* entries, size_t count) {
  uintptr_t* next = nullptr;
  for (size_t i = 0; i < count; i++) {
    if (entries[i] % 2 == 0) {
      next = reinterpret_cast<uintptr_t*>(base + entries[i]);
      *next++ += base;
      continue;
    }
    for (int bit = 1; bit < 64; bit++, next++) {
      if ((entries[i] >> bit & 1) != 0) *next += base;
    }
  }
}

int Relocate(dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
  const uintptr_t base = library->dlpi_addr;
  uintptr_t table = 0;
  size_t bytes = 0;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const Elf64_Phdr& segment = library->dlpi_phdr[i];
    const uintptr_t start = base + segment.p_vaddr;
    if (segment.p_type == PT_GNU_RELRO) {
      mprotect(reinterpret_cast<void*>(start - start % kPage), segment.p_memsz + start % kPage,
               PROT_READ | PROT_WRITE);
    }
    if (segment.p_type != PT_DYNAMIC) continue;
    for (auto* entry = reinterpret_cast<Elf64_Dyn*>(start); entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == kRelr) table = base + entry->d_un.d_ptr;
      if (entry->d_tag == kRelrSize) bytes = entry->d_un.d_val;
    }
  }
  Apply(base, reinterpret_cast<uintptr_t*>(table), bytes / sizeof(uintptr_t));
  return 0;
}

__attribute__((constructor)) void RelocateAll() { dl_iterate_phdr(Relocate, nullptr); }

}  // namespace
