// A processor with no operating system, as boot.asm leaves it.
#include "platform/tools.h"

using Constructor = void (*)();
extern "C" Constructor constructors_start[], constructors_end[];

namespace check {
namespace {

// boot.asm has the same addresses.
const auto* const kArguments = reinterpret_cast<const uint64_t*>(0x100000);
auto* const kPageEntries = reinterpret_cast<volatile uint64_t*>(0x10000);

void Send(uint16_t port, const char* text) {
  for (; *text != 0; text++) __asm__ __volatile__("outb %0, %1" : : "a"(*text), "d"(port));
}

// A handler never returns, so it need save nothing.
__attribute__((force_align_arg_pointer)) void OnMemoryFault() { Fail("a memory fault"); }
__attribute__((force_align_arg_pointer)) void OnException() { Fail("a processor exception"); }

void CatchExceptions() {
  constexpr uint64_t kCodeSegment = 0x18, kInterruptGate = 0x8e;
  constexpr size_t kProtectionFault = 13, kPageFault = 14;
  static uint64_t gates[32][2];
  for (size_t vector = 0; vector < 32; vector++) {
    const bool memory = vector == kProtectionFault || vector == kPageFault;
    const auto handler = reinterpret_cast<uint64_t>(memory ? OnMemoryFault : OnException);
    gates[vector][0] =
        (handler & 0xffff) | kCodeSegment << 16 | kInterruptGate << 40 | handler >> 16 << 48;
  }
  const struct __attribute__((packed)) {
    uint16_t limit;
    void* base;
  } table = {sizeof gates - 1, gates};
  __asm__ __volatile__("lidt %0" : : "m"(table) : "memory");
}

}  // namespace

void Write(const char* text) { Send(0xe9, text); }

void Exit() {
  for (;;) Send(0x8900, "Shutdown");
}

void Unmap(uint8_t* page) {
  kPageEntries[reinterpret_cast<uintptr_t>(page) / kPageBytes] = 0;
  __asm__ __volatile__("invlpg (%0)" : : "r"(page) : "memory");
}

extern "C" __attribute__((section(".entry"))) void Entry() {
  CatchExceptions();
  for (Constructor* each = constructors_start; each != constructors_end; each++) (*each)();
  Main(kArguments);
  Exit();
}

extern "C" void __cxa_pure_virtual() { Fail("a pure virtual call"); }

}  // namespace check
