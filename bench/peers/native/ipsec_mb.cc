// Intel's libipsec-mb as a peer. `add MODE DIRECTION KEY IV INPUT` replies with the output; bytes
// are in hexadecimal, and a tag follows its ciphertext.
#include <intel-ipsec-mb.h>

#include <cstdint>
#include <memory>

#include "serve.h"

namespace {

constexpr size_t kTagBytes = 16;

struct Message {
  alignas(64) gcm_key_data gcm_key;
  alignas(16) uint8_t encryption_keys[15 * 16];
  alignas(16) uint8_t decryption_keys[15 * 16];
  bool encrypt;
  Bytes key, iv, input, output;
  Bytes tag = Bytes(kTagBytes);
};

template <typename T>
T ForKey(const Bytes& key, T aes128, T aes192, T aes256) {
  return key.size() == 16 ? aes128 : key.size() == 24 ? aes192 : aes256;
}

Job CreateGcmJob(IMB_MGR* manager, const std::shared_ptr<Message>& message) {
  const Bytes& key = message->key;
  ForKey(key, manager->gcm128_pre, manager->gcm192_pre, manager->gcm256_pre)(key.data(),
                                                                             &message->gcm_key);
  const auto crypt =
      message->encrypt ? ForKey(key, manager->gcm128_enc, manager->gcm192_enc, manager->gcm256_enc)
                       : ForKey(key, manager->gcm128_dec, manager->gcm192_dec, manager->gcm256_dec);
  message->output.resize(message->input.size() - (message->encrypt ? 0 : kTagBytes));
  const auto call = [crypt, message] {
    gcm_context_data context;
    crypt(&message->gcm_key, &context, message->output.data(), message->input.data(),
          message->output.size(), message->iv.data(), nullptr, 0, message->tag.data(), kTagBytes);
  };
  call();
  if (message->encrypt) return {call, ToHex(message->output) + ToHex(message->tag)};
  // The library leaves comparing the tags to its caller.
  const bool authentic =
      message->tag == Bytes(message->input.end() - kTagBytes, message->input.end());
  return {call, authentic ? ToHex(message->output) : ""};
}

Job CreateCipherJob(IMB_MGR* manager, IMB_CIPHER_MODE mode,
                    const std::shared_ptr<Message>& message) {
  ForKey(message->key, manager->keyexp_128, manager->keyexp_192, manager->keyexp_256)(
      message->key.data(), message->encryption_keys, message->decryption_keys);
  message->output.resize(message->input.size());
  const auto call = [manager, mode, message] {
    IMB_JOB* job = IMB_GET_NEXT_JOB(manager);
    job->cipher_mode = mode;
    job->cipher_direction = message->encrypt ? IMB_DIR_ENCRYPT : IMB_DIR_DECRYPT;
    job->chain_order = message->encrypt ? IMB_ORDER_CIPHER_HASH : IMB_ORDER_HASH_CIPHER;
    job->hash_alg = IMB_AUTH_NULL;
    job->enc_keys = message->encryption_keys;
    job->dec_keys = message->decryption_keys;
    job->key_len_in_bytes = message->key.size();
    job->iv = message->iv.data();
    job->iv_len_in_bytes = message->iv.size();
    job->src = message->input.data();
    job->dst = message->output.data();
    job->cipher_start_src_offset_in_bytes = 0;
    job->msg_len_to_cipher_in_bytes = message->input.size();
    if (IMB_SUBMIT_JOB(manager) == nullptr) IMB_FLUSH_JOB(manager);
  };
  call();
  return {call, ToHex(message->output)};
}

}  // namespace

int main() {
  IMB_MGR* manager = alloc_mb_mgr(0);
  init_mb_mgr_auto(manager, nullptr);
  return Serve([manager](std::istream& arguments) {
    std::string mode, direction;
    arguments >> mode >> direction;
    const auto message = std::make_shared<Message>();
    message->encrypt = direction == "encrypt";
    message->key = ReadHex(arguments);
    message->iv = ReadHex(arguments);
    message->input = ReadHex(arguments);
    if (mode == "gcm") return CreateGcmJob(manager, message);
    return CreateCipherJob(manager, mode == "ctr" ? IMB_CIPHER_CNTR : IMB_CIPHER_CBC, message);
  });
}
