#include "system/threads.h"

#include <cstddef>

#include "system/object_format.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <unistd.h>

#include <csignal>
#endif

// glibc 2.32 and 2.34 gave these new versions when they left libpthread. The old ones are the same
// code, and let the binary load on older systems.
AESNI_USE_FIRST_VERSION(pthread_create);
AESNI_USE_FIRST_VERSION(pthread_sigmask);
AESNI_USE_FIRST_VERSION(pthread_attr_setstacksize);

namespace aesni {
namespace {

// Whole pages of any size, and above PTHREAD_STACK_MIN, which is 128 KiB on arm64.
constexpr size_t kStackBytes = size_t{512} << 10;
constexpr unsigned kSpins = 2000;
constexpr unsigned kYields = 200;

void Pause() {
#ifdef __aarch64__
  // YIELD takes no time on a core that runs one thread. ISB waits for the pipeline to drain.
  __asm__ __volatile__("isb");
#else
  __builtin_ia32_pause();
#endif
}

}  // namespace

#ifdef _WIN32

void Monitor::Lock() { AcquireSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&mutex_)); }
void Monitor::Unlock() { ReleaseSRWLockExclusive(reinterpret_cast<SRWLOCK*>(&mutex_)); }
void Monitor::Wait() {
  SleepConditionVariableSRW(reinterpret_cast<CONDITION_VARIABLE*>(&condition_),
                            reinterpret_cast<SRWLOCK*>(&mutex_), INFINITE, 0);
}
void Monitor::WakeOne() {
  WakeConditionVariable(reinterpret_cast<CONDITION_VARIABLE*>(&condition_));
}

static DWORD WINAPI ThreadMain(void* run) {
  reinterpret_cast<void (*)()>(run)();
  return 0;
}

bool StartThread(void (*run)()) {
  if (!KeepAddonLoaded()) return false;
  HANDLE thread = CreateThread(nullptr, kStackBytes, ThreadMain, reinterpret_cast<void*>(run),
                               STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  return thread != nullptr && CloseHandle(thread);
}

void OfferCore() { Sleep(0); }
static void Nap() { Sleep(1); }

#else

void Monitor::Lock() { pthread_mutex_lock(&mutex_); }
void Monitor::Unlock() { pthread_mutex_unlock(&mutex_); }
void Monitor::Wait() { pthread_cond_wait(&condition_, &mutex_); }
void Monitor::WakeOne() { pthread_cond_signal(&condition_); }

static void* ThreadMain(void* run) {
  reinterpret_cast<void (*)()>(run)();
  return nullptr;
}

bool StartThread(void (*run)()) {
  if (!KeepAddonLoaded()) return false;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  const bool started =
      pthread_create(&thread, &attributes, ThreadMain, reinterpret_cast<void*>(run)) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

void OfferCore() { sched_yield(); }
static void Nap() { usleep(50); }

#endif

void BackOff(unsigned attempt) {
  if (attempt < kSpins) return Pause();
  if (attempt < kSpins + kYields) return OfferCore();
  Nap();
}

}  // namespace aesni
