// Finds a job by its number in constant time. Numbers are consecutive, so they need no hashing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace aesni {

// An Item has an `id`, and a `next` that is the table's to use.
template <typename Item>
class JobTable {
 public:
  JobTable() = default;
  JobTable(const JobTable&) = delete;
  ~JobTable() { Clear(); }

  bool empty() const { return count_ == 0; }

  // False if memory has run out.
  bool Add(Item& item) {
    if (count_ == size_ && !Grow()) return false;
    Link(item);
    count_++;
    return true;
  }

  Item* Find(uint32_t id) const {
    Item* item = empty() ? nullptr : ChainOf(id);
    while (item != nullptr && item->id != id) item = item->next;
    return item;
  }

  // The item must be in the table.
  void Remove(Item& item) {
    Item** link = &ChainOf(item.id);
    while (*link != &item) link = &(*link)->next;
    *link = item.next;
    count_--;
  }

  // `visit` may remove the item that it is given.
  template <typename Visit>
  void ForEach(Visit visit) {
    VisitChains(chains_, size_, visit);
  }

  void Clear() {
    std::free(chains_);
    chains_ = nullptr;
    size_ = count_ = 0;
  }

 private:
  static constexpr size_t kFirstSize = 16;

  struct Chain {
    Item* first;
  };

  template <typename Visit>
  static void VisitChains(Chain* chains, size_t size, Visit visit) {
    for (size_t index = 0; index < size; index++) {
      for (Item* item = chains[index].first; item != nullptr;) {
        Item* next = item->next;
        visit(*item);
        item = next;
      }
    }
  }

  Item*& ChainOf(uint32_t id) const { return chains_[id & (size_ - 1)].first; }

  void Link(Item& item) {
    item.next = ChainOf(item.id);
    ChainOf(item.id) = &item;
  }

  bool Grow() {
    Chain* const old_chains = chains_;
    const size_t old_size = size_;
    const size_t size = old_size > 0 ? 2 * old_size : kFirstSize;
    void* memory = std::calloc(size, sizeof(Chain));
    if (memory == nullptr) return false;
    chains_ = static_cast<Chain*>(memory);
    size_ = size;
    VisitChains(old_chains, old_size, [this](Item& item) { Link(item); });
    std::free(old_chains);
    return true;
  }

  Chain* chains_ = nullptr;
  size_t size_ = 0;  // A power of two, once there is an item.
  size_t count_ = 0;
};

}  // namespace aesni
