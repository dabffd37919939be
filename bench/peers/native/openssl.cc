// OpenSSL's EVP interface as a peer. `add MODE DIRECTION KEY IV INPUT` replies with the output;
// bytes are in hexadecimal, and a tag follows its ciphertext. ECB's IV is `-`.
#include <openssl/err.h>
#include <openssl/evp.h>

#include <cstdlib>
#include <memory>

#include "serve.h"

namespace {

constexpr int kTagBytes = 16;

void Check(bool succeeded) {
  if (succeeded) return;
  ERR_print_errors_fp(stderr);
  std::exit(EXIT_FAILURE);
}

// The key is expanded once. Each call sets the IV, and makes or verifies the tag.
class Message {
 public:
  explicit Message(std::istream& arguments) {
    std::string mode, direction;
    arguments >> mode >> direction;
    encrypt_ = direction == "encrypt";
    const Bytes key = ReadHex(arguments);
    iv_ = ReadHex(arguments);
    input_ = ReadHex(arguments);

    const size_t bits = key.size() * (mode == "xts" ? 4 : 8);
    const std::string name = "aes-" + std::to_string(bits) + "-" + mode;
    EVP_CIPHER* cipher = EVP_CIPHER_fetch(nullptr, name.c_str(), nullptr);
    Check(cipher != nullptr);
    has_tag_ = (EVP_CIPHER_get_flags(cipher) & EVP_CIPH_FLAG_AEAD_CIPHER) != 0;
    Check(EVP_CipherInit_ex2(context_.get(), cipher, key.data(), nullptr, encrypt_, nullptr) == 1);
    EVP_CIPHER_free(cipher);
    // Only where there is padding, since OpenSSL applies this setting again with every IV.
    if (mode == "cbc" || mode == "ecb") Check(EVP_CIPHER_CTX_set_padding(context_.get(), 0) == 1);

    length_ = static_cast<int>(input_.size()) - (has_tag_ && !encrypt_ ? kTagBytes : 0);
    output_.resize(length_ + (has_tag_ && encrypt_ ? kTagBytes : 0));
  }

  void Call() {
    EVP_CIPHER_CTX* context = context_.get();
    if (!iv_.empty())
      Check(EVP_CipherInit_ex2(context, nullptr, nullptr, iv_.data(), encrypt_, nullptr) == 1);
    int written = 0;
    Check(EVP_CipherUpdate(context, output_.data(), &written, input_.data(), length_) == 1);
    if (!has_tag_) return;
    if (!encrypt_) MoveTag(EVP_CTRL_AEAD_SET_TAG, input_);
    Check(EVP_CipherFinal_ex(context, output_.data() + written, &written) == 1);
    if (encrypt_) MoveTag(EVP_CTRL_AEAD_GET_TAG, output_);
  }

  const Bytes& output() const { return output_; }

 private:
  void MoveTag(int control, Bytes& sealed) {
    Check(EVP_CIPHER_CTX_ctrl(context_.get(), control, kTagBytes, sealed.data() + length_) == 1);
  }

  std::shared_ptr<EVP_CIPHER_CTX> context_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  bool encrypt_, has_tag_;
  int length_;
  Bytes iv_, input_, output_;
};

}  // namespace

int main() {
  return Serve([](std::istream& arguments) {
    const auto message = std::make_shared<Message>(arguments);
    // The second call is the one checked: like the timed ones, it finds a used context.
    message->Call();
    message->Call();
    return Job{[message] { message->Call(); }, ToHex(message->output())};
  });
}
