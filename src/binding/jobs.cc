#include "binding/jobs.h"

#include "binding/ciphers.h"
#include "binding/keys.h"

namespace aesni {
namespace {

Result ReadWork(Call& call, Slot*& slot, Message& message) {
  slot = FindKey(call.addon(), call.mailbox().handle);
  if (slot != nullptr) return ReadMessage(call, *slot, message);
  slot = FindIdleCipher(call);
  if (slot == nullptr) return kBadArgument;
  message.data = call.Input();
  message.out = call.Output();
  return CheckUpdate(call, *slot->cipher, message.data, message.out);
}

Bytes CopyInto(uint8_t* room, Bytes bytes) {
  if (bytes.size > 0) std::memcpy(room, bytes.data, bytes.size);
  return {room, bytes.size};
}

}  // namespace

Result Listen(Call& call) {
  return call.addon().jobs.Listen(call.argument(0)) ? kOk : kBadArgument;
}

Result StartJob(Call& call) {
  const Mailbox& mailbox = call.mailbox();
  if (mailbox.input_bytes != kAsArgument || mailbox.output_bytes != kAsArgument) {
    return kBadArgument;
  }
  Slot* slot = nullptr;
  Message message = {};
  if (const Result result = ReadWork(call, slot, message); result != kOk) return result;
  Job* job = JobQueue::NewJob();
  if (job == nullptr) return kNoMemory;

  static_assert(sizeof job->iv == sizeof mailbox.iv && sizeof job->aad == sizeof mailbox.aad);
  const bool aad_is_argument = message.has_aad && mailbox.aad_bytes == kAsArgument;
  message.iv = CopyInto(job->iv, message.iv);
  if (!aad_is_argument) message.aad = CopyInto(job->aad, message.aad);
  if (message.detached_tag != nullptr) {
    message.detached_tag = CopyInto(job->tag, TagIn(mailbox)).data;
  }
  job->slot = slot;
  job->message = message;
  job->threads = mailbox.threads;
  job->id = mailbox.job;
  return call.addon().jobs.Start(*job,
                                 {call.argument(Call::kInput), call.argument(Call::kOutput),
                                  aad_is_argument ? call.argument(Call::kAad) : nullptr},
                                 mailbox.holds_stores != 0);
}

Result CancelJob(Call& call) {
  call.addon().jobs.Cancel(call.mailbox().job);
  return kOk;
}

}  // namespace aesni
