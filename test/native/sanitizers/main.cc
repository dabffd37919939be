// Usage: <program> <scenario>
#include <cstdio>

#include "scenarios.h"

namespace aesni {
namespace {

constexpr struct {
  const char* name;
  void (*run)(Tier tier);
  bool on_every_tier;
} kScenarios[] = {
    {"lengths", SweepLengths, true},
    {"stealing", SweepStealing, true},
    {"gcm", SweepGcm, true},
    {"sectors", SweepSectors, true},
    {"room", SweepRoom, false},
    {"batches", MixBatches, true},
    {"splitting", SplitRuns, false},
    {"sharing", ShareKeys, false},
    {"cancellation", CancelJobs, false},
    {"withdrawal", WithdrawTasks, false},
};

}  // namespace
}  // namespace aesni

int main(int count, char** arguments) {
  for (const auto& [name, run, on_every_tier] : aesni::kScenarios) {
    if (count != 2 || std::strcmp(name, arguments[1]) != 0) continue;
    const size_t tiers = aesni::UsableTiers();
    for (size_t tier = on_every_tier ? 0 : tiers - 1; tier < tiers; tier++) {
      run(static_cast<aesni::Tier>(tier));
    }
    std::puts("passed");
    return 0;
  }
  std::fputs("no such scenario\n", stderr);
  return 2;
}
