#include "modes/counter_cache.h"

#include "modes/paged_table.h"

namespace aesni {

Block RunWithCounterCache(const Key& key, const Kernel& kernel, Block counter, Block hash,
                          const uint8_t* in, uint8_t* out, size_t blocks) {
  const size_t row = counter.low() % kPageBlocks;
  Block page_start = counter ^ Block(row, 0);
  PagedTable table;
  table.state.hash = hash;
  table.state.counter = page_start;
  key.kernels->counter_rows(&key.encrypt, &table.state, nullptr, table.rows->bytes(), kPageBlocks);
  table.Run(kernel, key.encrypt, row, in, out, blocks, [&](size_t count) {
    table.state.counter = page_start;
    key.kernels->counter_pages(&key.encrypt, &table.state, nullptr, table.pages->bytes(), count);
    for (size_t i = 0; i < count; i++) table.pages[i] ^= table.rows[0];
    page_start = page_start.Add128(count * kPageBlocks);
  });
  hash = table.state.hash;
  Wipe(&table, offsetof(PagedTable, pages));
  return hash;
}

}  // namespace aesni
