#include "binding/batches.h"

#include <cstdlib>
#include <iterator>

#include "binding/keys.h"
#include "parallel/batch.h"
#include "parallel/splitter.h"
#include "system/memory.h"

namespace aesni {
namespace {

constexpr size_t kFewItems = 16;
constexpr size_t kSpansPerItem = 5;

// An array, to be filled by its user. It lives on the stack when it is short, since a heap
// allocation costs as much as encrypting a short message.
template <typename T, size_t kFew = kFewItems>
class Array {
 public:
  explicit Array(size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    if (count > std::size(few_)) items_ = static_cast<T*>(std::calloc(count, sizeof(T)));
  }
  Array(const Array&) = delete;
  ~Array() {
    if (items_ != few_) std::free(static_cast<void*>(items_));
  }
  T* get() const { return items_; }

 private:
  T few_[kFew];
  T* items_ = few_;
};

struct Sources {
  Addon& addon;
  WritableBytes table;
  const napi_value* elements;
  size_t element_count;

  bool Read(Span field, WritableBytes& room) const {
    if (field.size == kAsArgument) {
      return field.place < element_count && ReadView(addon.env, elements[field.place], room);
    }
    if (size_t{field.place} + field.size > table.size) return false;
    room = {table.data + field.place, field.size};
    return true;
  }

  Result ReadItem(const BatchRecord& record, bool decrypt, BatchItem& item) const {
    Message& message = item.message;
    Slot* slot = FindKey(addon, record.handle);
    WritableBytes iv;
    WritableBytes aad;
    WritableBytes data;
    WritableBytes out;
    WritableBytes destination;
    if (slot == nullptr || !Read(record.iv, iv) || !Read(record.aad, aad) ||
        !Read(record.data, data) || !Read(record.output, out) ||
        !Read(record.destination, destination)) {
      return kBadArgument;
    }
    message.out = {out.data, out.size};
    item.destination = {destination.size > 0 ? destination.data : out.data,
                        destination.size > 0 ? destination.size : out.size};
    message.key = &slot->key;
    message.options = slot->options;
    message.options.decrypt = decrypt;
    message.has_aad = (record.flags & kHasAad) != 0;
    message.position = record.position;
    message.iv = {iv.data, iv.size};
    message.aad = {aad.data, aad.size};
    message.data = {data.data, data.size};
    if ((record.flags & kFreshOutput) != 0) ExpectFullWrite(message.out.data, message.out.size);
    return OverlapsBadly(message.data, message.out) || OverlapsBadly(message.data, item.destination)
               ? kOverlap
               : kOk;
  }
};

// Items run in no fixed order, so one's output must not touch another's memory.
Result CheckItemsApart(const BatchItem* items, size_t count) {
  struct Extent {
    uintptr_t start;
    uintptr_t end;
    size_t item;
  };
  const auto extent_of = [](Bytes bytes, size_t item) {
    const auto start = reinterpret_cast<uintptr_t>(bytes.data);
    return Extent{start, start + bytes.size, item};
  };
  Array<Extent> storage(count);
  Extent* outputs = storage.get();
  if (outputs == nullptr) return kNoMemory;
  Extent* end = outputs;
  for (size_t i = 0; i < count; i++) {
    const WritableBytes out = items[i].destination;
    if (!items[i].done && out.size > 0) *end++ = extent_of({out.data, out.size}, i);
  }
  std::sort(outputs, end, [](const Extent& a, const Extent& b) { return a.start < b.start; });
  if (std::adjacent_find(outputs, end,
                         [](const Extent& a, const Extent& b) { return a.end > b.start; }) != end) {
    return kOverlap;
  }
  for (size_t i = 0; i < count; i++) {
    for (const Bytes bytes : {items[i].message.data, items[i].message.aad, items[i].message.iv}) {
      if (items[i].done || bytes.size == 0) continue;
      const Extent input = extent_of(bytes, i);
      if (outputs == end || input.end <= outputs->start || input.start >= end[-1].end) continue;
      const Extent* output =
          std::partition_point(outputs, end, [&](const Extent& s) { return s.end <= input.start; });
      for (; output != end && output->start < input.end; output++) {
        if (output->item != i) return kOverlap;
      }
    }
  }
  return kOk;
}

// Not inlined, so that its locals lie below the caller's frame, in the part of the stack that is
// scrubbed afterwards.
__attribute__((noinline)) void RunSequentially(Call& call, BatchItem* items, size_t count,
                                               Runner* runner) {
  // The scrub starts above CryptMany's frame, whose arrays take about 3.5 KiB.
  constexpr size_t kFrameBytes = 4608;
  for (size_t i = 0; i < count; i++) {
    if (items[i].done) continue;
    const Message& message = items[i].message;
    call.WillUseStack(kFrameBytes + StackBytes(*message.key, message.data.size));
    items[i].result = Process(message, runner);
  }
}

}  // namespace

Result CryptMany(Call& call) {
  Addon& addon = call.addon();
  const size_t count = call.mailbox().input_bytes;
  const bool decrypt = Has(call.mailbox(), kDecrypt);
  const bool has_callers_output = !Has(call.mailbox(), kFreshOutput);

  // The count is bounded by the table's size, which is real memory. The length of a sparse array
  // could be anything.
  WritableBytes table;
  const auto read_table = [&] {
    return ReadView(addon.env, call.argument(0), table) &&
           table.size / sizeof(BatchRecord) >= count;
  };
  if (!read_table()) return kBadArgument;

  constexpr size_t kLeading = 2;  // The table and the array.
  uint32_t listed = 0;
  if (napi_get_array_length(addon.env, call.argument(1), &listed) != napi_ok) return kBadArgument;
  const size_t value_count = call.argument_count() + listed;
  if (value_count > kLeading + kSpansPerItem * count) return kBadArgument;
  Array<napi_value, kLeading + kSpansPerItem * kFewItems> values(value_count);
  if (values.get() == nullptr) return kNoMemory;
  call.CopyArguments(values.get());
  // Reading an element could run a getter that detaches a buffer or frees a key, so all elements
  // are read before any address or slot is looked up.
  for (uint32_t i = 0; i < listed; i++) {
    napi_value& value = values.get()[call.argument_count() + i];
    if (napi_get_element(addon.env, call.argument(1), i, &value) != napi_ok) return kBadArgument;
  }
  if (listed > 0 && !read_table()) return kBadArgument;
  const Sources sources = {addon, table, values.get() + kLeading, value_count - kLeading};

  Array<BatchItem> storage(count);
  BatchItem* items = storage.get();
  if (items == nullptr) return kNoMemory;
  for (size_t i = 0; i < count; i++) {
    BatchRecord record;
    std::memcpy(&record, sources.table.data + i * sizeof record, sizeof record);
    items[i].result = sources.ReadItem(record, decrypt, items[i]);
    items[i].done = items[i].result != kOk;
    // Encryption is all or nothing.
    if (items[i].done && !decrypt) return items[i].result;
  }
  if (has_callers_output) {
    if (const Result result = CheckItemsApart(items, count); result != kOk) return result;
  }

  call.mailbox().messages += static_cast<double>(count);
  for (size_t i = 0; i < count; i++) call.CountInput(items[i].message.data);
  Splitter splitter(call.mailbox().threads);
  if (GainsFromLanes(items, count)) {
    call.WillUseStack(kBatchStackBytes);
    RunBatch(items, count, &splitter);
  } else {
    RunSequentially(call, items, count, &splitter);
  }
  for (size_t i = 0; i < count; i++) {
    const auto result = static_cast<double>(items[i].result);
    std::memcpy(sources.table.data + i * sizeof(BatchRecord) + offsetof(BatchRecord, result),
                &result, sizeof result);
  }
  return kOk;
}

}  // namespace aesni
