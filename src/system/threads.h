// Threads from the operating system. Nothing here has a destructor, since threads may still run
// while the process exits.
#pragma once

#ifndef _WIN32
#include <pthread.h>
#endif

namespace aesni {

// A mutex with its condition variable.
class Monitor {
 public:
  void Lock();
  void Unlock();
  void Wait();
  void WakeOne();

 private:
#ifdef _WIN32
  void* mutex_ = nullptr;
  void* condition_ = nullptr;
#else
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  pthread_cond_t condition_ = PTHREAD_COND_INITIALIZER;
#endif
};

class Locked {
 public:
  explicit Locked(Monitor& monitor) : monitor_(monitor) { monitor_.Lock(); }
  Locked(const Locked&) = delete;
  ~Locked() { monitor_.Unlock(); }

 private:
  Monitor& monitor_;
};

// Starts a thread that takes no signals and is never joined. False if the system refuses.
bool StartThread(void (*run)());

// Lets another thread run, if one is waiting for this core.
void OfferCore();

// Waits a little: the longer, the more attempts have gone before.
void BackOff(unsigned attempt);

}  // namespace aesni
