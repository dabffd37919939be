// Work that runs on the pool while JavaScript goes on. A job holds its buffers and its slot until
// it has ended, and the JavaScript thread cannot end before its jobs have.
#pragma once

#include <napi.h>

#include <atomic>

#include "binding/slots.h"
#include "modes/message.h"
#include "parallel/pool.h"
#include "system/threads.h"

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
  // Copies of what came through the mailbox.
  uint8_t iv[128] = {};
  uint8_t aad[256] = {};

  std::atomic<bool> cancelled{false};
  Result result = kAborted;
  Job* previous = nullptr;
  Job* next = nullptr;
  Job* next_finished = nullptr;

 private:
  Result Work();
};

class JobQueue {
 public:
  JobQueue(napi_env env, SlotStore& slots) : env_(env), slots_(slots) {}

  // `on_finished(id, result)` is called for every job. It can be set once.
  bool Listen(napi_value on_finished);
  // Null if memory has run out.
  static Job* NewJob();
  // Takes the job over, whether it starts or not. `buffers` may hold nulls.
  Result Start(Job& job, const napi_value (&buffers)[3]);
  void Cancel(uint32_t id);

  // From any thread.
  void Finished(Job& job);

 private:
  static void Deliver(napi_env env, napi_value on_finished, void* queue, void* unused);
  static void Stop(void* queue);
  void Cancel(Job& job);
  void Dispose(Job& job);

  napi_env env_;
  SlotStore& slots_;
  napi_threadsafe_function doorbell_ = nullptr;
  Job* jobs_ = nullptr;
  bool listening_ = false;
  bool stopped_ = false;

  Monitor monitor_;  // For the rest.
  Job* first_finished_ = nullptr;
  Job* last_finished_ = nullptr;
  std::atomic<size_t> unfinished_{0};
};

}  // namespace aesni
