#include "modes/gcm.h"

#include "modes/gcm_steps.h"
#include "modes/modes.h"
#include "modes/stream_cipher.h"

namespace aesni {
namespace {

Result PrepareGcm(Key& key, Bytes /*secret*/, Use use) {
  const Block polynomial(1, 0xc200000000000000);
  SetHashKey(key, key.Encrypt(Block::Zero()).ByteSwap().Double(polynomial));
  if (use == Use::kBoth) ComputePowers(key, kMaxPowers);
  return kOk;
}

class Gcm final : public StreamCipher {
 public:
  using StreamCipher::StreamCipher;

  void Start(Bytes iv) override {
    state_.Start(key_, iv, decrypting());
    tag_mask_ = state_.TakeCounterBlock();
  }

  Result AddAad(Bytes aad) override {
    if (text_bytes_ > 0) return aad.size == 0 ? kOk : kBadArgument;
    const size_t used = aad_bytes_ % kBlockBytes;
    state_.hash = HashPiece(key_, kernels().ghash, state_.hash, aad, partial_, used);
    aad_bytes_ += aad.size;
    return kOk;
  }

  Result Update(Bytes in, uint8_t* out) override {
    if (in.size > kMaxGcmBytes - text_bytes_) return kBadLength;
    if (in.size == 0) return 0;
    if (text_bytes_ == 0 && aad_bytes_ % kBlockBytes > 0) EndPartialBlock();
    text_bytes_ += in.size;
    if (in.size >= Runner::kMinBlocks * kBlockBytes) PrepareForThreads(key_);
    MakeTagMask();
    return StreamCipher::Update(in, out);
  }

  Result Final(Block& /*last*/) override {
    MakeTagMask();
    const size_t used = text_bytes_ > 0 ? used_ : aad_bytes_ % kBlockBytes;
    state_.hash =
        HashEnding(key_, state_.hash, partial_.Truncate(used), used, aad_bytes_, text_bytes_);
    return SettleTag(state_.Tag(tag_mask_));
  }

  void Crypt(const uint8_t* in, uint8_t* out, size_t blocks) override {
    state_.Crypt(key_, in, out, blocks);
  }

  bool Splits() const override { return true; }

  Cipher* Fork(CipherStorage& storage, size_t skipped, Block /*previous*/) const override {
    Gcm* piece = storage.Make<Gcm>(*this);
    piece->state_.counter = state_.counter.Add32(skipped);
    piece->state_.hash = Block::Zero();
    return piece;
  }

  void Join(const Cipher& piece, size_t blocks) override {
    state_.hash =
        SkipBlocks(key_, state_.hash, blocks) ^ static_cast<const Gcm&>(piece).state_.hash;
    state_.counter = state_.counter.Add32(blocks);
  }

  // Lends a whole message's state to a runner, which forks and joins ciphers.
  __attribute__((noinline)) static GcmState RunLong(Runner& runner, Key& key, const GcmState& state,
                                                    const uint8_t* in, uint8_t* out,
                                                    size_t blocks) {
    PrepareForThreads(key);
    Gcm cipher(key, {});
    cipher.state_ = state;
    runner.Run(cipher, in, out, blocks);
    return cipher.state_;
  }

 private:
  // Threads must only read the key.
  static void PrepareForThreads(Key& key) { ComputePowers(key, kMaxPowers); }

  Block BeginPartialBlock() override { return key_.Encrypt(state_.TakeCounterBlock()); }
  void EndPartialBlock() override { state_.HashBlock(key_, partial_); }

  // Called just before another kernel, so that the processor overlaps the two.
  void MakeTagMask() {
    if (has_tag_mask_) return;
    has_tag_mask_ = true;
    kernels().block_encrypt(&key_.encrypt, nullptr, tag_mask_.bytes(), tag_mask_.bytes(), 1);
  }

  bool has_tag_mask_ = false;
  GcmState state_ = {};
  Block tag_mask_ = Block::Zero();  // Until it is made, the first counter block.
  uint64_t aad_bytes_ = 0;
  uint64_t text_bytes_ = 0;
};

// Gives the tag. The partial block, the lengths and the tag's mask depend on nothing that the main
// kernels make. So they go first, and the processor finishes them beside the main loop.
__attribute__((always_inline)) inline Block CryptWhole(const Message& message, Bytes text,
                                                       Runner* runner) {
  Key& key = *message.key;
  uint8_t* out = message.out.data;
  const Bytes aad = message.has_aad ? message.aad : Bytes{};
  const size_t blocks = text.size / kBlockBytes;
  const Bytes rest = text.After(blocks * kBlockBytes);

  GcmState state;
  state.Start(key, message.iv, message.options.decrypt);
  const Block mask_counter = state.TakeCounterBlock();
  Block masks[] = {mask_counter, state.CounterBlock(blocks)};
  key.kernels->block_encrypt(&key.encrypt, nullptr, masks->bytes(), masks->bytes(),
                             rest.size > 0 ? 2 : 1);

  if (const size_t aad_blocks = aad.size / kBlockBytes; aad_blocks > 0) {
    const Kernel& kernel = aad_blocks > 2 ? key.kernels->ghash : key.kernels->ghash_pair;
    state.hash = HashBlocks(key, kernel, state.hash, aad.data, aad_blocks);
  }
  if (const size_t used = aad.size % kBlockBytes; used > 0)
    state.HashBlock(key, Block::LoadPartial(aad.After(aad.size - used)));

  Block partial = Block::Zero();
  if (rest.size > 0) {
    const Block before = Block::LoadPartial(rest);
    const Block after = before ^ masks[1].Truncate(rest.size);
    after.StorePartial(out + blocks * kBlockBytes, rest.size);
    partial = state.decrypt ? before : after;
  }

  // Only the gcm_end kernel can add the ending's hash to its own.
  if (blocks < MinCachedBlocks(key) && state.LeftOver(key, blocks) > 0) {
    const Block ending = HashEnding(key, Block::Zero(), partial, rest.size, aad.size, text.size);
    state.CryptUncached(key, text.data, out, blocks, ending, rest.size > 0 ? 2 : 1);
    return state.Tag(masks[0]);
  }
  if (blocks >= Runner::kMinBlocks && runner != nullptr) {
    state = Gcm::RunLong(*runner, key, state, text.data, out, blocks);
  } else {
    state.Crypt(key, text.data, out, blocks);
  }
  state.hash = HashEnding(key, state.hash, partial, rest.size, aad.size, text.size);
  return state.Tag(masks[0]);
}

}  // namespace

// Not inlined, so that its locals lie below the caller's frame, in the part of the stack that is
// scrubbed afterwards.
__attribute__((noinline)) Result ProcessGcm(const Message& message, Runner* runner) {
  const size_t tag_bytes = message.options.tag_bytes;
  if (!TakesIv(Mode::kGcm, message.iv) || tag_bytes == 0 || tag_bytes > kBlockBytes ||
      message.position > 0) {
    return kBadArgument;
  }
  const bool decrypt = message.options.decrypt;
  Bytes text = message.data;
  const uint8_t* expected = message.detached_tag;
  if (decrypt && expected == nullptr) {
    if (text.size < tag_bytes) return kAuthFailed;
    text.size -= tag_bytes;
    expected = text.data + text.size;
  }
  const size_t total = text.size + (decrypt ? 0 : tag_bytes);
  if (message.out.size < total) return kNoRoom;
  if (text.size > kMaxGcmBytes) return kBadLength;

  const Block tag = CryptWhole(message, text, runner);
  if (!decrypt) {
    tag.StorePartial(message.out.data + text.size, tag_bytes);
  } else if (!TagsMatch(tag, Block::LoadPartial({expected, tag_bytes}), tag_bytes)) {
    EraseOutput(message);
    return kAuthFailed;
  }
  return static_cast<Result>(total);
}

const ModeInfo kGcmInfo = {
    .stack = StackUse::kShallow,
    .tag = TagPlace::kAfterText,
    .lanes = LaneUse::kNever,
    .always_has_aad = false,
    .prepare = PrepareGcm,
    .make = MakeCipher<Gcm>,
};

}  // namespace aesni
