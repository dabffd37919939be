// Keeps an ArrayBuffer's memory from being freed. Node-API cannot: a reference keeps the object,
// which JavaScript may detach. So this takes a share of V8's backing store, which is outside
// Node-API's promise. lib/backends/native/job-memory.js says on which hosts that is enough.
#pragma once

#include <node_api.h>

namespace aesni {

// Laid out as libstdc++'s std::shared_ptr<v8::BackingStore>, without needing that library.
class BackingStore {
 public:
  // Whether the host has V8, built with libstdc++.
  static bool IsAvailable();
  // Empty for a view of shared memory, which cannot be detached. Needs IsAvailable.
  static BackingStore Of(napi_env env, napi_value view);

  BackingStore() = default;
  BackingStore(const BackingStore&) = delete;
  ~BackingStore();

 private:
  class Counts;

  [[maybe_unused]] void* store_ = nullptr;
  Counts* counts_ = nullptr;
};

}  // namespace aesni
