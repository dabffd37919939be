// CTR, NIST SP 800-38A. The counter carries through all 128 bits, and is public.
#pragma once

#include "modes/stream_cipher.h"

namespace aesni {

class Ctr final : public StreamCipher {
 public:
  using StreamCipher::StreamCipher;

  void Start(Bytes iv) override { counter_ = Block::Load(iv.data).ByteSwap(); }
  Result Seek(uint64_t position) override;
  Result LastUpdate(Bytes in, uint8_t* out) override;
  void Crypt(const uint8_t* in, uint8_t* out, size_t blocks) override;

  bool Splits() const override { return true; }
  Cipher* Fork(CipherStorage& storage, size_t skipped, Block previous) const override;
  void Join(const Cipher& /*piece*/, size_t blocks) override { counter_ = counter_.Add128(blocks); }

 private:
  Block BeginPartialBlock() override;

  Block counter_ = Block::Zero();
};

}  // namespace aesni
