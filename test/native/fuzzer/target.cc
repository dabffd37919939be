// The input is a list of choices: which calls, in which order, with which lengths and options.
// Keys and text come from a generator that it seeds.
#include <iterator>

#include "../sanitizers/support/messages.h"

namespace aesni {
namespace {

// Gives zeros once it has run out.
class Choices {
 public:
  explicit Choices(Bytes input) : rest_(input) {}

  bool empty() const { return rest_.size == 0; }
  uint8_t Byte() {
    if (empty()) return 0;
    rest_ = rest_.After(1);
    return rest_.data[-1];
  }
  size_t Below(size_t limit) { return Byte() % limit; }
  bool Flag() { return Below(2) == 1; }
  bool Rarely() { return Below(8) == 7; }
  size_t Word() {
    const size_t low = Byte();
    return low | size_t{Byte()} << 8;
  }
  // Just below or above a power of two.
  uint64_t Edge() {
    const uint64_t power = uint64_t{2} << Below(64);
    return power + Byte() - 128;
  }
  Mode AnyMode() { return static_cast<Mode>(Below(kModeCount)); }
  size_t KeySize() { return 16 + 8 * Below(3); }
  Tier AnyTier() { return static_cast<Tier>(Below(UsableTiers())); }

  // Mostly short. An input has one length at most that is long enough for a Runner.
  size_t Length(Mode mode) {
    const size_t kind = Byte();
    if (kind < 128) return kind % 66;
    if (kind < 224 || mode == Mode::kCfb1) return Word() % 600;
    if (kind < 255 || mode == Mode::kCfb8 || mode >= Mode::kWrap || has_been_long_) {
      return Word() % 10000;
    }
    has_been_long_ = true;
    return Runner::kMinBlocks * kBlockBytes - 32 + Word();
  }

 private:
  Bytes rest_;
  bool has_been_long_ = false;
};

// Forks and joins as the splitter does, but anywhere, and on one thread so that runs repeat.
class Cutter final : public Runner {
 public:
  explicit Cutter(size_t place) : place_(place) {}

  void Run(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) override {
    if (blocks < 2) return cipher.Crypt(in, out, blocks);
    const size_t cut = 1 + place_ % (blocks - 1);
    const size_t offset = cut * cipher.UnitBytes();
    if (!cipher.Splits()) {
      cipher.Crypt(in, out, cut);
      return cipher.Crypt(in + offset, out + offset, blocks - cut);
    }
    CipherStorage storage[2];
    Cipher* head = cipher.Fork(storage[0], 0, Block::Zero());
    Cipher* tail = cipher.Fork(storage[1], cut, Block::Load(in + offset - kBlockBytes));
    tail->Crypt(in + offset, out + offset, blocks - cut);
    head->Crypt(in, out, cut);
    cipher.Join(*head, cut);
    cipher.Join(*tail, blocks - cut);
  }

 private:
  size_t place_;
};

// Sound at first, and then spoilt here and there.
Request ChooseRequest(Choices& choices, Random& random, Mode mode, size_t key_bytes) {
  Request request(random, mode, key_bytes, choices.Length(mode));
  request.in_place = choices.Flag();
  request.options.padding = !choices.Rarely();
  if (!choices.Flag()) return request;
  if (choices.Rarely()) request.data = Buffer(random, choices.Below(40));
  if (choices.Rarely()) request.iv = Buffer(random, choices.Below(131));
  // Counters that are about to carry.
  if (choices.Rarely() && request.iv.size() > 1) {
    const size_t first = choices.Below(request.iv.size());
    std::memset(request.iv.data() + first, 0xff, request.iv.size() - 1 - first);
  }
  if (choices.Rarely()) request.options.tag_bytes = static_cast<uint8_t>(choices.Below(18));
  if (choices.Rarely()) request.options.stealing = static_cast<Stealing>(choices.Below(4));
  if (choices.Rarely()) request.has_aad = !request.has_aad;
  if (choices.Rarely()) request.aad = Buffer(random, choices.Length(mode));
  if (choices.Rarely()) request.position = choices.Edge();
  if (choices.Rarely()) request.room -= std::min(request.room, choices.Below(64));
  // As in the binding.
  if (!request.has_aad) request.aad = Buffer();
  return request;
}

// Whether what it encrypts must decrypt.
bool IsReversible(const Request& request) {
  const size_t tag_bytes = request.options.tag_bytes;
  if (request.mode == Mode::kCmac) return false;
  if (request.mode == Mode::kSiv || request.mode == Mode::kGcmSiv) return tag_bytes == kBlockBytes;
  return (tag_bytes > 0) == (ShapeOf(request.mode).tag_bytes > 0);
}

Outcome MakeCall(Choices& choices, Random& random, Cipher& cipher, bool is_plain) {
  const Mode mode = cipher.key().mode;
  switch (choices.Below(9)) {
    case 0:
      return {cipher.Seek(choices.Edge()), {}};
    case 1:
      return {cipher.DeclareLength(choices.Rarely() ? choices.Edge() : choices.Length(mode)), {}};
    case 2:
      return {cipher.AddAad(Buffer(random, choices.Length(mode)).bytes()), {}};
    case 3:
      cipher.SetTag(Buffer(random, choices.Below(kBlockBytes + 1)).bytes());
      return {};
    case 4:
      cipher.set_padding(choices.Flag());
      return {};
    case 5: {
      Block ending[2] = {};
      const Result result = cipher.Final(ending[0]);
      CHECK(result <= static_cast<Result>(kBlockBytes));
      ending[1] = cipher.tag();
      return {result, Buffer({ending->bytes(), sizeof ending})};
    }
    default: {
      const Buffer text(random, choices.Length(mode));
      const bool in_place = choices.Flag();
      Cutter cutter(choices.Word());
      return RunUpdate(cipher, text.bytes(), in_place && !is_plain, is_plain ? nullptr : &cutter);
    }
  }
}

// Any calls in any order give the same on the first tier, apart and uncut, as on another.
void FuzzCalls(Choices& choices, Random& random) {
  const Mode mode = choices.AnyMode();
  Request request = ChooseRequest(choices, random, mode, choices.KeySize());
  request.options.decrypt = choices.Flag();
  if (choices.Rarely())
    request.secret = choices.Flag() ? Buffer(random, choices.Below(66)) : Buffer(32);
  const Use use = request.options.decrypt ? Use::kDecrypt : Use::kEncrypt;
  Key plain_key;
  Key key;
  const Result prepared = PrepareKey(plain_key, Tier::kAesni, mode, request.secret.bytes(), use);
  CHECK(PrepareKey(key, choices.AnyTier(), mode, request.secret.bytes(), use) == prepared);
  if (prepared != kOk) return;
  CipherStorage plain_storage;
  CipherStorage storage;
  Cipher* plain = StartCipher(plain_storage, plain_key, request.options, request.iv.bytes());
  Cipher* cipher = StartCipher(storage, key, request.options, request.iv.bytes());
  CHECK((plain == nullptr) == (cipher == nullptr));
  for (int calls = 0; cipher != nullptr && calls < 24 && !choices.empty(); calls++) {
    Choices same_choices = choices;
    Random same_random = random;
    const Outcome expected = MakeCall(same_choices, same_random, *plain, true);
    CHECK(MakeCall(choices, random, *cipher, false) == expected);
  }
}

void FuzzMessage(Choices& choices, Random& random) {
  const Mode mode = choices.AnyMode();
  Request request = ChooseRequest(choices, random, mode, choices.KeySize());
  request.options.decrypt = choices.Rarely();
  if (mode == Mode::kXts ? choices.Flag() : choices.Byte() == 255) {
    request.sector_bytes = choices.Rarely() ? choices.Edge() : choices.Length(mode);
    const size_t bytes = request.data.size();
    if (request.sector_bytes > 0 && !choices.Rarely())
      request.data = Buffer(random, bytes - bytes % request.sector_bytes);
  }
  Key key;
  CHECK(request.Prepare(key, Tier::kAesni) == kOk);
  const Outcome whole = RunWhole(key, request);
  CHECK(request.Prepare(key, choices.AnyTier()) == kOk);
  request.in_place = !request.in_place;
  Cutter cutter(choices.Word());
  CHECK(RunWhole(key, request, &cutter) == whole);
  // Whole GCM messages and sectors ignore the options that they have no use for. A cipher does not.
  const bool suits_cipher = request.options.stealing <= Stealing::kCs3;
  if (whole.result >= 0 && request.sector_bytes > 0 && request.options.tag_bytes == 0 &&
      suits_cipher)
    CHECK(RunSectorBySector(key, request) == whole);
  if (whole.result < 0 || request.options.decrypt || !IsReversible(request)) return;

  Request reversed = request.Reversed(whole);
  const Outcome opened = RunWhole(key, reversed, &cutter);
  CHECK(opened.result >= 0 && opened.output == request.data);
  if (mode == Mode::kGcm) CHECK(RunWhole(key, reversed.Detached(), &cutter) == opened);
  if (ShapeOf(mode).takes_pieces && suits_cipher) {
    const size_t longest_piece =
        1 + choices.Byte() + (request.data.size() + request.aad.size()) / 8;
    CHECK(RunInPieces(key, request, random, longest_piece) == whole);
    CHECK(RunInPieces(key, reversed, random, longest_piece) == opened);
  }
  // A shorter tag could match by chance.
  if (request.options.tag_bytes < 8) return;
  reversed.data.data()[choices.Word() % reversed.data.size()] ^= 1;
  CHECK(RunWhole(key, reversed).result == kAuthFailed);
}

void FuzzBatch(Choices& choices, Random& random) {
  const Tier tier = choices.AnyTier();
  const bool decrypt = choices.Flag();
  Mode mode = choices.AnyMode();
  size_t key_bytes = choices.KeySize();
  Request requests[kMaxMessages + 4];
  size_t count = 0;
  for (; count < std::size(requests) && !choices.empty(); count++) {
    if (choices.Rarely()) mode = choices.AnyMode();
    if (choices.Rarely()) key_bytes = choices.KeySize();
    Request& request = requests[count] = ChooseRequest(choices, random, mode, key_bytes);
    if (decrypt && IsReversible(request) && !choices.Rarely()) {
      Key key;
      CHECK(request.Prepare(key, tier) == kOk);
      const Outcome sealed = RunWhole(key, request);
      if (sealed.result >= 0) request = request.Reversed(sealed);
    }
    request.options.decrypt = decrypt;
  }
  Cutter cutter(random.Next());
  CheckBatch(tier, requests, count, &cutter);
}

}  // namespace
}  // namespace aesni

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace aesni;
  constexpr void (*kKinds[])(Choices&, Random&) = {FuzzCalls, FuzzMessage, FuzzBatch};
  Choices choices({data, size});
  Random random(choices.Byte());
  kKinds[choices.Below(std::size(kKinds))](choices, random);
  return 0;
}
