// The child's side of the protocol in bench/suites/kernels/resident.js.
#ifndef AESNI_BENCH_SERVE_H_
#define AESNI_BENCH_SERVE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using Bytes = std::vector<uint8_t>;

inline Bytes ReadHex(std::istream& words) {
  std::string text;
  words >> text;
  Bytes bytes(text.size() / 2);
  for (size_t i = 0; i < bytes.size(); i++) bytes[i] = std::stoi(text.substr(2 * i, 2), {}, 16);
  return bytes;
}

inline std::string ToHex(const Bytes& bytes) {
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : bytes) text += {kDigits[byte >> 4], kDigits[byte & 15]};
  return text;
}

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
