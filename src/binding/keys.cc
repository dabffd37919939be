#include "binding/keys.h"

#include "binding/ciphers.h"
#include "parallel/splitter.h"
#include "system/memory.h"

namespace aesni {
namespace {

constexpr size_t kMaxHeaderBytes = 32;

Result ReadAllButIv(Call& call, Slot& slot, Message& message) {
  const Mailbox& mailbox = call.mailbox();
  message.key = &slot.key;
  message.options = slot.options;
  message.options.decrypt = Has(mailbox, kDecrypt);
  message.has_aad = Has(mailbox, kHasAad);
  message.aad = message.has_aad ? call.Aad() : Bytes{};
  message.data = call.Input();
  message.out = call.Output();
  if (!call.sound()) return kBadArgument;
  if (OverlapsBadly(message.data, message.out)) return kOverlap;
  if (Has(mailbox, kFreshOutput)) ExpectFullWrite(message.out.data, message.out.size);
  call.WillRun(slot.key, message.data.size);
  if (Has(mailbox, kUncounted)) return kOk;
  call.mailbox().messages++;
  call.CountInput(message.data);
  return kOk;
}

Result CryptWith(Call& call, Slot& slot) {
  Message message;
  if (const Result result = ReadMessage(call, slot, message); result != kOk) return result;
  Splitter splitter(call.mailbox().threads);
  return Process(message, &splitter);
}

}  // namespace

Slot* FindKey(Addon& addon, uint32_t handle) {
  Slot* slot = addon.slots.Find(handle);
  return slot != nullptr && slot->cipher == nullptr ? slot : nullptr;
}

Result ReadMessage(Call& call, Slot& slot, Message& message) {
  const Mailbox& mailbox = call.mailbox();
  message.position = mailbox.position;
  message.sector_bytes = mailbox.sector_bytes;
  if (message.sector_bytes > 0) call.WillUseStack(kLongStackBytes);
  message.iv = call.Iv();
  const Result result = ReadAllButIv(call, slot, message);
  const Bytes tag = TagIn(mailbox);
  message.options.padding = Has(mailbox, kPadding);
  message.options.tag_bytes = static_cast<uint8_t>(tag.size);
  message.detached_tag = Has(mailbox, kDetachedTag) ? tag.data : nullptr;
  return result;
}

Result OpenKey(Call& call) {
  Slot* slot = nullptr;
  if (const Result result = OpenSlot(call, Use::kBoth, slot); result != kOk) return result;
  if (call.addon().slots.Watch(*slot, call.argument(0))) return slot->handle;
  call.addon().slots.Release(*slot);
  return kBadArgument;
}

// Flattened: the calls between its steps would cost a short message a tenth of its time.
__attribute__((flatten)) Result Crypt(Call& call) {
  Slot* slot = FindKey(call.addon(), call.mailbox().handle);
  return slot != nullptr ? CryptWith(call, *slot) : kBadArgument;
}

Result CryptBox(Call& call) {
  Slot* slot = FindKey(call.addon(), call.mailbox().handle);
  if (slot == nullptr) return kBadArgument;
  Message message = {};
  if (const Result result = ReadAllButIv(call, *slot, message); result != kOk) return result;
  const bool opens = message.options.decrypt;
  const size_t header_bytes = call.mailbox().header_bytes;
  const size_t nonce_bytes = call.mailbox().nonce_bytes;
  const Bytes source = opens ? message.data : call.Iv();
  if (header_bytes > std::min(kMaxHeaderBytes, source.size) || nonce_bytes > header_bytes)
    return kBadArgument;
  uint8_t header[kMaxHeaderBytes];
  std::memcpy(header, source.data, header_bytes);
  message.iv = {header + header_bytes - nonce_bytes, nonce_bytes};

  const WritableBytes whole = message.out;
  const bool in_place = message.data.data == whole.data;
  if (opens) {
    message.data = message.data.After(header_bytes);
  } else {
    if (whole.size < header_bytes + message.data.size) return kNoRoom;
    message.out = {whole.data + header_bytes, whole.size - header_bytes};
  }
  if (in_place) {
    std::memmove(message.out.data, message.data.data, message.data.size);
    message.data.data = message.out.data;
  }
  if (!opens) std::memcpy(whole.data, header, header_bytes);
  Splitter splitter(call.mailbox().threads);
  const Result result = Process(message, &splitter);
  return result < 0 || opens ? result : result + static_cast<Result>(header_bytes);
}

Result CryptOnce(Call& call) {
  Slot* slot = nullptr;
  Result result =
      OpenSlot(call, Has(call.mailbox(), kDecrypt) ? Use::kDecrypt : Use::kEncrypt, slot);
  if (result != kOk) return result;
  result = CryptWith(call, *slot);
  call.addon().slots.Release(*slot);
  return result;
}

}  // namespace aesni
