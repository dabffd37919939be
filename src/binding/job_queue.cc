#include "binding/job_queue.h"

#include <cstdlib>

#include "kernels/cpu.h"
#include "modes/modes.h"
#include "parallel/splitter.h"

namespace aesni {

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
  Transaction transaction;
  if (const Result begun = transaction.Begin(message); begun != kOk) return begun;
  const Result finished = transaction.Finish(&splitter);
  if (!splitter.skipped_blocks()) return finished;
  transaction.Erase();
  return kAborted;
}

void Job::Run() {
  result = Work();
  ScrubberForThisCpu()(kLongStackBytes);
  queue->Finished(*this);
}

bool JobQueue::Listen(napi_value on_finished) {
  // Making the doorbell runs async hooks, which could come here again.
  if (listening_) return false;
  listening_ = true;
  const Napi::String name = Napi::String::New(env_, "aesni");
  if (napi_create_threadsafe_function(env_, on_finished, nullptr, name, 0, 1, nullptr, nullptr,
                                      this, Deliver, &doorbell_) != napi_ok) {
    doorbell_ = nullptr;
    listening_ = false;
    return false;
  }
  napi_unref_threadsafe_function(env_, doorbell_);
  // Hooks run last first, so this one comes before the doorbell's and the addon's own.
  return napi_add_env_cleanup_hook(env_, Stop, this) == napi_ok;
}

Job* JobQueue::NewJob() {
  void* memory = std::malloc(sizeof(Job));
  return memory != nullptr ? new (memory) Job : nullptr;
}

Result JobQueue::Start(Job& job, const napi_value (&buffers)[3]) {
  job.queue = this;
  job.slot->users++;
  job.next = jobs_;
  if (jobs_ != nullptr) jobs_->previous = &job;
  jobs_ = &job;

  bool ready = doorbell_ != nullptr && !stopped_;
  for (size_t i = 0; i < 3 && ready; i++) {
    ready = buffers[i] == nullptr ||
            napi_create_reference(env_, buffers[i], 1, &job.buffers[i]) == napi_ok;
  }
  unfinished_.fetch_add(1, std::memory_order_relaxed);
  if (ready && Pool::Submit(job, job.threads)) {
    napi_ref_threadsafe_function(env_, doorbell_);
    return kOk;
  }
  unfinished_.fetch_sub(1, std::memory_order_relaxed);
  Dispose(job);
  return ready ? kNoMemory : kBadArgument;
}

void JobQueue::Cancel(Job& job) {
  job.cancelled.store(true, std::memory_order_relaxed);
  if (Pool::Withdraw(job) > 0) Finished(job);
}

void JobQueue::Cancel(uint32_t id) {
  for (Job* job = jobs_; job != nullptr; job = job->next) {
    if (job->id == id) return Cancel(*job);
  }
}

void JobQueue::Finished(Job& job) {
  {
    const Locked locked(monitor_);
    (last_finished_ != nullptr ? last_finished_->next_finished : first_finished_) = &job;
    last_finished_ = &job;
  }
  napi_call_threadsafe_function(doorbell_, nullptr, napi_tsfn_nonblocking);
  // After this the queue may be gone.
  unfinished_.fetch_sub(1, std::memory_order_release);
}

// Each ring delivers one job.
void JobQueue::Deliver(napi_env env, napi_value on_finished, void* queue, void* /*unused*/) {
  if (env == nullptr) return;
  JobQueue& self = *static_cast<JobQueue*>(queue);
  if (self.stopped_) return;
  Job* job = nullptr;
  {
    const Locked locked(self.monitor_);
    job = self.first_finished_;
    if (job == nullptr) return;
    self.first_finished_ = job->next_finished;
    if (self.first_finished_ == nullptr) self.last_finished_ = nullptr;
  }
  napi_value arguments[2] = {};
  napi_value receiver = nullptr;
  const bool made = napi_create_uint32(env, job->id, &arguments[0]) == napi_ok &&
                    napi_create_int64(env, job->result, &arguments[1]) == napi_ok &&
                    napi_get_undefined(env, &receiver) == napi_ok;
  self.Dispose(*job);
  if (self.jobs_ == nullptr) napi_unref_threadsafe_function(env, self.doorbell_);
  // It fails while a worker is being terminated, when nobody is left to tell.
  if (made) napi_call_function(env, receiver, on_finished, 2, arguments, nullptr);
}

// The buffers are about to be freed, so no thread may go on using them.
void JobQueue::Stop(void* queue) {
  JobQueue& self = *static_cast<JobQueue*>(queue);
  self.stopped_ = true;
  for (Job* job = self.jobs_; job != nullptr; job = job->next) self.Cancel(*job);
  for (unsigned attempt = 0; self.unfinished_.load(std::memory_order_acquire) > 0; attempt++)
    BackOff(attempt);
  while (self.jobs_ != nullptr) self.Dispose(*self.jobs_);
}

void JobQueue::Dispose(Job& job) {
  if (jobs_ == &job) jobs_ = job.next;
  if (job.previous != nullptr) job.previous->next = job.next;
  if (job.next != nullptr) job.next->previous = job.previous;
  for (napi_ref buffer : job.buffers) {
    if (buffer != nullptr) napi_delete_reference(env_, buffer);
  }
  slots_.EndUse(*job.slot);
  Wipe(&job, sizeof job);
  std::free(&job);
}

}  // namespace aesni
