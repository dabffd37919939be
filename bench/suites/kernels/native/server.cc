// The program that each native peer is linked into. It answers each line with a line:
//   add PEER MODE DIRECTION LENGTH KEY IV INPUT SECTOR_SIZE
//                    replies with a new job's number and output
//   time JOB CALLS   one call warms the caches; replies with the nanoseconds of CALLS more
// Bytes are in hexadecimal, and `-` stands for none.
#include <chrono>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "peer.h"

static std::string ReadWord() {
  std::string word;
  std::cin >> word;
  return word;
}

static uint8_t* FromHex(const std::string& text) {
  auto* bytes = new uint8_t[text.size() / 2];
  for (size_t i = 0; i < text.size() / 2; i++) bytes[i] = std::stoi(text.substr(2 * i, 2), {}, 16);
  return bytes;
}

static void Add(std::vector<void*>& jobs) {
  auto* message = new Message{strdup(ReadWord().c_str()), strdup(ReadWord().c_str()),
                              ReadWord() == "encrypt", std::stoul(ReadWord())};
  const std::string key = ReadWord();
  message->key_length = key.size() / 2;
  message->key = FromHex(key);
  message->iv = FromHex(ReadWord());
  message->input = FromHex(ReadWord());
  message->sector_size = std::stoul(ReadWord());
  message->output = new uint8_t[message->length + kTagBytes]();
  jobs.push_back(Prepare(message));
  // Like the timed calls, the checked one finds a used context. In place, two calls cancel out.
  for (int i = 0; i < 3; i++) Call(jobs.back());
  std::cout << jobs.size() - 1 << ' ';
  constexpr char kDigits[] = "0123456789abcdef";
  for (size_t i = 0; i < message->length + kTagBytes; i++)
    std::cout << kDigits[message->output[i] >> 4] << kDigits[message->output[i] & 15];
}

static void Time(const std::vector<void*>& jobs) {
  void* job = jobs.at(std::stoul(ReadWord()));
  const size_t calls = std::stoul(ReadWord());
  Call(job);
  const auto start = std::chrono::steady_clock::now();
  for (size_t i = 0; i < calls; i++) Call(job);
  std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

int main() {
  std::ios::sync_with_stdio(false);
  std::vector<void*> jobs;
  for (std::string command; std::cin >> command; std::cout << std::endl)
    command == "add" ? Add(jobs) : Time(jobs);
}
