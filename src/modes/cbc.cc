#include "modes/cbc.h"

#include "modes/block_cipher.h"
#include "modes/modes.h"

namespace aesni {
namespace {

class Cbc final : public CbcBlocks<Cbc, BlockCipher> {
 public:
  using CbcBlocks::CbcBlocks;

  StreamKernels Lend(KernelState& state) const override {
    if (decrypting()) return {};
    return LendChain(state, kernels().cbc_encrypt_few, kernels().cbc_encrypt_many);
  }
};

}  // namespace

const ModeInfo kCbcInfo = {1, 16, 16, PrepareInverse, MakeCipher<Cbc>};

}  // namespace aesni
