// A whole message under a prepared key. Its tag follows the ciphertext, or in SIV comes before it.
#pragma once

#include "modes/cipher.h"

namespace aesni {

struct Message {
  Key* key;
  Options options;
  bool has_aad;  // In SIV an empty AAD differs from none.
  uint64_t position;
  Bytes iv;
  Bytes aad;
  Bytes data;
  WritableBytes out;  // Starts where `data` does, or is apart from it.
  // When decrypting: the tag, of the options' length, if `data` is the ciphertext alone.
  const uint8_t* detached_tag = nullptr;
  size_t sector_bytes = 0;  // In XTS: if not 0, `data` is many data units of this length.
};

// Gives the length of the output. After a failure the output holds no plaintext.
Result Process(const Message& message, Runner* runner);

// Wipes all that the message may have written.
inline void EraseOutput(const Message& message) {
  const size_t growth = message.options.decrypt ? 0 : 2 * kBlockBytes;
  Wipe(message.out.data, std::min(message.out.size, message.data.size + growth));
}

// A message through its mode's Cipher, in two steps. The message must outlast it.
class MessageRun {
 public:
  MessageRun() = default;
  MessageRun(const MessageRun&) = delete;
  ~MessageRun() { storage_.Wipe(); }

  // Does all that comes before the text. Writes no output.
  Result Begin(const Message& message);
  // As Process.
  Result Finish(Runner* runner);

  // Between Begin and Finish, another kernel may do whole blocks: see Cipher::ExportToLane.
  Cipher& cipher() const { return *cipher_; }
  Bytes text() const { return text_.After(done_); }
  uint8_t* target() const { return out_.data + text_offset_ + done_; }
  void Advance(size_t blocks) { done_ += blocks * kBlockBytes; }

 private:
  Result WriteRest();

  CipherStorage storage_;
  Cipher* cipher_ = nullptr;
  const Message* message_ = nullptr;
  Bytes text_;
  WritableBytes out_;
  size_t text_offset_ = 0;
  size_t done_ = 0;
  bool decrypt_ = false;
  bool in_place_ = false;
};

}  // namespace aesni
