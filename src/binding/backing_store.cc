#include "binding/backing_store.h"

#ifdef __linux__

// Weak, so that the addon loads in a host without them. The first name does not say whose
// shared_ptr it returns, but the second has libstdc++'s among its parameters.
#define AESNI_V8_FUNCTION(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
aesni::BackingStore V8GetBackingStore(napi_value array_buffer)
    AESNI_V8_FUNCTION("_ZN2v811ArrayBuffer15GetBackingStoreEv");
void V8NewArrayBuffer()
    AESNI_V8_FUNCTION("_ZN2v811ArrayBuffer3NewEPNS_7IsolateESt10shared_ptrINS_12BackingStoreEE");

namespace aesni {

// libstdc++'s _Sp_counted_base.
class BackingStore::Counts {
 public:
  void Release() {
    if (__atomic_sub_fetch(&owners_, 1, __ATOMIC_ACQ_REL) > 0) return;
    methods_->free_object(this);
    if (__atomic_sub_fetch(&observers_, 1, __ATOMIC_ACQ_REL) == 0) methods_->free_counts(this);
  }

 private:
  struct VirtualTable {
    void* destructors[2];
    void (*free_object)(Counts*);
    void (*free_counts)(Counts*);
  };

  const VirtualTable* methods_;
  int owners_;
  int observers_;
};

bool BackingStore::IsAvailable() {
  return V8GetBackingStore != nullptr && V8NewArrayBuffer != nullptr;
}

BackingStore BackingStore::Of(napi_env env, napi_value view) {
  napi_value buffer = nullptr;
  bool can_detach = false;
  if (napi_get_typedarray_info(env, view, nullptr, nullptr, nullptr, &buffer, nullptr) != napi_ok ||
      napi_is_arraybuffer(env, buffer, &can_detach) != napi_ok || !can_detach) {
    return {};
  }
  return V8GetBackingStore(buffer);
}

BackingStore::~BackingStore() {
  if (counts_ != nullptr) counts_->Release();
}

}  // namespace aesni

#else

namespace aesni {

bool BackingStore::IsAvailable() { return false; }
BackingStore BackingStore::Of(napi_env /*env*/, napi_value /*view*/) { return {}; }
BackingStore::~BackingStore() = default;

}  // namespace aesni

#endif
