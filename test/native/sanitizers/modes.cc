// The modes and batches on one thread.
#include <iterator>

#include "scenarios.h"

namespace aesni {
namespace {

size_t AnyKeySize(Random& random) { return 16 + 8 * random.Below(3); }

// Both ways, whole and in pieces, apart and in place, with no byte of room to spare.
void CheckRoundTrip(Tier tier, Request request, Random& random) {
  Key key;
  CHECK(request.Prepare(key, tier) == kOk);
  const Outcome sealed = RunWhole(key, request);
  CHECK(sealed.result >= 0);
  request.room = sealed.output.size();
  const size_t longest_piece = 20 + request.data.size() / 2;
  for (const bool in_place : {false, true}) {
    request.in_place = in_place;
    CHECK(RunWhole(key, request) == sealed);
    if (request.mode == Mode::kCmac) continue;
    Request reversed = request.Reversed(sealed);
    const Outcome opened = RunWhole(key, reversed);
    CHECK(opened.result >= 0 && opened.output == request.data);
    if (ShapeOf(request.mode).takes_pieces) {
      CHECK(RunInPieces(key, request, random, longest_piece) == sealed);
      CHECK(RunInPieces(key, reversed, random, longest_piece) == opened);
    }
    if (request.options.tag_bytes == 0) continue;
    if (request.mode == Mode::kGcm) CHECK(RunWhole(key, reversed.Detached()) == opened);
    reversed.data.data()[random.Below(reversed.data.size())] ^= 1;
    CHECK(RunWhole(key, reversed).result == kAuthFailed);
  }
}

}  // namespace

void SweepLengths(Tier tier) {
  Random random(1);
  for (size_t number = 0; number < kModeCount; number++) {
    const auto mode = static_cast<Mode>(number);
    const auto check = [&](size_t bytes) {
      CheckRoundTrip(tier, Request(random, mode, AnyKeySize(random), bytes), random);
    };
    for (size_t bytes = 0; bytes < 1100; bytes += bytes < 150 ? 1 : 17) check(bytes);
    if (mode == Mode::kCfb1) continue;
    // Around a page of the tables, the start of the counter cache, and the end of a table.
    for (const size_t blocks : {256, 512, 2048, 64 * 256}) {
      if (blocks > 512 && mode == Mode::kCfb8) continue;
      for (const size_t extra : {0, 15, 16, 17, 33}) check((blocks - 1) * kBlockBytes + extra);
    }
  }
}

void SweepGcm(Tier tier) {
  Random random(8);
  for (const size_t iv_bytes : {12, 1, 16, 125}) {
    for (const size_t aad_bytes : {0, 13, 16, 21, 32, 47, 48, 2000}) {
      for (const size_t bytes : {0, 5, 16, 53, 1024, 1029, 32768, 32773}) {
        Request request(random, Mode::kGcm, AnyKeySize(random), bytes);
        request.options.tag_bytes = static_cast<uint8_t>(8 + random.Below(9));
        request.iv = Buffer(random, iv_bytes);
        request.aad = Buffer(random, aad_bytes);
        CheckRoundTrip(tier, request, random);
      }
    }
  }
}

void SweepSectors(Tier tier) {
  Random random(9);
  for (const size_t sector_bytes : {16, 17, 31, 32, 512, 520, 32785}) {
    for (const size_t sectors : {0, 1, 2, 31, 32, 33, 65}) {
      if (sector_bytes > 520 && sectors > 2) continue;
      Request request(random, Mode::kXts, AnyKeySize(random), 0);
      request.data = Buffer(random, sectors * sector_bytes);
      request.room = request.data.size();
      request.sector_bytes = sector_bytes;
      std::memset(request.iv.data(), 0xff, 4 * random.Below(5));
      CheckRoundTrip(tier, request, random);
      Key key;
      CHECK(request.Prepare(key, tier) == kOk);
      CHECK(RunWhole(key, request) == RunSectorBySector(key, request));
      request.data.Append(request.iv.bytes().First(1));
      CHECK(RunWhole(key, request).result == kNoRoom);
      request.room++;
      CHECK(RunWhole(key, request).result == kBadLength);
    }
  }
}

void SweepStealing(Tier tier) {
  Random random(2);
  for (const size_t key_bytes : {16, 24, 32}) {
    for (const size_t blocks : {1, 2, 3, 5, 6, 8, 9, 16, 17, 32, 33, 64, 65, 512, 513}) {
      for (size_t residue = 0; residue < kBlockBytes; residue++) {
        const size_t bytes = blocks * kBlockBytes + residue;
        CheckRoundTrip(tier, Request(random, Mode::kXts, key_bytes, bytes), random);
        Request request(random, Mode::kCbcCts, key_bytes, bytes);
        for (const Stealing stealing : {Stealing::kCs1, Stealing::kCs2, Stealing::kCs3}) {
          request.options.stealing = stealing;
          CheckRoundTrip(tier, request, random);
        }
      }
    }
  }
}

// Any tag length reaches Process, whatever the mode. Too little room must never be overrun.
void SweepRoom(Tier tier) {
  Random random(3);
  for (size_t number = 0; number < kModeCount; number++) {
    for (const size_t bytes : {0, 1, 16, 17, 24}) {
      Request request(random, static_cast<Mode>(number), 16, bytes);
      Key key;
      CHECK(request.Prepare(key, tier) == kOk);
      for (const uint8_t tag_bytes : {0, 1, 7, 8, 16, 17}) {
        for (const bool decrypt : {false, true}) {
          request.options.tag_bytes = tag_bytes;
          request.options.decrypt = decrypt;
          request.room = bytes + 4 * kBlockBytes;
          const Outcome roomy = RunWhole(key, request);
          while (request.room-- > 0) {
            const Outcome tight = RunWhole(key, request);
            CHECK(tight == roomy || tight.result == kNoRoom);
          }
        }
      }
    }
  }
}

void MixBatches(Tier tier) {
  constexpr Mode kSerial[] = {Mode::kCbc,  Mode::kCfb, Mode::kOfb,
                              Mode::kPcbc, Mode::kIge, Mode::kCcm};
  Random random(4);
  Request requests[2 * kMaxMessages + 3];
  for (size_t count = 0; count <= std::size(requests); count++) {
    for (const Mode usual : kSerial) {
      const size_t key_bytes = AnyKeySize(random);
      for (size_t i = 0; i < count; i++) {
        const bool is_odd = random.Below(8) == 0;
        const Mode mode = is_odd ? static_cast<Mode>(random.Below(kModeCount - 1)) : usual;
        const size_t bytes = random.Below(random.Below(8) == 0 ? 5000 : 300);
        requests[i] = Request(random, mode, is_odd ? AnyKeySize(random) : key_bytes, bytes);
        requests[i].in_place = random.Below(2) == 0;
      }
      CheckBatch(tier, requests, count, nullptr);
      for (size_t i = 0; i < count; i++) {
        Key key;
        CHECK(requests[i].Prepare(key, tier) == kOk);
        requests[i] = requests[i].Reversed(RunWhole(key, requests[i]));
        if (random.Below(4) == 0 && requests[i].data.size() > 0) requests[i].data.data()[0] ^= 1;
      }
      CheckBatch(tier, requests, count, nullptr);
    }
  }
}

}  // namespace aesni
