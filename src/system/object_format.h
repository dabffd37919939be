// All that the C++ does differently for ELF, Mach-O and Windows' PE.
#pragma once

#include <cstdlib>  // Defines __GLIBC__.

#if defined(_WIN32)
#include <windows.h>
#elif defined(__MACH__)
#include <dlfcn.h>
#endif

// Links this file's calls of a function to its oldest version. Only glibc has versions.
#if defined(__GLIBC__) && defined(__aarch64__)
#define AESNI_USE_FIRST_VERSION(name) __asm__(".symver " #name ", " #name "@GLIBC_2.17")
#elif defined(__GLIBC__)
#define AESNI_USE_FIRST_VERSION(name) __asm__(".symver " #name ", " #name "@GLIBC_2.2.5")
#else
#define AESNI_USE_FIRST_VERSION(name) static_assert(true)
#endif

// Keeps a symbol of this file from being exported. ELF has exports.map for that, and PE exports
// only what asks to be.
#ifdef __MACH__
#define AESNI_KEEP_PRIVATE(symbol) __asm__(".private_extern _" #symbol)
#else
#define AESNI_KEEP_PRIVATE(symbol) static_assert(true)
#endif

namespace aesni {

// Node unloads an addon when the worker that loaded it ends, but the addon's threads go on. False
// if the system refuses.
inline bool KeepAddonLoaded() {
#if defined(_WIN32)
  HMODULE self = nullptr;
  return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                            reinterpret_cast<LPCWSTR>(&KeepAddonLoaded), &self);
#elif defined(__MACH__)
  Dl_info self;
  return dladdr(reinterpret_cast<const void*>(&KeepAddonLoaded), &self) != 0 &&
         dlopen(self.dli_fname, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD | RTLD_NODELETE) != nullptr;
#else
  return true;  // binding.gyp links with -z nodelete.
#endif
}

}  // namespace aesni
