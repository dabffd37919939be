#include "modes/routes.h"

namespace check {
namespace {

// Forks and joins as the thread pool does, on one thread.
class TwoPieces final : public Runner {
 public:
  void Run(Cipher& cipher, const uint8_t* in, uint8_t* out, size_t blocks) override {
    if (!cipher.Splits() || blocks < 2) return cipher.Crypt(in, out, blocks);
    const size_t head = std::min(blocks, kMinBlocks) / 2;
    const size_t offset = head * cipher.UnitBytes();
    CipherStorage storage[2];
    Cipher* first = cipher.Fork(storage[0], 0, Block::Zero());
    Cipher* second = cipher.Fork(storage[1], head, Block::Load(in + offset - kBlockBytes));
    second->Crypt(in + offset, out + offset, blocks - head);
    first->Crypt(in, out, head);
    cipher.Join(*first, head);
    cipher.Join(*second, blocks - head);
  }
};

// Cuts a piece off the front: as often a few bytes as any share of what is left.
Bytes TakePiece(Bytes& rest) {
  const size_t most = Random() % 2 == 0 ? std::min<size_t>(rest.size, 20) : rest.size;
  const Bytes piece = rest.First(Random() % (most + 1));
  rest = rest.After(piece.size);
  return piece;
}

Result ProcessInPieces(const Message& message) {
  CipherStorage storage;
  Cipher* cipher = StartCipher(storage, *message.key, message.options, message.iv);
  Expect(cipher != nullptr, "a refused IV");
  const size_t tag_bytes = message.options.tag_bytes;
  Bytes text = message.data;
  if (message.options.decrypt && tag_bytes > 0) {
    text.size -= tag_bytes;
    cipher->SetTag({text.data + text.size, tag_bytes});
  }
  if (message.position > 0) Expect(cipher->Seek(message.position) == kOk, "a refused position");
  for (Bytes aad = message.aad; aad.size > 0;) {
    Expect(cipher->AddAad(TakePiece(aad)) == kOk, "refused AAD");
  }
  uint8_t* out = message.out.data;
  while (text.size > 0) {
    const Result written = cipher->Update(TakePiece(text), out);
    if (written < 0) return written;
    out += written;
  }
  Block last = Block::Zero();
  const Result last_bytes = cipher->Final(last);
  if (last_bytes < 0) return last_bytes;
  last.StorePartial(out, static_cast<size_t>(last_bytes));
  out += last_bytes;
  if (!message.options.decrypt) {
    cipher->tag().StorePartial(out, tag_bytes);
    out += tag_bytes;
  }
  return out - message.out.data;
}

}  // namespace

Outcome Send(const Case& each, Tier tier, Route route, bool decrypt, Bytes input, size_t room) {
  static const Region sources = NewRegion(kMaxTextBytes + kSlackBytes);
  static const Region targets = NewRegion(kMaxTextBytes + kSlackBytes);
  const bool in_place = route == Route::kInPlace;
  if (in_place) room = std::max(room, input.size);
  uint8_t* out = targets.end - room;
  uint8_t* in = in_place ? out : sources.end - input.size;
  // Else a byte that was never written could be right from the route before.
  std::memset(out, 0x5a, room);
  std::memcpy(in, input.data, input.size);

  // A key for one direction computes its hash powers as it goes.
  const Use one_way = decrypt ? Use::kDecrypt : Use::kEncrypt;
  Key key;
  each.Prepare(key, tier, route == Route::kApart ? Use::kBoth : one_way);
  Message message = each.ToMessage(key, decrypt, {in, input.size}, {out, room});
  if (route == Route::kDetached && decrypt) {
    message.data.size -= message.options.tag_bytes;
    message.detached_tag = in + message.data.size;
  }
  TwoPieces runner;
  const Result result = route == Route::kPieces
                            ? ProcessInPieces(message)
                            : Process(message, route == Route::kSplit ? &runner : nullptr);
  key.Wipe();
  MarkPublic(out, room);
  return {result, out};
}

}  // namespace check
