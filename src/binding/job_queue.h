// Work that runs on the pool while JavaScript goes on. A job holds its buffers and its slot until
// it has ended, and the JavaScript thread cannot end before its jobs have.
#pragma once

#include <napi.h>

#include <atomic>

#include "binding/backing_store.h"
#include "binding/job_table.h"
#include "binding/slots.h"
#include "modes/message.h"
#include "parallel/pool.h"

namespace aesni {

class JobQueue;

// An Update if the slot has a cipher, else a whole message.
struct Job final : Task {
  void Run() override;

  JobQueue* queue = nullptr;
  Slot* slot = nullptr;
  Message message = {};
  size_t threads = 1;
  uint32_t id = 0;
  napi_ref buffers[3] = {};
  BackingStore stores[3];
  // Copies of what came through the mailbox.
  uint8_t iv[128] = {};
  uint8_t aad[256] = {};
  uint8_t tag[kBlockBytes] = {};

  std::atomic<bool> cancelled{false};
  Result result = kAborted;
  Job* next = nullptr;

 private:
  Result Work();
};

class JobQueue {
 public:
  JobQueue(napi_env env, SlotStore& slots) : env_(env), slots_(slots) {}

  // Must come before each Start, with no return to the event loop between them. `on_finished(id,
  // result)` is called for every job, and is released when none is left. Until then, the functions
  // given to later calls are ignored.
  bool Listen(napi_value on_finished);
  // Null if memory has run out.
  static Job* NewJob();
  // Takes the job over, whether it starts or not. `buffers` may hold nulls. Without `holds_stores`,
  // no JavaScript may be able to detach them. If the system gives no thread, the work is done
  // before this returns, and reported as usual.
  Result Start(Job& job, const napi_value (&buffers)[3], bool holds_stores);
  void Cancel(uint32_t id);

  // From any thread.
  void Finished(Job& job);

 private:
  static void OnNotified(Napi::Env env, Napi::Function on_finished, JobQueue* queue, Job* job);
  static void Stop(JobQueue* queue);
  void Deliver(Job& job, napi_value on_finished);
  void CloseIfIdle();
  void Cancel(Job& job);
  void Dispose(Job& job);

  // Calls back to the JavaScript thread, with a job that has ended, or with null to close it if no
  // job is left. While open, it keeps alive the process, the listener and the asynchronous context
  // that it was made in.
  using Notifier = Napi::TypedThreadSafeFunction<JobQueue, Job, OnNotified>;

  Napi::Env env_;
  SlotStore& slots_;
  Notifier notifier_;
  Napi::Env::CleanupHook<void (*)(JobQueue*), JobQueue> stop_hook_;
  JobTable<Job> jobs_;
  TaskGroup group_;
  bool opening_ = false;
  bool stopped_ = false;
};

}  // namespace aesni
