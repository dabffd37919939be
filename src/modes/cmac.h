// CBC-MAC, and CMAC (NIST SP 800-38B) on top of it.
#pragma once

#include "modes/key.h"

namespace aesni {

// E(0) and its two subkeys, in Key::Extras::doubled.
constexpr size_t kCmacDoubles = 3;

inline Block CbcMac(const Key& key, const RoundKeys& keys, Block chain, const uint8_t* in,
                    size_t blocks) {
  if (blocks == 0) return chain;
  KernelState state;
  state.chain = chain;
  key.kernels->cbc_mac(&keys, &state, in, nullptr, blocks);
  return state.chain;
}

// The CMAC of whatever whole blocks gave `chain`, followed by `text`, which is empty only if they
// are too.
Block Cmac(const Key& key, const RoundKeys& keys, Block chain, Bytes text);

}  // namespace aesni
