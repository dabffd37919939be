#include "kernels/cpu.h"

#if defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#else
#include <cpuid.h>
#endif

namespace aesni {

namespace {

[[maybe_unused]] constexpr bool HasAll(uint32_t bits, uint32_t wanted) {
  return (bits & wanted) == wanted;
}
constexpr bool IsForArm(Tier tier) { return tier == Tier::kArmv8 || tier == Tier::kEor3; }

}  // namespace

#ifdef __aarch64__

extern "C" Scrubber aesni_scrub_neon;

namespace {

#ifdef __APPLE__

bool HasAesAndPmull() { return true; }  // Every Apple processor does.

bool HasSha3() {
  int present = 0;
  size_t bytes = sizeof present;
  return sysctlbyname("hw.optional.armv8_2_sha3", &present, &bytes, nullptr, 0) == 0 &&
         present != 0;
}

#else

bool HasFeatures(uint32_t wanted) {
  return HasAll(static_cast<uint32_t>(getauxval(AT_HWCAP)), wanted);
}
bool HasAesAndPmull() { return HasFeatures(HWCAP_ASIMD | HWCAP_AES | HWCAP_PMULL); }
bool HasSha3() { return HasFeatures(HWCAP_SHA3); }

#endif

}  // namespace

const char* WhyUnavailable(Tier tier) {
  if (!IsForArm(tier)) return "that tier is for x86-64 processors, and this one is ARM";
  if (!HasAesAndPmull()) return "the processor lacks the AES or PMULL instructions";
  if (tier == Tier::kArmv8) return nullptr;
  return HasSha3() ? nullptr : "the processor lacks the SHA3 instructions";
}

Scrubber* ScrubberForThisCpu() { return aesni_scrub_neon; }

#else

extern "C" Scrubber aesni_scrub_sse, aesni_scrub_vex, aesni_scrub_evex;

namespace {

struct Features {
  uint32_t basic = 0;
  uint32_t extended_b = 0;
  uint32_t extended_c = 0;
  uint32_t saved_state = 0;  // XCR0: the registers that the operating system preserves.

  Features() {
    uint32_t unused = 0;
    __get_cpuid(1, &unused, &unused, &basic, &unused);
    __get_cpuid_count(7, 0, &unused, &extended_b, &extended_c, &unused);
    if (HasAll(basic, bit_OSXSAVE))
      __asm__ __volatile__("xgetbv" : "=a"(saved_state), "=d"(unused) : "c"(0));
  }

  bool HasAvx() const { return HasAll(basic, bit_AVX) && HasAll(saved_state, 0x06); }
  bool HasAvx512() const {
    return HasAvx() && HasAll(extended_b, bit_AVX512F | bit_AVX512VL) && HasAll(saved_state, 0xe6);
  }
};

// cpuid takes tens of microseconds in a virtual machine, so it is asked once, as the library loads.
const Features kFeatures;

}  // namespace

const char* WhyUnavailable(Tier tier) {
  if (IsForArm(tier)) return "that tier is for ARM processors, and this one is x86-64";
  const Features& cpu = kFeatures;
  if (!HasAll(cpu.basic, bit_AES | bit_PCLMUL | bit_SSSE3 | bit_SSE4_1)) {
    return "the processor lacks AES-NI, PCLMULQDQ or SSE4.1";
  }
  if (tier == Tier::kAesni) return nullptr;
  if (!HasAll(cpu.basic, bit_AVX)) return "the processor lacks AVX";
  if (!cpu.HasAvx()) return "the operating system has not enabled AVX";
  if (tier == Tier::kAvx) return nullptr;
  if (!HasAll(cpu.extended_b, bit_AVX2) || !HasAll(cpu.extended_c, bit_VAES | bit_VPCLMULQDQ)) {
    return "the processor lacks VAES, VPCLMULQDQ or AVX2";
  }
  if (tier == Tier::kVaes256) return nullptr;
  if (!HasAll(cpu.extended_b, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_BMI2)) {
    return "the processor lacks AVX-512";
  }
  return cpu.HasAvx512() ? nullptr : "the operating system has not enabled AVX-512";
}

// Chosen by what the processor has, not by the tier, since the C library copies secrets through the
// widest registers.
Scrubber* ScrubberForThisCpu() {
  if (kFeatures.HasAvx512()) return aesni_scrub_evex;
  return kFeatures.HasAvx() ? aesni_scrub_vex : aesni_scrub_sse;
}

#endif

}  // namespace aesni
