// The process's worker threads. They are not libuv's, so a flood of jobs leaves `fs` and `dns`
// alone. They start when first needed, and do not keep the process alive.
#pragma once

#include <cstddef>

namespace aesni {

constexpr size_t kMaxThreads = 64;

class Task {
 public:
  // The pool does not touch the task after this has returned.
  virtual void Run() = 0;

 protected:
  ~Task() = default;

 private:
  friend class Pool;
  Task* previous_ = nullptr;
  Task* next_ = nullptr;
  size_t vacancies_ = 0;  // How many more threads may take it.
  size_t threads_ = 0;
};

class Pool {
 public:
  // Queues a task for one thread, which starts once fewer than `threads` are busy. False if there
  // is no thread and none can be started.
  static bool Submit(Task& task, size_t threads);
  // Invites up to `helpers` idle threads to run the task at once. It may find none.
  static void Offer(Task& task, size_t helpers, size_t threads);
  // Lets no more threads take the task, and says how many places were left.
  static size_t Withdraw(Task& task);

 private:
  struct Queue;
  struct State;
  static State& state();
  static void Recruit(size_t wanted, size_t threads);
  static Task* Take();
  [[noreturn]] static void Work();
};

}  // namespace aesni
