#include "parallel/batch.h"

#include <iterator>

#include "modes/modes.h"

namespace aesni {
namespace {

// A shorter message takes less time to encrypt than its key takes to copy into a lane.
constexpr size_t kMinLaneBlocks = 4;

// Less serial work than this does not repay setting the lanes up, and scrubbing them.
constexpr size_t kMinGainingBytes = 1024;

bool IsSerial(const Message& message) {
  const LaneUse use = InfoFor(message.key->mode).lanes;
  return use == LaneUse::kAlways || (use == LaneUse::kEncryption && !message.options.decrypt);
}

class Lanes {
 public:
  explicit Lanes(Runner* runner) : runner_(runner) {
    for (size_t lane = 0; lane < kMaxMessages; lane++)
      lanes_[lane].message_run = &message_runs_[lane];
  }

  // All items between two calls of Drain have the same mode and key size.
  void Add(BatchItem& item) {
    Lane& lane = lanes_[active_];
    item.done = true;
    if (!IsSerial(item.message)) {
      item.result = Process(item.message, runner_);
      return;
    }
    item.result = lane.message_run->Begin(item.message);
    if (item.result != kOk) return;
    KernelState state = {};
    const MultiBufferKernels kernels = lane.message_run->cipher().ExportToLane(state);
    // A padded decryption leaves its last block to the cipher, which removes the padding.
    lane.blocks =
        lane.message_run->cipher().OutputBytes(lane.message_run->text().size) / kBlockBytes;
    if (kernels.many == nullptr || lane.blocks < kMinLaneBlocks) {
      item.result = lane.message_run->Finish(runner_);
      return;
    }
    if (kernels_.many == nullptr) {
      std::memset(static_cast<void*>(&state_), 0, sizeof state_);
      std::memset(scratch_, 0, sizeof scratch_);
    }
    kernels_ = kernels;
    lane.item = &item;
    lane.done = 0;
    state_.chain[active_] = state.chain;
    state_.counter[active_] = state.counter;
    LoadKeys(active_++);
    while (active_ == kernels_.many->width) Step();
  }

  void Drain() {
    while (active_ > 1) Step();
    // A single message is quicker in the mode's ordinary kernel than in a multi-buffer one.
    if (active_ == 1) Retire(0);
  }

 private:
  struct Lane {
    MessageRun* message_run;
    BatchItem* item;
    size_t blocks;
    size_t done;
  };

  void LoadKeys(size_t index) {
    const Key& key = *lanes_[index].item->message.key;
    const RoundKeys& keys = kernels_.takes_decryption_keys ? key.extras.decrypt : key.encrypt;
    const size_t rounds = RoundsFor(key.key_bytes);
    for (size_t round = 0; round <= rounds; round++) {
      state_.keys[round][index] = keys.rounds[round];
    }
  }

  // Runs until the shortest message ends. The kernel always runs all its lanes, so idle ones work
  // on scratch memory.
  void Step() {
    const Kernel& kernel = active_ > kernels_.few->width ? *kernels_.many : *kernels_.few;
    size_t blocks = active_ < kernel.width ? std::size(scratch_) : SIZE_MAX;
    for (size_t index = 0; index < kernel.width; index++) {
      const Lane& lane = lanes_[index];
      const bool idle = index >= active_;
      state_.sources[index] = idle ? scratch_->bytes() : lane.message_run->text().data;
      state_.targets[index] = idle ? scratch_->bytes() : lane.message_run->target();
      if (!idle) blocks = std::min(blocks, lane.blocks - lane.done);
    }
    kernel(state_.keys, &state_, nullptr, nullptr, blocks);
    for (size_t index = active_; index-- > 0;) {
      Lane& lane = lanes_[index];
      lane.message_run->Advance(blocks);
      lane.done += blocks;
      if (lane.done == lane.blocks) Retire(index);
    }
  }

  // Finishes a lane's message, and moves the last lane into its place.
  void Retire(size_t index) {
    Lane& lane = lanes_[index];
    const KernelState state = {state_.chain[index], state_.counter[index], {}, {}};
    lane.message_run->cipher().ImportFromLane(state, lane.done);
    lane.item->result = lane.message_run->Finish(runner_);
    if (index == --active_) return;
    std::swap(lane, lanes_[active_]);
    state_.chain[index] = state_.chain[active_];
    state_.counter[index] = state_.counter[active_];
    LoadKeys(index);
  }

  MultiBufferState state_;
  Block scratch_[128];
  MessageRun message_runs_[kMaxMessages];
  Lane lanes_[kMaxMessages] = {};
  size_t active_ = 0;
  MultiBufferKernels kernels_;
  Runner* runner_;
};

}  // namespace

bool GainsFromLanes(const BatchItem* items, size_t count) {
  size_t messages = 0;
  size_t bytes = 0;
  for (size_t i = 0; i < count; i++) {
    const Message& message = items[i].message;
    if (items[i].done || message.data.size < kMinLaneBlocks * kBlockBytes || !IsSerial(message))
      continue;
    messages++;
    bytes += message.data.size;
  }
  return messages > 1 && bytes >= kMinGainingBytes;
}

// Not inlined, so that its locals lie below the caller's frame, in the part of the stack that is
// scrubbed afterwards.
__attribute__((noinline)) void RunBatch(BatchItem* items, size_t count, Runner* runner) {
  Lanes lanes(runner);
  for (size_t first = 0; first < count; first++) {
    if (items[first].done) continue;
    const Key& like = *items[first].message.key;
    for (size_t index = first; index < count; index++) {
      if (items[index].done) continue;
      const Key& key = *items[index].message.key;
      if (key.mode == like.mode && key.kernels == like.kernels) lanes.Add(items[index]);
    }
    lanes.Drain();
  }
}

}  // namespace aesni
