#include "modes/stream_cipher.h"

namespace aesni {

Result StreamCipher::Update(Bytes in, uint8_t* out) {
  size_t done = 0;
  if (used_ > 0) {
    for (; used_ < kBlockBytes && done < in.size; used_++, done++) {
      const uint8_t before = in.data[done];
      const uint8_t after = before ^ partial_.bytes()[used_];
      out[done] = after;
      partial_.bytes()[used_] = decrypting() ? before : after;
    }
    if (used_ < kBlockBytes) return static_cast<Result>(in.size);
    EndPartialBlock();
  }
  const size_t blocks = (in.size - done) / kBlockBytes;
  CryptRun(in.data + done, out + done, blocks);
  done += blocks * kBlockBytes;

  used_ = in.size - done;
  if (used_ > 0) {
    const Block key_stream = BeginPartialBlock();
    const Block after = Block::LoadPartial(in.After(done)) ^ key_stream;
    after.StorePartial(out + done, used_);
    partial_ = decrypting() ? after ^ key_stream.Truncate(used_) : after;
  }
  return static_cast<Result>(in.size);
}

}  // namespace aesni
