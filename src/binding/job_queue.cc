#include "binding/job_queue.h"

#include <cstdlib>

#include "kernels/cpu.h"
#include "modes/modes.h"
#include "parallel/splitter.h"
#include "system/threads.h"

namespace aesni {
namespace {

void Free(Job& job) {
  job.~Job();
  Wipe(&job, sizeof job);
  std::free(&job);
}

}  // namespace

__attribute__((noinline)) Result Job::Work() {
  if (cancelled.load(std::memory_order_relaxed)) return kAborted;
  Splitter splitter(threads, &cancelled);
  if (slot->cipher != nullptr) {
    const size_t bytes = slot->cipher->OutputBytes(message.data.size);
    const Result updated = slot->cipher->UpdateWith(splitter, message.data, message.out.data);
    if (!splitter.skipped_blocks()) return updated;
    Wipe(message.out.data, bytes);
    return kAborted;
  }
  const Result finished = Process(message, &splitter);
  if (!splitter.skipped_blocks()) return finished;
  EraseOutput(message);
  return kAborted;
}

void Job::Run() {
  result = Work();
  ScrubberForThisCpu()(kLongStackBytes);
  queue->Finished(*this);
}

bool JobQueue::Listen(napi_value on_finished) {
  if (stopped_ || opening_) return false;
  if (notifier_ != nullptr) return true;
  const Napi::Function listener(env_, on_finished);
  if (!listener.IsFunction()) return false;
  // Making the notifier runs async hooks, whose JavaScript could call Listen again.
  opening_ = true;
  const Notifier notifier = Notifier::New(env_, listener, "aesni", 0, 1, this);
  opening_ = false;
  if (notifier == nullptr) return false;

  // Cleanup hooks run in reverse order of registration. This one is registered anew, so that it
  // runs before the notifier's and the addon's own.
  if (!stop_hook_.IsEmpty()) stop_hook_.Remove(env_);
  stop_hook_ = env_.AddCleanupHook(&Stop, this);
  notifier_ = notifier;
  // Queues an idle check, so that the notifier closes even if the caller starts no job.
  notifier_.NonBlockingCall(nullptr);
  return true;
}

Job* JobQueue::NewJob() {
  void* memory = std::malloc(sizeof(Job));
  return memory != nullptr ? new (memory) Job : nullptr;
}

Result JobQueue::Start(Job& job, const napi_value (&buffers)[3], bool holds_stores) {
  if (!jobs_.Add(job)) {
    Free(job);
    return kNoMemory;
  }
  job.queue = this;
  job.slot->users++;

  bool ready = notifier_ != nullptr && !stopped_ && (!holds_stores || BackingStore::IsAvailable());
  for (size_t i = 0; i < 3 && ready; i++) {
    if (buffers[i] == nullptr) continue;
    if (holds_stores) new (&job.stores[i]) BackingStore(BackingStore::Of(env_, buffers[i]));
    ready = napi_create_reference(env_, buffers[i], 1, &job.buffers[i]) == napi_ok;
  }
  if (!ready) {
    Dispose(job);
    return kBadArgument;
  }
  if (!Pool::Submit(job, group_, job.threads)) job.Run();
  return kOk;
}

void JobQueue::Cancel(Job& job) {
  job.cancelled.store(true, std::memory_order_relaxed);
  if (Pool::Withdraw(job) > 0) Finished(job);
}

void JobQueue::Cancel(uint32_t id) {
  if (Job* job = jobs_.Find(id)) Cancel(*job);
}

void JobQueue::Finished(Job& job) { notifier_.NonBlockingCall(&job); }

void JobQueue::OnNotified(Napi::Env env, Napi::Function on_finished, JobQueue* queue, Job* job) {
  // Node passes no environment while it shuts down, and by then the queue may have been freed.
  if (env == nullptr || queue->stopped_) return;
  if (job == nullptr) return queue->CloseIfIdle();
  queue->Deliver(*job, on_finished);
}

void JobQueue::Deliver(Job& job, napi_value on_finished) {
  napi_value arguments[2] = {};
  napi_value receiver = nullptr;
  const bool made = napi_create_uint32(env_, job.id, &arguments[0]) == napi_ok &&
                    napi_create_int64(env_, job.result, &arguments[1]) == napi_ok &&
                    napi_get_undefined(env_, &receiver) == napi_ok;
  Dispose(job);
  // This idle check runs after the promise's reactions, so a job that they start reuses the
  // notifier.
  if (jobs_.empty()) notifier_.NonBlockingCall(nullptr);
  // Raw Node-API: the call fails while a worker is being terminated, and node-addon-api would then
  // try to make an Error, which ends the process.
  if (made) napi_call_function(env_, receiver, on_finished, 2, arguments, nullptr);
}

void JobQueue::CloseIfIdle() {
  if (notifier_ == nullptr || !jobs_.empty()) return;
  notifier_.Release();
  notifier_ = Notifier();
  jobs_.Clear();
}

// The buffers are about to be freed, so no thread may go on using them.
void JobQueue::Stop(JobQueue* queue) {
  queue->stopped_ = true;
  queue->jobs_.ForEach([queue](Job& job) { queue->Cancel(job); });
  for (unsigned attempt = 0; !Pool::IsIdle(queue->group_); attempt++) BackOff(attempt);
  queue->jobs_.ForEach([queue](Job& job) { queue->Dispose(job); });
}

void JobQueue::Dispose(Job& job) {
  jobs_.Remove(job);
  for (napi_ref buffer : job.buffers) {
    if (buffer != nullptr) napi_delete_reference(env_, buffer);
  }
  slots_.EndUse(*job.slot);
  Free(job);
}

}  // namespace aesni
