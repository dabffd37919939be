// Sends messages of every mode through one tier, and compares them with another tier's.
// Arguments: the tier, the reference tier, the tier whose thresholds give the lengths, the step
// between lengths, and which of how many shares of the modes and key sizes to do.
#include "modes/paged_table.h"
#include "modes/routes.h"
#include "parallel/batch.h"

namespace check {
namespace {

// Three iterations of the longest loop, which is 16 vectors of 4 blocks: enough to fill any
// pipeline.
constexpr size_t kStrideBlocks = 64;
constexpr size_t kLoopBlocks = 3 * kStrideBlocks;
constexpr size_t kBatchItems = 2 * kMaxMessages + 5;
constexpr size_t kBatchTextBytes = 400;
constexpr std::initializer_list<Route> kUsualRoutes = {Route::kApart, Route::kInPlace,
                                                       Route::kPieces};

Tier tier, reference, thresholds_of;
size_t step;
uint64_t cases = 0;
struct {
  const char* mode = "setting up";
  size_t key_bytes, bytes;
  const char* route = "";
  bool decrypt;
} now;

void Note(const Case& each, const char* route, bool decrypt) {
  now = {each.facts->name, each.key_bytes, each.plain.size, route, decrypt};
}

void ExpectOutput(Outcome outcome, Bytes expected) {
  Expect(outcome.result == static_cast<Result>(expected.size), "a wrong result");
  Expect(Same(outcome.data, expected.data, expected.size), "wrong output");
  Digest(outcome.data, expected.size);
  cases++;
}

Bytes SealWithReference(const Case& each, uint8_t* to) {
  Note(each, "by the reference", false);
  const Outcome outcome =
      Send(each, reference, Route::kApart, false, each.plain, each.plain.size + kSlackBytes);
  Expect(outcome.result >= 0, "a refused message");
  const auto bytes = static_cast<size_t>(outcome.result);
  std::memcpy(to, outcome.data, bytes);
  return {to, bytes};
}

void CheckDamaged(const Case& each, uint8_t* sealed, size_t bytes) {
  const bool authenticates = each.facts->Has(kAuthenticates);
  if (!authenticates && !each.options.padding) return;
  Note(each, "damaged", true);
  sealed[authenticates ? Random() % bytes : bytes - 1] ^= 1;
  const Result result = Send(each, tier, Route::kApart, true, {sealed, bytes}, bytes).result;
  // A garbled block has sound padding now and then.
  const Result expected =
      authenticates ? kAuthFailed
                    : Send(each, reference, Route::kApart, true, {sealed, bytes}, bytes).result;
  Expect(result == expected, "a wrong result");
  Digest(&result, sizeof result);
  cases++;
}

void CheckMessage(const Case& each, std::initializer_list<Route> routes) {
  static uint8_t store[kMaxTextBytes + kSlackBytes];
  const Bytes sealed = SealWithReference(each, store);
  for (const Route route : routes) {
    if (route == Route::kPieces && !each.facts->Has(kPiecewise)) continue;
    const char* name = kRouteNames[static_cast<size_t>(route)];
    Note(each, name, false);
    ExpectOutput(Send(each, tier, route, false, each.plain, sealed.size), sealed);
    if (each.facts->mode == Mode::kCmac) continue;
    Note(each, name, true);
    ExpectOutput(Send(each, tier, route, true, sealed, sealed.size), each.plain);
  }
  if (routes.size() > 1) CheckDamaged(each, store, sealed.size);
}

// Each item has its own key and length, every other one is in place, and the second is damaged.
void CheckBatch(const ModeFacts& facts, size_t key_bytes, size_t count, bool decrypt) {
  static struct {
    Case each;
    Key key;
    Bytes expected;
    uint8_t sealed[kBatchTextBytes + kSlackBytes], in[sizeof sealed], out[sizeof sealed];
  } slots[kBatchItems];
  BatchItem items[kBatchItems] = {};
  const size_t damaged = decrypt && facts.Has(kAuthenticates) ? 1 : count;
  for (size_t i = 0; i < count; i++) {
    auto& slot = slots[i];
    slot.each = MakeCase(facts, key_bytes, Random() % (kBatchTextBytes / facts.cost), i);
    const Bytes sealed = SealWithReference(slot.each, slot.sealed);
    const Bytes input = decrypt ? sealed : slot.each.plain;
    slot.expected = decrypt ? slot.each.plain : sealed;
    std::memcpy(slot.in, input.data, input.size);
    if (i == damaged) slot.in[0] ^= 1;
    slot.each.Prepare(slot.key, tier, Use::kBoth);
    items[i].message = slot.each.ToMessage(slot.key, decrypt, {slot.in, input.size},
                                           {i % 2 == 0 ? slot.in : slot.out, sizeof slot.out});
  }
  now.route = "in a batch";
  RunBatch(items, count, nullptr);
  for (size_t i = 0; i < count; i++) {
    Note(slots[i].each, "in a batch", decrypt);
    const WritableBytes out = items[i].message.out;
    MarkPublic(out.data, out.size);
    if (i == damaged) {
      Expect(items[i].result == kAuthFailed, "a wrong result");
    } else {
      ExpectOutput({items[i].result, out.data}, slots[i].expected);
    }
  }
}

// Each way to hash the AAD, with each way to end the text, under a plain and a hashed IV.
void CheckGcmBranches(const ModeFacts& facts, size_t key_bytes) {
  static uint8_t aad[80];
  FillRandom(aad, sizeof aad);
  size_t turn = 0;
  for (const size_t aad_bytes : {0, 13, 16, 21, 32, 47, 48, 80}) {
    for (const size_t bytes : {0, 5, 16, 53, 1024, 1029}) {
      Case each = MakeCase(facts, key_bytes, bytes, turn++ % 5);
      each.aad = {aad, aad_bytes};
      CheckMessage(each, {Route::kDetached, Route::kPieces});
    }
  }
  CheckMessage(MakeCase(facts, key_bytes, Runner::kMinBlocks * kBlockBytes + 5, 3),
               {Route::kSplit});
}

// Against one message for each sector. The number carries out of `full_bytes` after the first.
void CheckSectors(const ModeFacts& facts, size_t key_bytes, size_t sector_bytes, size_t sectors,
                  size_t full_bytes) {
  static uint8_t store[kMaxTextBytes];
  Case all = MakeCase(facts, key_bytes, sectors * sector_bytes, 0);
  std::memset(all.iv, 0xff, full_bytes);
  Case one = all;
  for (size_t i = 0; i < sectors; i++) {
    one.plain = all.plain.After(i * sector_bytes).First(sector_bytes);
    SealWithReference(one, store + i * sector_bytes);
    for (size_t at = 0; at < kBlockBytes && ++one.iv[at] == 0;) at++;
  }
  all.sector_bytes = sector_bytes;
  const Bytes sealed = {store, all.plain.size};
  for (const Route route : {Route::kApart, Route::kInPlace, Route::kSplit}) {
    Note(all, "in sectors", false);
    ExpectOutput(Send(all, tier, route, false, all.plain, sealed.size), sealed);
    Note(all, "in sectors", true);
    ExpectOutput(Send(all, tier, route, true, sealed, sealed.size), all.plain);
  }
}

void CheckMode(const ModeFacts& facts, size_t key_bytes) {
  const auto check_blocks = [&](size_t blocks, size_t iv_choice,
                                std::initializer_list<Route> routes = kUsualRoutes) {
    const size_t tail = Random() % 4 == 0 ? 0 : Random() % kBlockBytes;
    CheckMessage(MakeCase(facts, key_bytes, blocks * kBlockBytes + tail, iv_choice), routes);
  };
  for (size_t bytes = 0; bytes <= 3 * kBlockBytes; bytes++) {
    CheckMessage(MakeCase(facts, key_bytes, bytes, Random()), kUsualRoutes);
  }
  const size_t most = facts.Has(kParallel) ? kLoopBlocks : facts.cost == 1 ? 24 : 12;
  for (size_t blocks = 3; blocks <= most; blocks += step) check_blocks(blocks, Random());
  // The longest messages take one route each, to spare the emulator.
  if (facts.Has(kParallel)) check_blocks(Runner::kMinBlocks + 77, 0, {Route::kSplit});
  if (facts.Has(kLongPath)) {
    // XTS takes its long ring from the same length as the counter cache starts at.
    const size_t cached = kMinCachedVectors * KernelsFor(thresholds_of, key_bytes).lanes;
    const size_t first = facts.mode == Mode::kOcb ? kPageBlocks : cached;
    for (size_t more = 0; more <= kStrideBlocks; more += step) check_blocks(first - 1 + more, 0);
    for (size_t iv_choice = 0; iv_choice < 4; iv_choice++) {
      check_blocks(cached + 2 * kPageBlocks + Random() % kPageBlocks, iv_choice);
    }
    check_blocks((PagedTable::kPages + 2) * kPageBlocks + 5, 0, {Route::kInPlace});
  }
  if (facts.mode == Mode::kGcm) CheckGcmBranches(facts, key_bytes);
  if (facts.mode == Mode::kXts) {
    const size_t ring_bytes =
        kMinCachedVectors * KernelsFor(thresholds_of, key_bytes).lanes * kBlockBytes;
    CheckSectors(facts, key_bytes, 16, 70, 16);
    CheckSectors(facts, key_bytes, 31, 33, 8);
    CheckSectors(facts, key_bytes, 512, 5, 4);
    CheckSectors(facts, key_bytes, 520, 1, 0);
    CheckSectors(facts, key_bytes, ring_bytes + 17, 2, 8);
  }
  for (const size_t count : {size_t{2}, size_t{4}, kBatchItems}) {
    CheckBatch(facts, key_bytes, count, false);
    if (facts.mode != Mode::kCmac) CheckBatch(facts, key_bytes, count, true);
  }
}

}  // namespace

void DescribeCase() {
  Print(now.mode, "-", 8 * now.key_bytes, now.decrypt ? ", decrypting " : ", encrypting ",
        now.bytes, " bytes ", now.route);
}

void Main(const uint64_t* arguments) {
  tier = RequireTier(arguments[0]);
  reference = RequireTier(arguments[1]);
  // Only its table is read, so the processor need not have it.
  thresholds_of = static_cast<Tier>(arguments[2]);
  step = arguments[3];
  size_t index = 0;
  for (const size_t key_bytes : {16, 24, 32}) {
    for (size_t mode = 0; mode < kModeCount; mode++) {
      if (index++ % arguments[5] == arguments[4]) CheckMode(FactsFor(mode), key_bytes);
    }
  }
  Pass(cases);
}

}  // namespace check
