#include "modes/xts.h"

#include "modes/modes.h"

namespace aesni {
namespace {

constexpr size_t kMaxUnitBytes = size_t{1} << 24;
constexpr size_t kOverhangBlocks = 8;

Result PrepareXts(Key& key, Bytes secret, Use use) {
  const Bytes second = secret.After(key.key_bytes);
  uint64_t differences = 0;
  for (size_t i = 0; i < second.size; i++)
    differences |= static_cast<uint8_t>(secret.data[i] ^ second.data[i]);
  // Old data under such a key can still be read, as in OpenSSL.
  if (use != Use::kDecrypt && RevealIsZero(differences)) return kEqualKeyHalves;
  key.AddSecondKey(second);
  return PrepareInverse(key, secret, use);
}

// Branches only on `known`, which is public.
Block Multiply(Block value, Block known) {
  Block product = Block::Zero();
  for (const uint64_t half : {known.low(), known.high()}) {
    for (int bit = 0; bit < 64; bit++, value = value.Double()) {
      if ((half >> bit & 1) != 0) product ^= value;
    }
  }
  return product;
}

Block PowerOfX(size_t exponent) {
  if (exponent < 64) return {uint64_t{1} << exponent, 0};
  const Block root = PowerOfX(exponent / 2);
  const Block square = Multiply(root, root);
  return exponent % 2 == 1 ? square.Double() : square;
}

// An Update is a whole data unit.
class Xts final : public Cipher {
 public:
  using Cipher::Cipher;

  void Start(Bytes iv) override {
    first_tweak_ = key_.Encrypt(Block::Load(iv.data), key_.extras.second);
  }

  Result Update(Bytes in, uint8_t* out) override {
    if (in.size < kBlockBytes || in.size > kMaxUnitBytes) return kBadLength;
    CryptUnit(first_tweak_, in, out);
    return static_cast<Result>(in.size);
  }

  void CryptUnit(Block first_tweak, Bytes in, uint8_t* out) {
    tweak_ = first_tweak;
    const size_t stolen = in.size % kBlockBytes;
    const size_t blocks = in.size / kBlockBytes - (stolen > 0 ? 1 : 0);
    CryptRun(in.data, out, blocks);
    if (stolen > 0) Steal(in.data + blocks * kBlockBytes, out + blocks * kBlockBytes, stolen);
  }

  void Crypt(const uint8_t* in, uint8_t* out, size_t blocks) override {
    // Filling the ring buffer of tweaks pays off from about the same length as the counter cache.
    // It must not be used for less: it lies on the stack, and shorter texts get only the shallow
    // scrub (see StackUse).
    if (blocks >= MinCachedBlocks(key_)) return CryptWithRing(in, out, blocks);
    KernelState state;
    state.chain = tweak_;
    const Kernel& kernel = decrypting() ? kernels().xts_decrypt : kernels().xts_encrypt;
    kernel(round_keys(), &state, in, out, blocks);
    tweak_ = state.chain;
  }

  bool Splits() const override { return true; }

  Cipher* Fork(CipherStorage& storage, size_t skipped, Block /*previous*/) const override {
    Xts* piece = storage.Make<Xts>(*this);
    piece->tweak_ = Multiply(tweak_, PowerOfX(skipped));
    return piece;
  }

  void Join(const Cipher& piece, size_t /*blocks*/) override {
    tweak_ = static_cast<const Xts&>(piece).tweak_;
  }

 private:
  const RoundKeys* round_keys() const {
    return decrypting() ? &key_.extras.decrypt : &key_.encrypt;
  }

  // Not inlined, so that a short data unit does not get this large frame, which the shallow scrub
  // of the stack would not cover.
  __attribute__((noinline)) void CryptWithRing(const uint8_t* in, uint8_t* out, size_t blocks) {
    alignas(64) Block ring[kLongTweakBlocks + kOverhangBlocks];
    KernelState state;
    state.chain = tweak_;
    kernels().xts_tweaks(nullptr, &state, ring->bytes(), ring->bytes(), kLongTweakBlocks);
    const Kernel& kernel = decrypting() ? kernels().xts_long_decrypt : kernels().xts_long_encrypt;
    kernel(round_keys(), nullptr, in, out, blocks, ring);
    tweak_ = ring[blocks % kLongTweakBlocks];
    WipeBlocks(ring, kLongTweakBlocks + kOverhangBlocks);
  }

  Block CryptBlock(Block block, Block tweak) const {
    return (decrypting() ? key_.Decrypt(block ^ tweak) : key_.Encrypt(block ^ tweak)) ^ tweak;
  }

  // The last whole block and the `stolen` bytes after it. Decryption takes the two tweaks in
  // reverse.
  void Steal(const uint8_t* in, uint8_t* out, size_t stolen) const {
    const Block next_tweak = tweak_.Double();
    const Block partial = Block::LoadPartial({in + kBlockBytes, stolen});
    const Block first = CryptBlock(Block::Load(in), decrypting() ? next_tweak : tweak_);
    CryptBlock(partial ^ first ^ first.Truncate(stolen), decrypting() ? tweak_ : next_tweak)
        .Store(out);
    first.StorePartial(out + kBlockBytes, stolen);
  }

  Block first_tweak_ = Block::Zero();
  Block tweak_ = Block::Zero();
};

// Many data units with consecutive numbers.
class Sectors final : public Cipher {
 public:
  Sectors(Key& key, Options options, size_t sector_bytes)
      : Cipher(key, options), sector_bytes_(sector_bytes) {}

  void Start(Bytes iv) override { number_ = Block::Load(iv.data); }

  Result Update(Bytes in, uint8_t* out) override {
    const size_t sectors = in.size / sector_bytes_;
    if (sectors * sector_bytes_ != in.size) return kBadLength;
    if (runner_ != nullptr) {
      runner_->Run(*this, in.data, out, sectors);
    } else {
      Crypt(in.data, out, sectors);
    }
    return static_cast<Result>(in.size);
  }

  size_t UnitBytes() const override { return sector_bytes_; }

  void Crypt(const uint8_t* in, uint8_t* out, size_t sectors) override {
    Xts unit(key_, options_);
    // Encrypted together, they keep no sector waiting.
    Block tweaks[kTweaksAtOnce];
    for (size_t count = 0; sectors > 0; sectors -= count) {
      count = std::min(sectors, kTweaksAtOnce);
      for (size_t i = 0; i < count; i++) tweaks[i] = number_.Add128(i);
      number_ = number_.Add128(count);
      kernels().ecb_encrypt(&key_.extras.second, nullptr, tweaks->bytes(), tweaks->bytes(), count);
      for (size_t i = 0; i < count; i++, in += sector_bytes_, out += sector_bytes_)
        unit.CryptUnit(tweaks[i], {in, sector_bytes_}, out);
    }
  }

  bool Splits() const override { return true; }

  Cipher* Fork(CipherStorage& storage, size_t skipped, Block /*previous*/) const override {
    Sectors* piece = storage.Make<Sectors>(*this);
    piece->number_ = number_.Add128(skipped);
    return piece;
  }

  void Join(const Cipher& /*piece*/, size_t sectors) override { number_ = number_.Add128(sectors); }

 private:
  static constexpr size_t kTweaksAtOnce = 32;

  size_t sector_bytes_;
  Block number_ = Block::Zero();
};

}  // namespace

// Not inlined, so that its locals lie below the caller's frame, in the part of the stack that is
// scrubbed afterwards.
__attribute__((noinline)) Result ProcessSectors(const Message& message, Runner* runner) {
  const size_t sector_bytes = message.sector_bytes;
  if (message.key->mode != Mode::kXts || !TakesIv(Mode::kXts, message.iv) || message.has_aad ||
      message.position > 0 || sector_bytes < kBlockBytes || sector_bytes > kMaxUnitBytes) {
    return kBadArgument;
  }
  if (message.out.size < message.data.size) return kNoRoom;
  Sectors cipher(*message.key, message.options, sector_bytes);
  cipher.Start(message.iv);
  cipher.set_runner(runner);
  return cipher.Update(message.data, message.out.data);
}

const ModeInfo kXtsInfo = {
    .stack = StackUse::kShallow,
    .tag = TagPlace::kNone,
    .lanes = LaneUse::kNever,
    .always_has_aad = false,
    .prepare = PrepareXts,
    .make = MakeCipher<Xts>,
};

}  // namespace aesni
