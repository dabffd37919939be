#include "parallel/splitter.h"

#include "kernels/cpu.h"
#include "modes/modes.h"
#include "parallel/pool.h"
#include "system/threads.h"

namespace aesni {
namespace {

// Each thread must have this much to do to be worth waking. docs/performance.md has the
// measurement.
constexpr size_t kBlocksPerThread = 16384;
constexpr size_t kMinPieceBlocks = 4096;
constexpr size_t kMaxPieces = 64;
constexpr size_t kSliceBlocks = 65536;
// A job that holds every core keeps the event loop waiting for the scheduler's next tick, so it
// offers its core now and then. After every slice would slow it severalfold on a busy machine.
constexpr size_t kSlicesPerTurn = 4;

// So many blocks of 16 bytes, in the cipher's own units.
size_t InUnits(const Cipher& cipher, size_t blocks) {
  return std::max<size_t>(1, blocks * kBlockBytes / cipher.UnitBytes());
}

}  // namespace

class Splitter::Team final : public Task {
 public:
  // Pieces shrink towards the end, so that the threads finish together.
  Team(Splitter& splitter, const Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks,
       size_t threads)
      : splitter_(splitter), cipher_(cipher), in_(in), out_(out) {
    const size_t least = InUnits(cipher, kMinPieceBlocks);
    for (size_t first = 0; first < blocks; count_++) {
      const size_t left = blocks - first;
      const size_t share = std::max(left / (3 * threads), left / (kMaxPieces - count_) + 1);
      Piece& piece = pieces_[count_];
      piece.first = first;
      piece.blocks = std::min(left, (share + least - 1) / least * least);
      // The block before each piece is read now: when working in place, another thread is about to
      // overwrite it.
      piece.previous =
          first > 0 ? Block::Load(in + first * cipher.UnitBytes() - kBlockBytes) : Block::Zero();
      first += piece.blocks;
    }
  }

  void Run() override {
    DoPieces();
    ScrubberForThisCpu()(kLongStackBytes);
    helpers_done_.fetch_add(1, std::memory_order_release);
  }

  __attribute__((noinline)) void DoPieces() {
    for (size_t index = 0; (index = next_.fetch_add(1, std::memory_order_relaxed)) < count_;) {
      Piece& piece = pieces_[index];
      const size_t offset = piece.first * cipher_.UnitBytes();
      piece.cipher = cipher_.Fork(piece.storage, piece.first, piece.previous);
      splitter_.CryptInSlices(*piece.cipher, in_ + offset, out_ + offset, piece.blocks);
    }
  }

  void AwaitHelpers(size_t helpers) const {
    for (unsigned attempt = 0; helpers_done_.load(std::memory_order_acquire) < helpers; attempt++) {
      BackOff(attempt);
    }
  }

  void JoinInto(Cipher& cipher) {
    for (size_t index = 0; index < count_; index++)
      cipher.Join(*pieces_[index].cipher, pieces_[index].blocks);
    Wipe(pieces_, count_ * sizeof(Piece));
  }

 private:
  struct alignas(64) Piece {
    CipherStorage storage;
    Block previous;
    Cipher* cipher;
    size_t first;
    size_t blocks;
  };

  Splitter& splitter_;
  const Cipher& cipher_;
  const uint8_t* in_;
  uint8_t* out_;
  size_t count_ = 0;
  std::atomic<size_t> next_{0};
  std::atomic<size_t> helpers_done_{0};
  Piece pieces_[kMaxPieces];
};

void Splitter::CryptInSlices(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) {
  if (cancelled_ == nullptr) return cipher.Crypt(in, out, blocks);
  const size_t slice = InUnits(cipher, kSliceBlocks);
  for (size_t done = 0; done < blocks; done += slice) {
    if (cancelled_->load(std::memory_order_relaxed))
      return skipped_blocks_.store(true, std::memory_order_relaxed);
    if (done > 0 && done % (kSlicesPerTurn * slice) == 0) OfferCore();
    const size_t offset = done * cipher.UnitBytes();
    cipher.Crypt(in + offset, out + offset, std::min(slice, blocks - done));
  }
}

void Splitter::Run(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) {
  const size_t threads =
      std::min({threads_, kMaxThreads, blocks / InUnits(cipher, kBlocksPerThread)});
  if (threads < 2 || !cipher.Splits()) return CryptInSlices(cipher, in, out, blocks);
  // In a function of its own, so that a run that is not split does not get this large frame.
  [&]() __attribute__((noinline)) {
    Team team(*this, cipher, in, out, blocks, threads);
    Pool::Offer(team, threads - 1, threads_);
    team.DoPieces();
    team.AwaitHelpers(threads - 1 - Pool::Withdraw(team));
    team.JoinInto(cipher);
  }
  ();
  ScrubberForThisCpu()(sizeof(Team) / 128 * 128 + kLongStackBytes);
}

}  // namespace aesni
