// The addon's exports. Only lib/backends/native uses them; they are not part of the package's API.
#include "binding/addon.h"

#include "binding/batches.h"
#include "binding/ciphers.h"
#include "binding/jobs.h"
#include "binding/keys.h"
#include "binding/relay.h"
#include "binding/revision.h"
#include "modes/self_test.h"
#include "system/memory.h"

namespace aesni {
namespace {

// selectTier(number) gives undefined, or why this processor cannot run that tier, or null if the
// tier fails its self-test.
Napi::Value SelectTier(const Napi::CallbackInfo& info) {
  Addon& addon = *static_cast<Addon*>(info.Data());
  const size_t number = info[0].IsNumber() ? info[0].As<Napi::Number>().Uint32Value() : kTierCount;
  const char* obstacle =
      number < kTierCount ? WhyUnavailable(static_cast<Tier>(number)) : "there is no such tier";
  if (obstacle != nullptr) return Napi::String::New(info.Env(), obstacle);
  if (!PassesSelfTest(static_cast<Tier>(number))) return info.Env().Null();
  addon.tier = static_cast<Tier>(number);
  addon.has_tier = true;
  return info.Env().Undefined();
}

void DestroyAddon(Napi::Env env, Addon* addon) {
  if (addon->relay != nullptr) napi_delete_reference(env, addon->relay);
  addon->~Addon();
  Wipe(addon, sizeof(Addon));
  FreeSecretPages(addon, sizeof(Addon));
}

struct Export {
  const char* name;
  napi_callback direct;
  napi_callback relayed;
};

template <Result (*kOperation)(Call&)>
constexpr Export ExportOf(const char* name) {
  return {name, Entry<kOperation>, Relayed<Entry<kOperation>>};
}

constexpr Export kOperations[] = {
    ExportOf<OpenCipher>("openCipher"), ExportOf<AddAad>("addAad"),
    ExportOf<Update>("update"),         ExportOf<Final>("final"),
    ExportOf<Close>("close"),           ExportOf<Watch>("watch"),
    ExportOf<Collect>("collect"),       ExportOf<OpenKey>("openKey"),
    ExportOf<Crypt>("crypt"),           ExportOf<CryptBox>("cryptBox"),
    ExportOf<CryptOnce>("cryptOnce"),   ExportOf<CryptMany>("cryptMany"),
    ExportOf<Listen>("listen"),         ExportOf<StartJob>("startJob"),
    ExportOf<CancelJob>("cancelJob"),
};

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  void* memory = AllocateSecretPages(sizeof(Addon));
  if (memory == nullptr) {
    // Raw Node-API, because Napi::Error would make the binary need libstdc++.
    napi_throw_error(env, nullptr, "out of memory");
    return exports;
  }
  auto* addon = new (memory) Addon(env);
  env.SetInstanceData<Addon, DestroyAddon>(addon);

  // The addon owns the mailbox, so detaching the buffer cannot free it.
  napi_value mailbox = nullptr;
  const bool is_shared = napi_create_external_arraybuffer(env, &addon->mailbox, sizeof(Mailbox),
                                                          nullptr, nullptr, &mailbox) == napi_ok;
  if (!is_shared && !CreateRelay(*addon, mailbox)) {
    napi_throw_error(env, nullptr, "the runtime gave no ArrayBuffer");
    return exports;
  }
  exports.Set("mailbox", mailbox);
  exports.Set("selectTier", Napi::Function::New<SelectTier>(env, "selectTier", addon));
  exports.Set("canHoldStores", Napi::Boolean::New(env, BackingStore::IsAvailable()));
  exports.DefineProperty(
      Napi::PropertyDescriptor::Value("revision", Napi::String::New(env, kRevision)));
  for (const auto& [name, direct, relayed] : kOperations) {
    const napi_callback callback = is_shared ? direct : relayed;
    napi_value function = nullptr;
    if (napi_create_function(env, name, NAPI_AUTO_LENGTH, callback, addon, &function) == napi_ok) {
      exports.Set(name, function);
    }
  }
  return exports;
}

}  // namespace

NODE_API_MODULE(aesni, Init)

}  // namespace aesni
