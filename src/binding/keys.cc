#include "binding/keys.h"

#include "binding/ciphers.h"
#include "parallel/splitter.h"
#include "system/memory.h"

namespace aesni {
namespace {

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
  message.key = &slot.key;
  message.options = slot.options;
  message.options.decrypt = Has(mailbox, kDecrypt);
  message.has_aad = Has(mailbox, kHasAad);
  message.position = mailbox.position;
  message.iv = call.Iv();
  message.aad = message.has_aad ? call.Aad() : Bytes{};
  message.data = call.Input();
  message.out = call.Output();
  if (!call.sound()) return kBadArgument;
  if (OverlapsBadly(message.data, message.out)) return kOverlap;
  if (Has(mailbox, kFreshOutput)) ExpectFullWrite(message.out.data, message.out.size);
  call.WillRun(slot.key, message.data.size);
  return kOk;
}

Result OpenKey(Call& call) {
  Slot* slot = nullptr;
  if (const Result result = OpenSlot(call, Use::kBoth, slot); result != kOk) return result;
  if (call.addon().slots.Watch(*slot, call.argument(0))) return slot->handle;
  call.addon().slots.Release(*slot);
  return kBadArgument;
}

Result Crypt(Call& call) {
  Slot* slot = FindKey(call.addon(), call.mailbox().handle);
  return slot != nullptr ? CryptWith(call, *slot) : kBadArgument;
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
