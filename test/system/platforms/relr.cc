// Preloaded into Node for musl. Its libraries have packed (RELR) relocations, which musl's loader
// ignores before 1.2.4, so this applies them. The addon has none.
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstring>

namespace {

constexpr int kRelrSize = 35;
constexpr int kRelr = 36;
constexpr uintptr_t kPage = 4096;
#ifdef __aarch64__
constexpr unsigned kCopy = R_AARCH64_COPY;
#else
constexpr unsigned kCopy = R_X86_64_COPY;
#endif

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

uintptr_t Dynamic(const dl_phdr_info& object, int tag) {
  for (int i = 0; i < object.dlpi_phnum; i++) {
    if (object.dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    auto* entry = reinterpret_cast<Elf64_Dyn*>(object.dlpi_addr + object.dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

template <typename T>
const T* Table(const dl_phdr_info& object, int tag) {
  return reinterpret_cast<const T*>(object.dlpi_addr + Dynamic(object, tag));
}

int Relocate(dl_phdr_info* object, size_t /*size*/, void* /*data*/) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const Elf64_Phdr& segment = object->dlpi_phdr[i];
    if (segment.p_type != PT_GNU_RELRO) continue;
    const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    mprotect(reinterpret_cast<void*>(start - start % kPage), segment.p_memsz + start % kPage,
             PROT_READ | PROT_WRITE);
  }
  Apply(object->dlpi_addr, Table<uintptr_t>(*object, kRelr),
        Dynamic(*object, kRelrSize) / sizeof(uintptr_t));
  return 0;
}

// The program copied the libraries' virtual tables before they were right.
int CopyAgain(dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
  const auto* rows = Table<Elf64_Rela>(*program, DT_RELA);
  const size_t count = Dynamic(*program, DT_RELASZ) / sizeof *rows;
  for (size_t i = 0; i < count; i++) {
    if (ELF64_R_TYPE(rows[i].r_info) != kCopy) continue;
    const Elf64_Sym& symbol = Table<Elf64_Sym>(*program, DT_SYMTAB)[ELF64_R_SYM(rows[i].r_info)];
    const char* name = Table<char>(*program, DT_STRTAB) + symbol.st_name;
    if (std::strncmp(name, "_ZT", 3) != 0) continue;
    std::memcpy(reinterpret_cast<void*>(program->dlpi_addr + rows[i].r_offset),
                dlsym(RTLD_NEXT, name), symbol.st_size);
  }
  return 1;  // The program comes first, so stop here.
}

__attribute__((constructor)) void RelocateAll() {
  dl_iterate_phdr(Relocate, nullptr);
  dl_iterate_phdr(CopyAgain, nullptr);
}

}  // namespace
