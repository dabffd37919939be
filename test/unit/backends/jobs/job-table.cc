// Prints how many numbers the table compares to find each of 20,000 jobs.
#include <cstdio>
#include <vector>

#include "binding/job_table.h"

static size_t comparisons = 0;

struct CountedId {
  uint32_t value;
  operator uint32_t() const { return value; }
  bool operator!=(uint32_t other) const {
    comparisons++;
    return value != other;
  }
};

struct Item {
  CountedId id;
  Item* next;
};

int main() {
  std::vector<Item> items(20000);
  aesni::JobTable<Item> table;
  uint32_t id = 123456;
  for (Item& item : items) {
    item.id.value = id++;
    if (!table.Add(item)) return 1;
  }
  for (Item& item : items) {
    if (table.Find(item.id) != &item) return 2;
  }
  table.ForEach([&](Item& item) { table.Remove(item); });
  if (!table.empty() || table.Find(items[0].id) != nullptr) return 3;
  std::printf("%zu", comparisons);
}
