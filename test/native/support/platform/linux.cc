#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "platform/tools.h"

namespace check {

void Write(const char* text) {
  if (write(STDOUT_FILENO, text, std::strlen(text)) < 0) std::abort();
}

void Exit() { _exit(0); }

void Unmap(uint8_t* page) { Expect(mprotect(page, kPageBytes, PROT_NONE) == 0, "mprotect failed"); }

}  // namespace check

int main(int count, char** words) {
  // Kernels run on a stack too small for a signal.
  static char signal_stack[1 << 16];
  const stack_t stack = {signal_stack, 0, sizeof signal_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_flags = SA_ONSTACK;
  action.sa_handler = [](int) { check::Fail("a memory fault"); };
  sigaction(SIGSEGV, &action, nullptr);

  uint64_t arguments[8] = {};
  for (int i = 1; i < count && i <= 8; i++) arguments[i - 1] = std::strtoull(words[i], nullptr, 10);
  check::Main(arguments);
}
