// Cuts a long run of blocks into pieces for several threads, where the mode allows it. The calling
// thread works too, and never waits for a helper that has not begun.
#pragma once

#include <atomic>

#include "modes/cipher.h"

namespace aesni {

class Splitter final : public Runner {
 public:
  // Once `cancelled` is set, blocks are skipped, and the output and the cipher are garbage.
  explicit Splitter(size_t threads, const std::atomic<bool>* cancelled = nullptr)
      : threads_(threads), cancelled_(cancelled) {}

  void Run(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) override;

  bool skipped_blocks() const { return skipped_blocks_.load(std::memory_order_relaxed); }

 private:
  class Team;
  void CryptInSlices(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks);

  size_t threads_;
  const std::atomic<bool>* cancelled_;
  std::atomic<bool> skipped_blocks_{false};
};

}  // namespace aesni
