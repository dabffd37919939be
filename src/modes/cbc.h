// The whole blocks of CBC, NIST SP 800-38A, for padding and for ciphertext stealing to build on.
#pragma once

#include "modes/chained.h"

namespace aesni {

template <typename Derived, typename Base>
class CbcBlocks : public Chained<Derived, Base> {
 public:
  using Chained<Derived, Base>::Chained;

  void Crypt(const uint8_t* in, uint8_t* out, size_t blocks) final {
    if (this->decrypting()) {
      this->RunLookingBack(this->kernels().cbc_decrypt, this->key_.extras.decrypt, in, out, blocks);
    } else {
      this->RunChain(this->kernels().cbc_encrypt, this->key_.encrypt, in, out, blocks);
    }
  }

  bool Splits() const final { return this->decrypting(); }
};

}  // namespace aesni
