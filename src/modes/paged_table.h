// Drives the kernels whose block i needs rows[i % 256] ^ pages[i / 256]: cached counters, and OCB.
#pragma once

#include <algorithm>

#include "modes/key.h"

namespace aesni {

struct alignas(64) PagedTable {
  static constexpr size_t kPages = 64;

  Block rows[kPageBlocks];
  KernelState state;
  Block pages[kPages];

  // Starts at `row` of the first page. `next_pages(count)` fills `pages` with the next so many.
  template <typename NextPages>
  void Run(const Kernel& kernel, const RoundKeys& keys, size_t row, const uint8_t* in, uint8_t* out,
           size_t blocks, NextPages next_pages) {
    size_t most_pages = 0;
    while (blocks > 0) {
      // A kernel counts pages from its first block, so a partial first page needs a call of its
      // own.
      const size_t run = std::min(blocks, row > 0 ? kPageBlocks - row : kPages * kPageBlocks);
      const size_t page_count = (run + kPageBlocks - 1) / kPageBlocks;
      next_pages(page_count);
      kernel(&keys, &state, in, out, run, rows + row);
      most_pages = std::max(most_pages, page_count);
      in += run * kBlockBytes;
      out += run * kBlockBytes;
      blocks -= run;
      row = 0;
    }
    WipeBlocks(pages, most_pages);
  }
};
static_assert(offsetof(PagedTable, pages) - offsetof(PagedTable, state) == kPagesOffset);

}  // namespace aesni
