// The splitter and the pool, from several threads at once.
#include "system/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

#include "parallel/pool.h"
#include "parallel/splitter.h"
#include "scenarios.h"

namespace aesni {
namespace {

constexpr size_t kCallers = 4;
// The least that the splitter gives a thread.
constexpr size_t kShareBytes = size_t{256} << 10;

size_t MoreThanCores() {
  return std::min(kMaxThreads, static_cast<size_t>(sysconf(_SC_NPROCESSORS_ONLN)) + 6);
}

// Runs `work(random)` on each of several threads.
template <typename Work>
void FromCallers(Work work) {
  struct Caller {
    Work* work;
    Random random{0};
    pthread_t thread;
  } callers[kCallers];
  for (size_t i = 0; i < kCallers; i++) {
    callers[i].work = &work;
    callers[i].random = Random(i);
    const auto start = [](void* argument) -> void* {
      Caller& caller = *static_cast<Caller*>(argument);
      (*caller.work)(caller.random);
      return nullptr;
    };
    CHECK(pthread_create(&callers[i].thread, nullptr, start, &callers[i]) == 0);
  }
  for (const Caller& caller : callers) pthread_join(caller.thread, nullptr);
}

void Await(const std::atomic<size_t>& counter, size_t value) {
  for (unsigned attempt = 0; counter.load(std::memory_order_acquire) < value; attempt++) {
    const bool is_in_time = attempt < 600000;
    CHECK(is_in_time);
    BackOff(attempt);
  }
}

// A background message, run as the binding runs one.
struct Job final : Task {
  void Run() override {
    started.store(1, std::memory_order_relaxed);
    Splitter splitter(MoreThanCores(), &cancelled);
    result = Process(message, &splitter);
    if (splitter.skipped_blocks()) {
      EraseOutput(message);
      result = kAborted;
    }
    finished.store(1, std::memory_order_release);
  }

  Attempt attempt;
  Message message;
  Result result = kAborted;
  std::atomic<bool> cancelled{false};
  std::atomic<size_t> started{0};
  std::atomic<size_t> finished{0};
};

void AwaitIdle(const TaskGroup& group) {
  for (unsigned attempt = 0; !Pool::IsIdle(group); attempt++) BackOff(attempt);
}

struct Tally final : Task {
  void Run() override { runs.fetch_add(1, std::memory_order_release); }
  std::atomic<size_t> runs{0};
};

}  // namespace

void SplitRuns(Tier tier) {
  Random random(5);
  for (size_t number = 0; number <= static_cast<size_t>(Mode::kGcmSiv); number++) {
    const auto mode = static_cast<Mode>(number);
    for (const size_t threads : {size_t{2}, MoreThanCores()}) {
      if (threads > 2 && (mode == Mode::kCfb1 || mode == Mode::kCfb8)) continue;
      Request request(random, mode, 16, threads * kShareBytes + 32 + random.Below(5000));
      Key key;
      CHECK(request.Prepare(key, tier) == kOk);
      const Outcome sealed = RunWhole(key, request);
      request.in_place = threads == 2;
      Splitter splitter(threads);
      CHECK(RunWhole(key, request, &splitter) == sealed);
      CHECK(RunWhole(key, request.Reversed(sealed), &splitter).output == request.data);
    }
  }
  for (const size_t sector_bytes : {size_t{520}, size_t{4096}, kShareBytes + 17}) {
    const size_t sectors = 3 * kShareBytes / sector_bytes + 1;
    Request request(random, Mode::kXts, 16, sectors * sector_bytes);
    request.sector_bytes = sector_bytes;
    request.in_place = sector_bytes != 4096;
    // The number carries out of 64 bits half way.
    Block(0 - sectors / 2, 7).Store(request.iv.data());
    Key key;
    CHECK(request.Prepare(key, tier) == kOk);
    const Outcome sealed = RunSectorBySector(key, request);
    Splitter splitter(MoreThanCores());
    CHECK(RunWhole(key, request, &splitter) == sealed);
    CHECK(RunWhole(key, request.Reversed(sealed), &splitter).output == request.data);
  }
}

// A prepared key is only read. A cipher's own key is completed before it is split.
void ShareKeys(Tier tier) {
  Random random(6);
  for (size_t number = 0; number < kModeCount; number++) {
    const auto mode = static_cast<Mode>(number);
    const bool is_long = mode == Mode::kGcm || mode == Mode::kOcb || mode == Mode::kXts;
    const Request request(random, mode, 32, is_long ? 4 * kShareBytes + 5 : 1000);
    Key own;
    CHECK(PrepareKey(own, tier, mode, request.secret.bytes(), Use::kEncrypt) == kOk);
    Splitter first(MoreThanCores());
    const Outcome sealed = RunWhole(own, request, &first);
    Key shared;
    CHECK(request.Prepare(shared, tier) == kOk);
    FromCallers([&](Random& /*random*/) {
      Splitter splitter(MoreThanCores());
      for (int i = 0; i < 3; i++) CHECK(RunWhole(shared, request, &splitter) == sealed);
      const Request batch[] = {request, request, request};
      if (!is_long) CheckBatch(tier, batch, 3, &splitter);
    });
  }
}

void CancelJobs(Tier tier) {
  Random seed(7);
  for (const Mode mode : {Mode::kGcm, Mode::kCbc, Mode::kSiv, Mode::kXts}) {
    Request request(seed, mode, 16, 5 * (kShareBytes + 1));
    if (mode == Mode::kXts) request.sector_bytes = kShareBytes + 1;
    Key key;
    CHECK(request.Prepare(key, tier) == kOk);
    const Outcome sealed = RunWhole(key, request);
    FromCallers([&](Random& random) {
      // Cancelled before it is queued, while it is queued, once it has started, and never.
      TaskGroup group;
      Job* jobs[4];
      for (size_t i = 0; i < 4; i++) {
        jobs[i] = new Job;
        jobs[i]->message = jobs[i]->attempt.Start(key, request);
        jobs[i]->cancelled = i == 0;
      }
      for (Job* job : jobs) CHECK(Pool::Submit(*job, group, 1 + random.Below(MoreThanCores())));
      jobs[1]->cancelled.store(true, std::memory_order_relaxed);
      if (Pool::Withdraw(*jobs[1]) > 0) jobs[1]->finished = 1;
      Await(jobs[2]->started, 1);
      jobs[2]->cancelled.store(true, std::memory_order_relaxed);
      for (Job* job : jobs) {
        Await(job->finished, 1);
        const Outcome outcome = job->attempt.End(request, job->result);
        CHECK(outcome == sealed || (job->cancelled && outcome.result == kAborted));
      }
      CHECK(jobs[0]->result == kAborted);
      for (Job* job : jobs) delete job;
      AwaitIdle(group);
    });
  }
}

// Each place is either run once or handed back, and then the task may be freed.
void WithdrawTasks(Tier /*tier*/) {
  FromCallers([](Random& random) {
    TaskGroup group;
    for (int round = 0; round < 1500; round++) {
      auto* task = new Tally;
      const size_t threads = 1 + random.Below(MoreThanCores());
      const size_t places = round % 2 == 0 ? 1 : 1 + random.Below(threads);
      if (round % 2 == 0) {
        CHECK(Pool::Submit(*task, group, threads));
      } else {
        Pool::Offer(*task, places, threads);
      }
      if (round % 8 < 2) Await(task->runs, 1);
      const size_t taken = places - Pool::Withdraw(*task);
      CHECK(Pool::Withdraw(*task) == 0);
      Await(task->runs, taken);
      CHECK(task->runs == taken);
      delete task;
    }
    AwaitIdle(group);
  });
}

}  // namespace aesni
