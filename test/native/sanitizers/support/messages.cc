#include "messages.h"

#include <cstdio>
#include <cstdlib>
#include <iterator>

#include "kernels/cpu.h"
#include "parallel/batch.h"

namespace aesni {

void Fail(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

size_t UsableTiers() {
  size_t count = 0;
  while (count < kTierCount && WhyUnavailable(static_cast<Tier>(count)) == nullptr) count++;
  CHECK(count > 0);
  return count;
}

// A linear congruential step, scrambled so that the low bits are usable.
uint64_t Random::Next() {
  state_ = state_ * 6364136223846793005 + 1;
  const uint64_t mixed = (state_ ^ state_ >> 32) * 0x9e3779b97f4a7c15;
  return mixed ^ mixed >> 32;
}

Buffer::Buffer(size_t size) : size_(size) {
  if (size > 0) data_ = static_cast<uint8_t*>(std::memset(std::malloc(size), kFiller, size));
}

Buffer::Buffer(Bytes bytes, size_t least_size) : Buffer(std::max(bytes.size, least_size)) {
  if (bytes.size > 0) std::memcpy(data_, bytes.data, bytes.size);
}

Buffer::Buffer(Random& random, size_t size) : Buffer(size) {
  // Long buffers repeat, with a period that no stride divides.
  constexpr size_t kPeriod = 1021;
  for (size_t i = 0; i < std::min(size, kPeriod); i += 8) {
    const uint64_t word = random.Next();
    std::memcpy(data_ + i, &word, std::min<size_t>(8, size - i));
  }
  for (size_t i = kPeriod; i < size; i *= 2) std::memcpy(data_ + i, data_, std::min(i, size - i));
}

Buffer& Buffer::operator=(Buffer other) {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Buffer::~Buffer() { std::free(data_); }

void Buffer::Append(Bytes more) {
  if (more.size == 0) return;
  data_ = static_cast<uint8_t*>(std::realloc(data_, size_ + more.size));
  std::memcpy(data_ + size_, more.data, more.size);
  size_ += more.size;
}

bool Buffer::operator==(const Buffer& other) const {
  return size_ == other.size_ && (size_ == 0 || std::memcmp(data_, other.data_, size_) == 0);
}

const Shape& ShapeOf(Mode mode) {
  static constexpr Shape kShapes[] = {
      {1, 0, 0, 0, 1, true},     // ECB
      {1, 16, 0, 0, 1, true},    // CBC
      {1, 16, 0, 0, 1, true},    // CTR
      {1, 12, 16, 0, 1, true},   // GCM
      {1, 16, 0, 0, 1, true},    // CFB
      {1, 16, 0, 0, 1, true},    // CFB8
      {1, 16, 0, 0, 1, true},    // CFB1
      {1, 16, 0, 0, 1, true},    // OFB
      {1, 16, 0, 0, 1, true},    // PCBC
      {1, 32, 0, 0, 1, true},    // IGE
      {1, 16, 0, 16, 1, false},  // CTS
      {2, 16, 0, 16, 1, false},  // XTS
      {1, 12, 16, 0, 1, true},   // OCB
      {1, 11, 16, 0, 1, false},  // CCM
      {2, 16, 16, 0, 1, false},  // SIV
      {1, 12, 16, 0, 1, false},  // GCM-SIV
      {1, 8, 0, 16, 8, false},   // Wrap
      {1, 4, 0, 1, 1, false},    // Padded wrap
      {1, 8, 0, 16, 8, false},   // Inverse wrap
      {1, 4, 0, 1, 1, false},    // Inverse padded wrap
      {1, 0, 16, 0, 1, false},   // CMAC
  };
  static_assert(std::size(kShapes) == kModeCount);
  return kShapes[static_cast<size_t>(mode)];
}

Request::Request(Random& random, Mode for_mode, size_t key_bytes, size_t bytes) : mode(for_mode) {
  const Shape& shape = ShapeOf(mode);
  bytes = std::max<size_t>(bytes, shape.min_bytes);
  bytes = (bytes + shape.step_bytes - 1) / shape.step_bytes * shape.step_bytes;
  options.tag_bytes = shape.tag_bytes;
  options.stealing = static_cast<Stealing>(random.Below(3));
  has_aad = shape.tag_bytes > 0 && mode != Mode::kCmac;
  room = bytes + 2 * kBlockBytes;
  secret = Buffer(random, key_bytes * shape.keys);
  iv = Buffer(random, shape.iv_bytes);
  aad = Buffer(random, has_aad ? random.Below(70) : 0);
  data = Buffer(random, bytes);
}

Request Request::Reversed(const Outcome& sealed) const {
  Request reversed = *this;
  reversed.options.decrypt = true;
  reversed.data = sealed.output;
  reversed.room = sealed.output.size() - options.tag_bytes;
  return reversed;
}

Request Request::Detached() const {
  Request detached = *this;
  const size_t text_bytes = data.size() - options.tag_bytes;
  detached.data = Buffer(data.bytes().First(text_bytes));
  detached.detached_tag = Buffer(data.bytes().After(text_bytes));
  return detached;
}

Result Request::Prepare(Key& key, Tier tier) const {
  return PrepareKey(key, tier, mode, secret.bytes(), Use::kBoth);
}

Message Attempt::Start(Key& key, const Request& request) {
  out_ = Buffer(request.in_place ? request.data.bytes() : Bytes{}, request.room);
  const Bytes data = {request.in_place ? out_.data() : request.data.data(), request.data.size()};
  return {&key,
          request.options,
          request.has_aad,
          request.position,
          request.iv.bytes(),
          request.aad.bytes(),
          data,
          {out_.data(), request.room},
          request.detached_tag.data(),
          request.sector_bytes};
}

Outcome Attempt::End(const Request& request, Result result) const {
  if (result >= 0) {
    CHECK(static_cast<size_t>(result) <= request.room);
    return {result, Buffer(out_.bytes().First(static_cast<size_t>(result)))};
  }
  const Bytes before = request.in_place ? request.data.bytes() : Bytes{};
  const uint8_t* after = out_.data();
  for (size_t i = 0, size = out_.size(); i < size; i++) {
    const bool is_clean =
        after[i] == 0 || after[i] == (i < before.size ? before.data[i] : Buffer::kFiller);
    CHECK(is_clean);
  }
  return {result, {}};
}

Outcome RunWhole(Key& key, const Request& request, Runner* runner) {
  Attempt attempt;
  return attempt.End(request, Process(attempt.Start(key, request), runner));
}

Outcome RunSectorBySector(Key& key, const Request& request) {
  Request one = request;
  one.sector_bytes = 0;
  one.room = request.sector_bytes;
  Buffer output(request.data.size());
  for (size_t done = 0; done < output.size(); done += one.room) {
    one.data = Buffer(request.data.bytes().After(done).First(one.room));
    const Outcome sector = RunWhole(key, one);
    CHECK(sector.output.size() == one.room);
    std::memcpy(output.data() + done, sector.output.data(), one.room);
    for (size_t at = 0; at < kBlockBytes && ++one.iv.data()[at] == 0;) at++;
  }
  return {static_cast<Result>(output.size()), output};
}

Outcome RunUpdate(Cipher& cipher, Bytes in, bool in_place, Runner* runner) {
  const size_t room = cipher.OutputBytes(in.size);
  const Buffer input(in, in_place ? room : 0);
  const Buffer apart(in_place ? 0 : room);
  uint8_t* out = in_place ? input.data() : apart.data();
  const Bytes text = input.bytes().First(in.size);
  const Result result =
      runner != nullptr ? cipher.UpdateWith(*runner, text, out) : cipher.Update(text, out);
  if (result < 0) return {result, {}};
  CHECK(static_cast<size_t>(result) <= room);
  return {result, Buffer({out, static_cast<size_t>(result)})};
}

Outcome RunInPieces(Key& key, const Request& request, Random& random, size_t longest_piece) {
  const Options options = request.options;
  CipherStorage storage;
  Cipher* cipher = StartCipher(storage, key, options, request.iv.bytes());
  CHECK(cipher != nullptr);
  if (request.position > 0) CHECK(cipher->Seek(request.position) == kOk);
  const auto cut = [&](Bytes& rest) {
    const Bytes piece = rest.First(std::min(rest.size, random.Below(longest_piece + 1)));
    rest = rest.After(piece.size);
    return Buffer(piece);
  };
  for (Bytes aad = request.aad.bytes(); request.has_aad && aad.size > 0;) {
    CHECK(cipher->AddAad(cut(aad).bytes()) == kOk);
  }
  Bytes text = request.data.bytes();
  if (options.decrypt && options.tag_bytes > 0) {
    text.size -= options.tag_bytes;
    cipher->SetTag(request.data.bytes().After(text.size));
  }
  Buffer output;
  while (text.size > 0) {
    const Outcome piece = RunUpdate(*cipher, cut(text).bytes(), request.in_place, nullptr);
    CHECK(piece.result >= 0);
    output.Append(piece.output.bytes());
  }
  Block last = Block::Zero();
  const Result last_bytes = cipher->Final(last);
  if (last_bytes < 0) return {last_bytes, {}};
  output.Append({last.bytes(), static_cast<size_t>(last_bytes)});
  if (!options.decrypt) output.Append({cipher->tag().bytes(), options.tag_bytes});
  return {static_cast<Result>(output.size()), output};
}

void CheckBatch(Tier tier, const Request* requests, size_t count, Runner* runner) {
  Key* keys = new Key[count];
  Attempt* attempts = new Attempt[count];
  BatchItem* items = new BatchItem[count];
  for (size_t i = 0; i < count; i++) {
    CHECK(requests[i].Prepare(keys[i], tier) == kOk);
    items[i] = {attempts[i].Start(keys[i], requests[i]), {}, kOk, false};
  }
  RunBatch(items, count, runner);
  for (size_t i = 0; i < count; i++) {
    const Outcome in_batch = attempts[i].End(requests[i], items[i].result);
    CHECK(items[i].done);
    CHECK(in_batch == RunWhole(keys[i], requests[i]));
  }
  delete[] items;
  delete[] attempts;
  delete[] keys;
}

}  // namespace aesni
