// The child's side of the protocol in bench/suites/kernels/resident.js.
#ifndef AESNI_BENCH_SERVE_H_
#define AESNI_BENCH_SERVE_H_

#include <chrono>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

struct Job {
  std::function<void()> call;
  std::string reply;
};

inline int Serve(const std::function<Job(std::istream& arguments)>& create_job) {
  using Clock = std::chrono::steady_clock;
  std::ios::sync_with_stdio(false);
  std::vector<Job> jobs;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string command;
    words >> command;
    if (command == "add") {
      jobs.push_back(create_job(words));
      std::cout << jobs.back().reply << std::endl;
      continue;
    }
    size_t index = 0;
    size_t calls = 0;
    words >> index >> calls;
    const auto& call = jobs.at(index).call;
    call();
    const auto start = Clock::now();
    for (size_t i = 0; i < calls; i++) call();
    std::cout << std::chrono::nanoseconds(Clock::now() - start).count() << std::endl;
  }
  return 0;
}

#endif  // AESNI_BENCH_SERVE_H_
