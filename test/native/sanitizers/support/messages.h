// Messages in heap blocks of their exact size, for the scenarios and the fuzzer.
#pragma once

#include <initializer_list>

#include "modes/message.h"
#include "modes/modes.h"

#define CHECK(condition) ((condition) ? void() : ::aesni::Fail(#condition, __FILE__, __LINE__))

namespace aesni {

[[noreturn]] void Fail(const char* condition, const char* file, int line);

// The tiers below this number run on this processor.
size_t UsableTiers();

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  uint64_t Next();
  size_t Below(size_t limit) { return Next() % limit; }

 private:
  uint64_t state_;
};

// Null when empty, as an empty view is in Node-API.
class Buffer {
 public:
  static constexpr uint8_t kFiller = 0xa5;

  Buffer() = default;
  explicit Buffer(size_t size);
  explicit Buffer(Bytes bytes, size_t least_size = 0);
  Buffer(Random& random, size_t size);
  Buffer(const Buffer& other) : Buffer(other.bytes()) {}
  Buffer& operator=(Buffer other);
  ~Buffer();

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }
  Bytes bytes() const { return {data_, size_}; }
  void Append(Bytes more);
  bool operator==(const Buffer& other) const;

 private:
  uint8_t* data_ = nullptr;
  size_t size_ = 0;
};

// What a mode takes from a caller that keeps its rules.
struct Shape {
  uint8_t keys;
  uint8_t iv_bytes;
  uint8_t tag_bytes;
  uint8_t min_bytes;
  uint8_t step_bytes;
  bool takes_pieces;
};
const Shape& ShapeOf(Mode mode);

struct Outcome {
  Result result = kOk;
  Buffer output;  // Empty after a failure.

  bool operator==(const Outcome& other) const {
    return result == other.result && output == other.output;
  }
};

struct Request {
  Request() = default;
  // A sound encryption of the nearest length, from `bytes` up, that the mode takes.
  Request(Random& random, Mode mode, size_t key_bytes, size_t bytes);

  // The decryption of what this request gave.
  Request Reversed(const Outcome& sealed) const;
  // This decryption, with the tag taken off the end of its data.
  Request Detached() const;
  Result Prepare(Key& key, Tier tier) const;

  Mode mode = Mode::kEcb;
  Options options;
  bool has_aad = false;
  bool in_place = false;
  uint64_t position = 0;
  size_t room = 0;
  size_t sector_bytes = 0;
  Buffer secret, iv, aad, data;
  Buffer detached_tag;  // Empty if the tag is in `data`.
};

// The output of a request, and the message that fills it.
class Attempt {
 public:
  Message Start(Key& key, const Request& request);
  // Also checks that a failure has left nothing new but zeros.
  Outcome End(const Request& request, Result result) const;

 private:
  Buffer out_;
};

Outcome RunWhole(Key& key, const Request& request, Runner* runner = nullptr);
// Through the Cipher interface, for a mode that takes pieces.
Outcome RunInPieces(Key& key, const Request& request, Random& random, size_t longest_piece);
// A request with `sector_bytes`, as one message for each sector.
Outcome RunSectorBySector(Key& key, const Request& request);
// One Update, with exactly the room that the cipher asks for.
Outcome RunUpdate(Cipher& cipher, Bytes in, bool in_place, Runner* runner);
// Checks that RunBatch gives each request what it gives alone.
void CheckBatch(Tier tier, const Request* requests, size_t count, Runner* runner);

}  // namespace aesni
