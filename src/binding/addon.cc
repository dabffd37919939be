// The addon's exports. Only lib/backends/native uses them; they are not part of the package's API.
#include "binding/addon.h"

#include "binding/batches.h"
#include "binding/ciphers.h"
#include "binding/jobs.h"
#include "binding/keys.h"
#include "modes/self_test.h"
#include "system/memory.h"

namespace aesni {
namespace {

// selectTier(number) gives undefined, or why that tier cannot be used.
Napi::Value SelectTier(const Napi::CallbackInfo& info) {
  Addon& addon = *static_cast<Addon*>(info.Data());
  const size_t number = info[0].IsNumber() ? info[0].As<Napi::Number>().Uint32Value() : kTierCount;
  const char* obstacle =
      number < kTierCount ? WhyUnavailable(static_cast<Tier>(number)) : "there is no such tier";
  if (obstacle == nullptr && !PassesSelfTest(static_cast<Tier>(number))) {
    obstacle = "it gave wrong answers in its self-test";
  }
  if (obstacle != nullptr) return Napi::String::New(info.Env(), obstacle);
  addon.tier = static_cast<Tier>(number);
  addon.has_tier = true;
  return info.Env().Undefined();
}

void DestroyAddon(Napi::Env /*env*/, Addon* addon) {
  addon->~Addon();
  Wipe(addon, sizeof(Addon));
  FreeSecretPages(addon, sizeof(Addon));
}

struct Export {
  const char* name;
  napi_callback function;
};

constexpr Export kOperations[] = {
    {"openCipher", Entry<OpenCipher>}, {"addAad", Entry<AddAad>},
    {"update", Entry<Update>},         {"final", Entry<Final>},
    {"close", Entry<Close>},           {"watch", Entry<Watch>},
    {"collect", Entry<Collect>},       {"openKey", Entry<OpenKey>},
    {"crypt", Entry<Crypt>},           {"cryptBox", Entry<CryptBox>},
    {"cryptOnce", Entry<CryptOnce>},   {"cryptMany", Entry<CryptMany>},
    {"listen", Entry<Listen>},         {"startJob", Entry<StartJob>},
    {"cancelJob", Entry<CancelJob>},
};

Napi::Object Init(Napi::Env env, Napi::Object exports) {
  void* memory = AllocateSecretPages(sizeof(Addon));
  if (memory == nullptr) {
    Napi::Error::New(env, "out of memory").ThrowAsJavaScriptException();
    return exports;
  }
  auto* addon = new (memory) Addon(env);
  env.SetInstanceData<Addon, DestroyAddon>(addon);

  // The addon owns the mailbox, so detaching the buffer cannot free it.
  exports.Set("mailbox", Napi::ArrayBuffer::New(env, &addon->mailbox, sizeof(Mailbox)));
  exports.Set("selectTier", Napi::Function::New<SelectTier>(env, "selectTier", addon));
  const CpuIdentity& cpu = IdentityOfThisCpu();
  exports.DefineProperties({
      Napi::PropertyDescriptor::Value("cpuVendor",
                                      Napi::String::New(env, cpu.vendor, sizeof(cpu.vendor))),
      Napi::PropertyDescriptor::Value("cpuSignature", Napi::Number::New(env, cpu.signature)),
  });
  for (const auto& [name, callback] : kOperations) {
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
