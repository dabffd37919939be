// Preloaded, this refuses the addon new pages and threads while REFUSE is 1. A limit on the whole
// process would strike V8 too, at moments that no test can foresee.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

static bool IsRefused(const void* caller) {
  const char* refuse = std::getenv("REFUSE");
  Dl_info library;
  return refuse != nullptr && *refuse == '1' && dladdr(caller, &library) != 0 &&
         std::strstr(library.dli_fname, "aesni.node") != nullptr;
}

extern "C" void* mmap(void* at, size_t bytes, int protection, int flags, int file, off_t from) {
  if (IsRefused(__builtin_return_address(0))) return MAP_FAILED;
  return mmap64(at, bytes, protection, flags, file, from);
}

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*run)(void*), void* argument) {
  if (IsRefused(__builtin_return_address(0))) return EAGAIN;
  const auto next = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return next(thread, attributes, run, argument);
}
