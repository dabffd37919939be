// One message in progress. A mode implements this interface and describes itself in a ModeInfo.
#pragma once

#include <algorithm>
#include <new>

#include "modes/key.h"

namespace aesni {

struct Options {
  bool decrypt = false;
  bool padding = true;
  Stealing stealing = Stealing::kCs1;
  uint8_t tag_bytes = 0;
};

class Cipher;

// In constant time.
inline bool TagsMatch(Block computed, Block expected, size_t bytes) {
  return RevealIsZero(AnyBits((computed ^ expected).Truncate(bytes)));
}

// WritableBytes for any mode's cipher.
struct alignas(16) CipherStorage {
  uint8_t bytes[192];

  template <typename Derived, typename... Arguments>
  Derived* Make(Arguments&&... arguments) {
    static_assert(sizeof(Derived) <= sizeof bytes);
    return new (bytes) Derived(arguments...);
  }
  void Wipe() { WipeBlocks(bytes, sizeof bytes / kBlockBytes); }
};

// Decides how a long run of blocks is done: in slices that can be cancelled, or on several threads.
class Runner {
 public:
  // Shorter runs go straight to Cipher::Crypt.
  static constexpr size_t kMinBlocks = 8192;
  virtual void Run(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) = 0;

 protected:
  ~Runner() = default;
};

// The kernels that run several messages of one mode side by side.
struct MultiBufferKernels {
  const Kernel* few = nullptr;
  const Kernel* many = nullptr;
  bool takes_decryption_keys = false;
};

class Cipher {
 public:
  Cipher(Key& key, Options options) : key_(key), options_(options) {}

  // The IV's length is within the mode's ModeLimits.
  virtual void Start(Bytes iv) = 0;
  // CTR only: moves a new cipher to this byte of the key stream.
  virtual Result Seek(uint64_t /*position*/) { return kBadArgument; }
  // Refuses a message that is too long. Only CCM has to be told, and before the AAD.
  virtual Result DeclareLength(size_t /*bytes*/) { return kOk; }
  virtual Result AddAad(Bytes /*aad*/) { return kBadArgument; }
  // The room that Update needs for so much input.
  virtual size_t OutputBytes(size_t input_bytes) const { return input_bytes; }
  // `out` starts where `in` does, or is disjoint from it. After a failure it holds no plaintext.
  virtual Result Update(Bytes in, uint8_t* out) = 0;
  // As Update, when only Final will follow.
  virtual Result LastUpdate(Bytes in, uint8_t* out) { return Update(in, out); }
  // Gives the last bytes, 16 at most. Makes or checks the tag.
  virtual Result Final(Block& /*last*/) { return kOk; }

  Result UpdateWith(Runner& runner, Bytes in, uint8_t* out) {
    runner_ = &runner;
    const Result result = Update(in, out);
    runner_ = nullptr;
    return result;
  }

  // What Crypt, Fork, Join and a Runner count as one block. Only XTS's sectors are longer.
  virtual size_t UnitBytes() const { return kBlockBytes; }
  // Does whole blocks on this thread.
  virtual void Crypt(const uint8_t* /*in*/, uint8_t* /*out*/, size_t /*blocks*/) {}

  // Whether a run can be cut into pieces, each of which is forked, crypted, and joined in order.
  virtual bool Splits() const { return false; }
  // Makes the cipher for the piece that starts `skipped` blocks on, after the input block
  // `previous`.
  virtual Cipher* Fork(CipherStorage& /*storage*/, size_t /*skipped*/, Block /*previous*/) const {
    return nullptr;
  }
  virtual void Join(const Cipher& /*piece*/, size_t /*blocks*/) {}

  // A serial mode can hand its state to a lane of a multi-buffer kernel, and take it back after
  // some whole blocks.
  virtual MultiBufferKernels ExportToLane(KernelState& /*state*/) const { return {}; }
  virtual void ImportFromLane(const KernelState& /*state*/, size_t /*blocks*/) {}

  // The tag to expect, 16 bytes at most. Only GCM's may be shorter than the options said.
  void SetTag(Bytes tag) {
    tag_ = Block::LoadPartial(tag);
    options_.tag_bytes = static_cast<uint8_t>(tag.size);
    has_tag_ = true;
  }
  Block tag() const { return tag_.Truncate(options_.tag_bytes); }
  const Key& key() const { return key_; }
  const Options& options() const { return options_; }
  void set_padding(bool padding) { options_.padding = padding; }
  void set_runner(Runner* runner) { runner_ = runner; }

 protected:
  Cipher(const Cipher&) = default;
  ~Cipher() = default;

  const Kernels& kernels() const { return *key_.kernels; }
  bool decrypting() const { return options_.decrypt; }

  void CryptRun(const uint8_t* in, uint8_t* out, size_t blocks) {
    if (blocks >= Runner::kMinBlocks && runner_ != nullptr) {
      runner_->Run(*this, in, out, blocks);
    } else if (blocks > 0) {
      Crypt(in, out, blocks);
    }
  }

  // Keeps the tag when encrypting, and compares it in constant time when decrypting.
  Result SettleTag(Block computed) {
    if (!decrypting()) {
      tag_ = computed;
      return kOk;
    }
    if (!has_tag_ || options_.tag_bytes == 0) return kAuthFailed;
    return TagsMatch(computed, tag_, options_.tag_bytes) ? kOk : kAuthFailed;
  }

  // For modes that take the whole message at once.
  Result Release(Block computed_tag, uint8_t* out, size_t bytes) {
    if (SettleTag(computed_tag) == kOk) return static_cast<Result>(bytes);
    Wipe(out, bytes);
    return kAuthFailed;
  }

  Key& key_;
  Runner* runner_ = nullptr;
  Options options_;
  bool has_tag_ = false;
  Block tag_ = Block::Zero();
};

// How far below its caller a mode may leave secrets on the stack, for the caller to scrub.
enum class StackUse : uint8_t {
  kDeep,     // First, so that the default is the safe, long scrub.
  kShallow,  // No table, unless the text is long enough for the counter cache.
};

enum class TagPlace : uint8_t { kNone, kAfterText, kBeforeText, kInsteadOfText };

// In which directions a mode is serial, and has ExportToLane.
enum class LaneUse : uint8_t { kNever, kEncryption, kAlways };

struct ModeInfo {
  StackUse stack;
  TagPlace tag;  // In a whole message.
  LaneUse lanes;
  bool always_has_aad;  // AddAad must be called even if there is none.
  // Adds to a key whose `encrypt` is expanded from the first key in `secret`. May be null.
  Result (*prepare)(Key& key, Bytes secret, Use use);
  Cipher* (*make)(CipherStorage& storage, Key& key, Options options);
};

template <typename Derived>
Cipher* MakeCipher(CipherStorage& storage, Key& key, Options options) {
  return storage.Make<Derived>(key, options);
}

// A ModeInfo::prepare for modes that decrypt with the inverse cipher.
inline Result PrepareInverse(Key& key, Bytes /*secret*/, Use use) {
  if (use != Use::kEncrypt) key.AddDecryptionKeys();
  return kOk;
}

}  // namespace aesni
