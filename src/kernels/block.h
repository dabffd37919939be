// A 128-bit block, and the byte ranges that modes pass around.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __aarch64__
#include "kernels/vector_arm64.h"
#else
#include "kernels/vector_x86.h"
#endif

namespace aesni {

constexpr size_t kBlockBytes = 16;

struct Bytes {
  const uint8_t* data = nullptr;
  size_t size = 0;

  Bytes First(size_t count) const { return {data, count}; }
  Bytes After(size_t count) const { return {data + count, size - count}; }
};

struct WritableBytes {
  uint8_t* data = nullptr;
  size_t size = 0;
};

// As a number, a block is little-endian.
class Block {
 public:
  Block() = default;
  Block(uint64_t low, uint64_t high) : bits_(vector::FromHalves(low, high)) {}

  static Block Zero() { return Block(vector::Zero()); }
  static Block Load(const uint8_t* from) { return Block(vector::Load(from)); }
  // At most 16 bytes, followed by zeros. Built in registers: a block assembled in memory would
  // stall its first load.
  __attribute__((always_inline)) static Block LoadPartial(Bytes from) {
    if (from.size <= 8) return {LoadWord(from), 0};
    return {LoadWord(from.First(8)), LoadWord(from.After(8))};
  }
  // The bit that ISO 7816-4 padding sets after `used` bytes.
  static Block PaddingMark(size_t used) {
    const uint64_t mark = uint64_t{0x80} << (8 * (used % 8));
    return used < 8 ? Block(mark, 0) : Block(0, mark);
  }

  void Store(uint8_t* to) const { vector::Store(to, bits_); }
  void StorePartial(uint8_t* to, size_t count) const {
    if (count == kBlockBytes) return Store(to);
    if (count < 8) return StoreWord(to, low(), count);
    StoreAs<uint64_t>(to, low());
    StoreWord(to + 8, high(), count - 8);
  }

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(&bits_); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(&bits_); }
  uint64_t low() const { return vector::Low(bits_); }
  uint64_t high() const { return vector::High(bits_); }

  Block operator^(Block other) const { return Block(vector::Xor(bits_, other.bits_)); }
  Block operator&(Block other) const { return Block(vector::And(bits_, other.bits_)); }
  Block& operator^=(Block other) { return *this = *this ^ other; }

  Block SwapHalves() const { return Block(vector::SwapHalves(bits_)); }
  Block ByteSwap() const { return {__builtin_bswap64(high()), __builtin_bswap64(low())}; }
  // Adds to the lowest 32 bits, with no carry out of them.
  Block Add32(uint64_t count) const {
    return Block(vector::AddQuarters(bits_, Block(count & UINT32_MAX, 0).bits_));
  }
  Block Add128(uint64_t count) const {
    const uint64_t sum = low() + count;
    return {sum, high() + static_cast<uint64_t>(sum < count)};
  }
  // Keeps the first `count` bytes and zeroes the rest.
  Block Truncate(size_t count) const { return *this & Block(vector::FirstBytes(count)); }
  // Multiplies by x, modulo x^128 + `polynomial`.
  Block Double(Block polynomial) const {
    const Block carry = Block(vector::SpreadTopBit<0>(bits_)) & Block(0, 1);
    const Block overflow = Block(vector::SpreadTopBit<1>(bits_)) & polynomial;
    return Block(vector::AddHalves(bits_, bits_)) ^ carry ^ overflow;
  }
  // Doubling in the field of XTS. On byte-swapped blocks it is that of CMAC, OCB and SIV.
  Block Double() const { return Double(Block(0x87, 0)); }
  Block DoubleBigEndian() const { return ByteSwap().Double().ByteSwap(); }

 private:
  explicit Block(vector::Bits bits) : bits_(bits) {}

  template <typename Word>
  static uint64_t LoadAs(const uint8_t* from) {
    Word word = 0;
    std::memcpy(&word, from, sizeof word);
    return word;
  }
  template <typename Word>
  static void StoreAs(uint8_t* to, uint64_t value) {
    const auto word = static_cast<Word>(value);
    std::memcpy(to, &word, sizeof word);
  }

  // These two cover any length with pieces that overlap, and need no loop.
  static uint64_t LoadWord(Bytes from) {
    const auto [data, size] = from;
    if (size == 8) return LoadAs<uint64_t>(data);
    if (size >= 4)
      return LoadAs<uint32_t>(data) | LoadAs<uint32_t>(data + size - 4) << 8 * (size - 4);
    if (size >= 2)
      return LoadAs<uint16_t>(data) | LoadAs<uint8_t>(data + size - 1) << 8 * (size - 1);
    return size == 1 ? data[0] : 0;
  }
  static void StoreWord(uint8_t* to, uint64_t word, size_t count) {
    if (count >= 4) {
      StoreAs<uint32_t>(to, word);
      StoreAs<uint32_t>(to + count - 4, word >> 8 * (count - 4));
    } else if (count >= 2) {
      StoreAs<uint16_t>(to, word);
      StoreAs<uint8_t>(to + count - 1, word >> 8 * (count - 1));
    } else if (count == 1) {
      StoreAs<uint8_t>(to, word);
    }
  }

  vector::Bits bits_;
};

}  // namespace aesni
