#include "modes/cases.h"

#include <iterator>

namespace check {
namespace {

constexpr unsigned kAead = kTakesAad | kAuthenticates;
constexpr ModeFacts kFacts[] = {
    {"ecb", Mode::kEcb, kPads | kPiecewise | kParallel, {}, {}},
    {"cbc", Mode::kCbc, kPads | kPiecewise | kParallel, {16, 16, 16, 16}, {}},
    {"ctr", Mode::kCtr, kPiecewise | kParallel | kLongPath, {16, 16, 16, 16}, {}},
    {"gcm", Mode::kGcm, kAead | kPiecewise | kParallel | kLongPath, {12, 1, 16, 125}, {16, 12}},
    {"cfb", Mode::kCfb, kPiecewise | kParallel, {16, 16, 16, 16}, {}},
    {"cfb8", Mode::kCfb8, kPiecewise, {16, 16, 16, 16}, {}, 0, 1, 16},
    {"cfb1", Mode::kCfb1, kPiecewise, {16, 16, 16, 16}, {}, 0, 1, 128},
    {"ofb", Mode::kOfb, kPiecewise, {16, 16, 16, 16}, {}},
    {"pcbc", Mode::kPcbc, kPads | kPiecewise | kParallel, {16, 16, 16, 16}, {}},
    {"ige", Mode::kIge, kPads | kPiecewise, {32, 32, 32, 32}, {}},
    {"cts", Mode::kCbcCts, kParallel, {16, 16, 16, 16}, {}, 16},
    {"xts", Mode::kXts, kTwoKeys | kParallel | kLongPath, {16, 16, 16, 16}, {}, 16},
    {"ocb", Mode::kOcb, kAead | kPiecewise | kParallel | kLongPath, {12, 1, 8, 15}, {16, 8}},
    {"ccm", Mode::kCcm, kAead, {12, 7, 11, 13}, {16, 4}},
    {"siv", Mode::kSiv, kAead | kTwoKeys | kParallel, {0, 12, 16, 125}, {16, 16}},
    {"gcm-siv", Mode::kGcmSiv, kAead | kParallel, {12, 12, 12, 12}, {16, 16}},
    {"wrap", Mode::kWrap, kAuthenticates, {8, 8, 8, 8}, {}, 16, 8, 12},
    {"wrap-pad", Mode::kWrapPad, kAuthenticates, {4, 4, 4, 4}, {}, 1, 1, 12},
    {"wrap-inv", Mode::kWrapInv, kAuthenticates, {8, 8, 8, 8}, {}, 16, 8, 12},
    {"wrap-pad-inv", Mode::kWrapPadInv, kAuthenticates, {4, 4, 4, 4}, {}, 1, 1, 12},
    {"cmac", Mode::kCmac, 0, {}, {16, 8}},
};
static_assert(std::size(kFacts) == kModeCount, "a mode has no row here");

Bytes SomeText(size_t bytes) {
  static uint8_t text[kMaxTextBytes + 256];
  static bool filled = false;
  if (!filled) FillRandom(text, sizeof text);
  filled = true;
  Expect(bytes <= kMaxTextBytes, "kMaxTextBytes is too small");
  return {text + Random() % 256, bytes};
}

}  // namespace

const ModeFacts& FactsFor(size_t mode) { return kFacts[mode]; }

Case MakeCase(const ModeFacts& facts, size_t key_bytes, size_t bytes, size_t iv_choice) {
  Case made = {};
  made.facts = &facts;
  made.key_bytes = key_bytes;
  FillRandom(made.secret, sizeof made.secret);
  MarkSecret(made.secret, sizeof made.secret);
  made.iv_bytes = facts.iv_bytes[iv_choice % 4];
  FillRandom(made.iv, made.iv_bytes);
  if (facts.mode == Mode::kCtr && iv_choice % 4 > 0) {
    // The counter is about to carry out of 40, 64 or 128 bits.
    constexpr size_t kFirstFull[] = {11, 8, 0};
    const size_t first = kFirstFull[iv_choice % 4 - 1];
    std::memset(made.iv + first, 0xff, 15 - first);
    made.position = Random() % 40;
  }
  bytes = (std::max(bytes, facts.min_bytes) + facts.multiple - 1) / facts.multiple * facts.multiple;
  made.plain = SomeText(bytes);
  made.options.padding = facts.Has(kPads) && (bytes % kBlockBytes > 0 || Random() % 2 == 0);
  made.options.stealing = static_cast<Stealing>(Random() % 3);
  made.options.tag_bytes = facts.tag_bytes[Random() % 2];
  if (facts.Has(kTakesAad)) made.aad = SomeText(Random() % (Random() % 8 == 0 ? 2200 : 40));
  return made;
}

void Case::Prepare(Key& key, Tier tier, Use use) const {
  const Bytes whole = {secret, key_bytes * (facts->Has(kTwoKeys) ? 2 : 1)};
  Expect(PrepareKey(key, tier, facts->mode, whole, use) == kOk, "a refused key");
}

Message Case::ToMessage(Key& key, bool decrypt, Bytes data, WritableBytes out) const {
  if (!decrypt) MarkSecret(data.data, data.size);
  Message message = {};
  message.key = &key;
  message.options = options;
  message.options.decrypt = decrypt;
  message.has_aad = aad.size > 0;
  message.position = position;
  message.iv = {iv, iv_bytes};
  message.aad = aad;
  message.data = data;
  message.out = out;
  message.sector_bytes = sector_bytes;
  return message;
}

#ifdef AESNI_TRACK_SECRETS
void MarkSecret(const void* memory, size_t bytes) { VALGRIND_MAKE_MEM_UNDEFINED(memory, bytes); }
void MarkPublic(const void* memory, size_t bytes) { VALGRIND_MAKE_MEM_DEFINED(memory, bytes); }
#else
void MarkSecret(const void*, size_t) {}
void MarkPublic(const void*, size_t) {}
#endif

}  // namespace check
