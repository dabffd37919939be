// Stands in for what the addon imports from macOS's libSystem, on glibc. A call with arguments
// that are not translated here ends the process.
#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

inline void Require(bool holds, const std::string& problem) {
  if (holds) return;
  std::fprintf(stderr, "Mach-O loader: %s\n", problem.c_str());
  _exit(1);
}

namespace darwin {

constexpr int kPrivateAnonymous = 0x1002;
constexpr int kDetached = 2;
constexpr int kSetMask = 3;
constexpr int kKeepLoaded = 0x96;  // RTLD_NOW, RTLD_LOCAL, RTLD_NOLOAD and RTLD_NODELETE
constexpr size_t kPageBytes = 16384;

// It starts as a signature and zeros. glibc's condition does not fit in those, so they point to it.
template <typename Linux, int64_t kSignature>
struct Lazy {
  int64_t signature;
  std::atomic<Linux*> made;

  Linux* Get() {
    Require(signature == kSignature, "a mutex or condition was not initialised");
    Linux* found = made.load();
    if (found != nullptr) return found;
    auto* fresh = new Linux();
    if (!made.compare_exchange_strong(found, fresh)) delete fresh;
    return made.load();
  }
};
using Mutex = Lazy<pthread_mutex_t, 0x32aaaba7>;
using Condition = Lazy<pthread_cond_t, 0x3cb0b1bb>;

inline int Lock(Mutex* mutex) { return pthread_mutex_lock(mutex->Get()); }
inline int Unlock(Mutex* mutex) { return pthread_mutex_unlock(mutex->Get()); }
inline int Signal(Condition* condition) { return pthread_cond_signal(condition->Get()); }
inline int Wait(Condition* condition, Mutex* mutex) {
  return pthread_cond_wait(condition->Get(), mutex->Get());
}

static_assert(sizeof(pthread_attr_t) <= 64, "it must fit where the addon keeps Darwin's");

inline int SetDetachState(pthread_attr_t* attributes, int state) {
  Require(state == kDetached, "unknown detach state");
  return pthread_attr_setdetachstate(attributes, PTHREAD_CREATE_DETACHED);
}

inline int SetStackSize(pthread_attr_t* attributes, size_t bytes) {
  Require(bytes % kPageBytes == 0, "macOS refuses a stack that is not whole pages");
  return pthread_attr_setstacksize(attributes, bytes);
}

// It tells the test, since the addon would give the same answers without threads.
inline int CreateThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                        void* argument) {
  const int error = pthread_create(thread, attributes, run, argument);
  if (error == 0) std::fputs("started a thread\n", stderr);
  return error;
}

// A set has 32 bits. The addon blocks all signals and restores them, so their numbers do not
// matter.
inline int MaskSignals(int how, const uint32_t* wanted, uint32_t* before) {
  Require(how == kSetMask, "unknown change of the signal mask");
  sigset_t sets[2] = {};
  std::memcpy(&sets[0], wanted, sizeof *wanted);
  const int error = pthread_sigmask(SIG_SETMASK, &sets[0], &sets[1]);
  if (before != nullptr) std::memcpy(before, &sets[1], sizeof *before);
  return error;
}

inline void* Map(void* address, size_t bytes, int access, int flags, int file, off_t offset) {
  Require(flags == kPrivateAnonymous, "unknown flags for mmap");
  return mmap(address, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS, file, offset);
}

inline int Sysctl(const char* name, int* value, size_t* bytes, void* update, size_t /*bytes*/) {
  Require(std::strcmp(name, "hw.optional.armv8_2_sha3") == 0, std::string("unknown name ") + name);
  Require(*bytes == sizeof *value && update == nullptr, "unknown use of sysctlbyname");
  *value = (getauxval(AT_HWCAP) & HWCAP_SHA3) != 0 ? 1 : 0;
  return 0;
}

// The addon opens itself again, so that it is never unloaded. This loader unloads nothing.
inline char own_name[] = "aesni.node";

inline int FindImage(const void* /*address*/, Dl_info* image) {
  *image = {own_name, nullptr, nullptr, nullptr};
  return 1;
}

inline void* Open(const char* name, int mode) {
  Require(name == own_name && mode == kKeepLoaded, "unknown use of dlopen");
  return own_name;
}

inline void Zero(void* memory, size_t bytes) { std::memset(memory, 0, bytes); }
inline void BindLazily() { Require(false, "an import was left unbound"); }

}  // namespace darwin

// Null for a name that is not listed: that glibc has one does not mean that it works alike.
inline void* FromLibSystem(const std::string& name) {
  const auto at = [](auto* target) { return reinterpret_cast<void*>(target); };
  const std::map<std::string, void*> imports = {
      {"_abort", at(abort)},
      {"_bzero", at(darwin::Zero)},
      {"_calloc", at(calloc)},
      {"_dladdr", at(darwin::FindImage)},
      {"_dlopen", at(darwin::Open)},
      {"_free", at(free)},
      {"_malloc", at(malloc)},
      {"_memcmp", at(memcmp)},
      {"_memcpy", at(memcpy)},
      {"_memmove", at(memmove)},
      {"_memset", at(memset)},
      {"_mmap", at(darwin::Map)},
      {"_munmap", at(munmap)},
      {"_pthread_attr_destroy", at(pthread_attr_destroy)},
      {"_pthread_attr_init", at(pthread_attr_init)},
      {"_pthread_attr_setdetachstate", at(darwin::SetDetachState)},
      {"_pthread_attr_setstacksize", at(darwin::SetStackSize)},
      {"_pthread_cond_signal", at(darwin::Signal)},
      {"_pthread_cond_wait", at(darwin::Wait)},
      {"_pthread_create", at(darwin::CreateThread)},
      {"_pthread_mutex_lock", at(darwin::Lock)},
      {"_pthread_mutex_unlock", at(darwin::Unlock)},
      {"_pthread_sigmask", at(darwin::MaskSignals)},
      {"_realloc", at(realloc)},
      {"_sched_yield", at(sched_yield)},
      {"_strlen", at(strlen)},
      {"_sysctlbyname", at(darwin::Sysctl)},
      {"_usleep", at(usleep)},
      {"dyld_stub_binder", at(darwin::BindLazily)},
  };
  const auto found = imports.find(name);
  return found == imports.end() ? nullptr : found->second;
}
