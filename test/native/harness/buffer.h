// Memory of an exact size, against an unmapped page or among bytes that must not change.
#pragma once

#include <algorithm>

#include "platform/tools.h"

namespace check {

struct Place {
  bool at_end;
  size_t gap;  // From the unmapped page.
};

class Buffer {
 public:
  void Reserve(size_t bytes) { region_ = NewRegion(bytes + 2 * kMarginBytes); }

  uint8_t* Fill(const void* content, size_t bytes, Place place) {
    const auto room = static_cast<size_t>(region_.end - region_.begin);
    Expect(place.gap + bytes <= room, "a buffer is too small");
    data_ = place.at_end ? region_.end - place.gap - bytes : region_.begin + place.gap;
    bytes_ = bytes;
    std::memcpy(data_ - Before(), kMargin, Before());
    std::memcpy(data_, content, bytes);
    std::memcpy(data_ + bytes, kMargin, After());
    return data_;
  }

  const uint8_t* Checked() const {
    Expect(Same(data_ - Before(), kMargin, Before()) && Same(data_ + bytes_, kMargin, After()),
           "a write outside a buffer");
    return data_;
  }

  void ExpectUnchanged(const void* content) const {
    Expect(Same(Checked(), content, bytes_), "a write to an input");
  }

 private:
  static constexpr size_t kMarginBytes = 64;
  static constexpr char kMargin[] =
      "These sixty-four bytes lie next to a buffer and must not change.";
  static_assert(sizeof kMargin == kMarginBytes + 1);

  size_t Before() const { return std::min<size_t>(kMarginBytes, data_ - region_.begin); }
  size_t After() const { return std::min<size_t>(kMarginBytes, region_.end - data_ - bytes_); }

  Region region_ = {};
  uint8_t* data_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace check
