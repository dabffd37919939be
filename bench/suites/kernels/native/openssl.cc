// OpenSSL's EVP interface as a peer.
#include <openssl/err.h>
#include <openssl/evp.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "peer.h"

struct Job : Message {
  EVP_CIPHER_CTX* context;
  bool has_iv, has_tag;
};

static void Check(int status) {
  if (status == 1) return;
  ERR_print_errors_fp(stderr);
  std::exit(EXIT_FAILURE);
}

void* Prepare(const Message* message) {
  const std::string mode = message->mode;
  const size_t bits = message->key_length * (mode == "xts" ? 4 : 8);
  const std::string name = "aes-" + std::to_string(bits) + "-" + mode;
  const EVP_CIPHER* cipher = EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr);
  EVP_CIPHER_CTX* context = EVP_CIPHER_CTX_new();
  Check(EVP_CipherInit_ex2(context, cipher, message->key, nullptr, message->encrypt, nullptr));
  // Only where there is padding, since OpenSSL applies this setting again with every IV.
  if (mode == "cbc" || mode == "ecb") Check(EVP_CIPHER_CTX_set_padding(context, 0));
  const bool has_tag = (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
  return new Job{*message, context, mode != "ecb", has_tag};
}

static void CallForEachSector(const Job& job) {
  uint8_t tweak[16];
  std::memcpy(tweak, job.iv, sizeof tweak);
  int written = 0;
  for (size_t at = 0; at < job.length; at += job.sector_size) {
    Check(EVP_CipherInit_ex2(job.context, nullptr, nullptr, tweak, job.encrypt, nullptr));
    Check(
        EVP_CipherUpdate(job.context, job.output + at, &written, job.input + at, job.sector_size));
    for (uint8_t& byte : tweak)
      if (++byte != 0) break;
  }
}

void Call(void* pointer) {
  const Job& job = *static_cast<Job*>(pointer);
  if (job.sector_size > 0) return CallForEachSector(job);
  const auto move_tag = [&job](int control, uint8_t* sealed) {
    Check(EVP_CIPHER_CTX_ctrl(job.context, control, kTagBytes, sealed + job.length));
  };
  if (job.has_iv)
    Check(EVP_CipherInit_ex2(job.context, nullptr, nullptr, job.iv, job.encrypt, nullptr));
  int written = 0;
  Check(EVP_CipherUpdate(job.context, job.output, &written, job.input, job.length));
  if (!job.has_tag) return;
  if (!job.encrypt) move_tag(EVP_CTRL_AEAD_SET_TAG, job.input);
  Check(EVP_CipherFinal_ex(job.context, job.output + written, &written));
  if (job.encrypt) move_tag(EVP_CTRL_AEAD_GET_TAG, job.output);
}
