// An expanded key: everything that a mode derives from the secret alone.
#pragma once

#include "kernels/kernels.h"
#include "kernels/secrets.h"

namespace aesni {

// The directions in which a key will be used.
enum class Use : uint8_t { kEncrypt, kDecrypt, kBoth };

struct alignas(64) Key {
  struct HashPowers {
    Block powers[kMaxPowers];  // Descending to H.
    Block halves[kMaxPowers];  // The XOR of each power's halves, for Karatsuba.
  };
  struct Extras {
    RoundKeys decrypt;
    RoundKeys second;  // The tweak key of XTS, or the MAC key of SIV.
    Block
        doubled[11];  // E(0), doubled 0, 1, 2 ... times: the subkeys of CMAC, the L values of OCB.
  };

  RoundKeys encrypt;
  const Kernels* kernels;
  Mode mode;
  uint8_t key_bytes;
  uint8_t known_powers;
  bool has_extras;
  union {
    HashPowers hash;
    Extras extras;
  };

  void Expand(const Kernels& for_size, Mode for_mode, Bytes secret) {
    kernels = &for_size;
    mode = for_mode;
    key_bytes = static_cast<uint8_t>(secret.size);
    known_powers = 0;
    has_extras = false;
    ExpandKey(secret, encrypt);
  }
  void AddDecryptionKeys() { InvertKey(encrypt, RoundsFor(key_bytes), WritableExtras().decrypt); }
  void AddSecondKey(Bytes secret) { ExpandKey(secret, WritableExtras().second); }
  void AddDoubles(const RoundKeys& keys, size_t count);

  Block Encrypt(Block block) const { return Encrypt(block, encrypt); }
  Block Encrypt(Block block, const RoundKeys& keys) const {
    kernels->block_encrypt(&keys, nullptr, block.bytes(), block.bytes(), 1);
    return block;
  }
  Block Decrypt(Block block) const {
    kernels->block_decrypt(&extras.decrypt, nullptr, block.bytes(), block.bytes(), 1);
    return block;
  }

  void Wipe();

 private:
  Extras& WritableExtras() {
    has_extras = true;
    return extras;
  }
};

}  // namespace aesni
