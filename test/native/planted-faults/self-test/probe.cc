// Runs the self-test of vaes256 without asking whether the processor has all that the tier needs.
// Prints whether 256-bit vaesenc agrees with aesenc, and then the self-test's verdict.
#include <immintrin.h>

#include <cstdio>

#include "modes/self_test.h"

namespace {

__attribute__((target("aes,avx2,vaes"))) bool WideAesIsRight(int seed) {
  const __m256i text = _mm256_set_epi64x(seed, 2, 3, 4);
  const __m256i key = _mm256_set_epi64x(5, 6, 7, seed);
  const __m256i wide = _mm256_aesenc_epi128(text, key);
  const __m128i upper =
      _mm_aesenc_si128(_mm256_extracti128_si256(text, 1), _mm256_extracti128_si256(key, 1));
  return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm256_extracti128_si256(wide, 1), upper)) == 0xffff;
}

}  // namespace

int main(int count, char** /*arguments*/) {
  std::printf(R"({"wideAesIsRight": %d, "avxPasses": %d, "vaes256Passes": %d})",
              WideAesIsRight(count), aesni::PassesSelfTest(aesni::Tier::kAvx),
              aesni::PassesSelfTest(aesni::Tier::kVaes256));
}
