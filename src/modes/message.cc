#include "modes/message.h"

#include "modes/gcm.h"
#include "modes/modes.h"
#include "modes/xts.h"

namespace aesni {

Result MessageRun::Begin(const Message& message) {
  cipher_ = StartCipher(storage_, *message.key, message.options, message.iv);
  if (cipher_ == nullptr) return kBadArgument;
  const size_t tag_bytes = message.options.tag_bytes;
  const ModeInfo& info = InfoFor(message.key->mode);
  const bool tag_first = info.tag == TagPlace::kBeforeText;
  decrypt_ = message.options.decrypt;
  in_place_ = message.data.data == message.out.data;
  message_ = &message;
  text_ = message.data;
  out_ = message.out;
  text_offset_ = tag_first && !decrypt_ ? tag_bytes : 0;
  done_ = 0;
  if (decrypt_ && message.detached_tag != nullptr) {
    cipher_->SetTag({message.detached_tag, tag_bytes});
  } else if (decrypt_ && tag_bytes > 0) {
    if (text_.size < tag_bytes) return kAuthFailed;
    const size_t text_bytes = text_.size - tag_bytes;
    cipher_->SetTag(tag_first ? text_.First(tag_bytes) : text_.After(text_bytes));
    text_ = tag_first ? text_.After(tag_bytes) : text_.First(text_bytes);
  }
  // With a tag, the output's size is known now. With padding, the room for the last block is
  // checked when it is written.
  size_t needed = cipher_->OutputBytes(text_.size);
  if (tag_bytes > 0 && info.tag != TagPlace::kInsteadOfText) {
    needed = std::max(needed, text_.size + (decrypt_ ? 0 : tag_bytes));
  }
  if (out_.size < needed) return kNoRoom;

  Result result = message.position > 0 ? cipher_->Seek(message.position) : kOk;
  if (result == kOk) result = cipher_->DeclareLength(text_.size);
  if (result == kOk && (message.has_aad || info.always_has_aad))
    result = cipher_->AddAad(message.aad);
  return result;
}

Result MessageRun::WriteRest() {
  Bytes rest = text();
  if (in_place_ && rest.data != target()) {
    std::memmove(target(), rest.data, rest.size);
    rest.data = target();
  }
  const Result updated = cipher_->LastUpdate(rest, target());
  if (updated < 0) return updated;
  Block last = Block::Zero();
  const Result last_bytes = cipher_->Final(last);
  if (last_bytes < 0) return last_bytes;

  const size_t text_end = text_offset_ + done_ + static_cast<size_t>(updated + last_bytes);
  const size_t tag_bytes = decrypt_ ? 0 : cipher_->options().tag_bytes;
  const size_t total = text_end + tag_bytes - text_offset_;
  if (total > out_.size) return kNoRoom;
  if (last_bytes > 0) last.StorePartial(target() + updated, static_cast<size_t>(last_bytes));
  if (tag_bytes > 0)
    cipher_->tag().StorePartial(out_.data + (text_offset_ > 0 ? 0 : text_end), tag_bytes);
  return static_cast<Result>(total);
}

Result MessageRun::Finish(Runner* runner) {
  cipher_->set_runner(runner);
  const Result result = WriteRest();
  if (result < 0) EraseOutput(*message_);
  return result;
}

// Not inlined, so that GCM does not pay for its frame.
__attribute__((noinline)) static Result ProcessThroughCipher(const Message& message,
                                                             Runner* runner) {
  MessageRun message_run;
  const Result result = message_run.Begin(message);
  return result == kOk ? message_run.Finish(runner) : result;
}

Result Process(const Message& message, Runner* runner) {
  if (message.sector_bytes > 0) return ProcessSectors(message, runner);
  if (message.key->mode == Mode::kGcm) return ProcessGcm(message, runner);
  return ProcessThroughCipher(message, runner);
}

}  // namespace aesni
