// Modes that XOR a key stream and can stop inside a block: CTR, GCM, CFB and OFB.
#pragma once

#include "modes/cipher.h"

namespace aesni {

class StreamCipher : public Cipher {
 public:
  using Cipher::Cipher;

  Result Update(Bytes in, uint8_t* out) override;

 protected:
  // The key stream of the next block, which is then done byte by byte.
  virtual Block BeginPartialBlock() = 0;
  // That block is complete, and `partial_` is its ciphertext.
  virtual void EndPartialBlock() {}

  // `used_` bytes of ciphertext, then unused key stream.
  Block partial_ = Block::Zero();
  size_t used_ = 0;
};

}  // namespace aesni
