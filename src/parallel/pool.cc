#include "parallel/pool.h"

#include <algorithm>
#include <atomic>

#include "system/threads.h"

namespace aesni {
namespace {

// Waking a thread takes as long as encrypting a few hundred kilobytes, and large messages tend to
// come in a row. So a thread looks out for more, for some tens of microseconds, before it sleeps.
constexpr unsigned kLookOutSpins = 1500;

}  // namespace

struct Pool::Queue {
  Task* first = nullptr;
  Task* last = nullptr;

  void Append(Task& task) {
    task.previous_ = last;
    task.next_ = nullptr;
    (last != nullptr ? last->next_ : first) = &task;
    last = &task;
  }

  void Remove(Task& task) {
    (task.previous_ != nullptr ? task.previous_->next_ : first) = task.next_;
    (task.next_ != nullptr ? task.next_->previous_ : last) = task.previous_;
  }
};

struct Pool::State {
  Monitor monitor;
  Queue queue;
  size_t started = 0;
  size_t busy = 0;
  size_t vacancies = 0;
  std::atomic<unsigned> arrivals{0};

  void Add(Task& task, size_t places, size_t threads) {
    task.vacancies_ = places;
    task.threads_ = std::clamp<size_t>(threads, 1, kMaxThreads);
    queue.Append(task);
    vacancies += places;
    arrivals.fetch_add(1, std::memory_order_relaxed);
    Recruit(places, task.threads_);
  }

  size_t Remove(Task& task) {
    const size_t left = task.vacancies_;
    if (left > 0) queue.Remove(task);
    vacancies -= left;
    task.vacancies_ = 0;
    return left;
  }
};

Pool::State& Pool::state() {
  static State state;  // Constant-initialised, so it needs no guard.
  return state;
}

void Pool::Recruit(size_t wanted, size_t threads) {
  State& pool = state();
  while (pool.started < std::min(threads, pool.busy + pool.vacancies) && StartThread(Work))
    pool.started++;
  for (size_t i = 0; i < wanted; i++) pool.monitor.WakeOne();
}

bool Pool::Submit(Task& task, size_t threads) {
  State& pool = state();
  const Locked locked(pool.monitor);
  pool.Add(task, 1, threads);
  if (pool.started == 0) pool.Remove(task);
  return pool.started > 0;
}

void Pool::Offer(Task& task, size_t helpers, size_t threads) {
  const Locked locked(state().monitor);
  state().Add(task, helpers, threads);
}

size_t Pool::Withdraw(Task& task) {
  const Locked locked(state().monitor);
  return state().Remove(task);
}

Task* Pool::Take() {
  State& pool = state();
  Task* task = pool.queue.first;
  if (task == nullptr || pool.busy >= task->threads_) return nullptr;
  pool.vacancies--;
  if (--task->vacancies_ == 0) pool.queue.Remove(*task);
  return task;
}

void Pool::Work() {
  State& pool = state();
  pool.monitor.Lock();
  for (bool has_just_worked = false;;) {
    if (Task* task = Take()) {
      pool.busy++;
      // A task with a low limit may have held back others that can start now.
      if (pool.queue.first != nullptr) pool.monitor.WakeOne();
      pool.monitor.Unlock();
      task->Run();
      pool.monitor.Lock();
      pool.busy--;
      has_just_worked = true;
    } else if (has_just_worked) {
      has_just_worked = false;
      const unsigned seen = pool.arrivals.load(std::memory_order_relaxed);
      pool.monitor.Unlock();
      for (unsigned i = 0;
           i < kLookOutSpins && pool.arrivals.load(std::memory_order_relaxed) == seen; i++) {
        BackOff(0);
      }
      pool.monitor.Lock();
    } else {
      pool.monitor.Wait();
    }
  }
}

}  // namespace aesni
