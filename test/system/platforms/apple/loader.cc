// A Linux addon that stands in for dyld. It puts a Mach-O addon in memory, by the steps in the file
// that MACHO_PLAN names, and passes Node's calls on to it.
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <string>

#include "libsystem.h"

namespace {

char* image;
std::map<std::string, void*> exported;

// C names have a leading underscore in Mach-O.
void* Import(const std::string& name) {
  const bool is_nodes = name.rfind("_napi_", 0) == 0 || name.rfind("_node_api_", 0) == 0;
  void* address = is_nodes ? dlsym(RTLD_DEFAULT, &name[1]) : FromLibSystem(name);
  Require(address != nullptr, "unknown import " + name);
  return address;
}

void Follow(const std::string& verb, size_t address, int64_t amount, int64_t offset,
            const std::string& name) {
  if (verb == "reserve") {
    image = static_cast<char*>(
        mmap(nullptr, amount, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    Require(image != MAP_FAILED, "no room for the image");
    return;
  }
  char* place = image + address;
  auto* pointer = reinterpret_cast<uintptr_t*>(place);
  if (verb == "read") {
    std::ifstream file(name, std::ios::binary);
    Require(file.seekg(offset).read(place, amount).good(), "cannot read " + name);
  } else if (verb == "rebase") {
    *pointer += reinterpret_cast<uintptr_t>(image);
  } else if (verb == "bind") {
    *pointer = reinterpret_cast<uintptr_t>(Import(name)) + amount;
  } else if (verb == "protect") {
    const int access = (name[0] == 'r' ? PROT_READ : 0) | (name[1] == 'w' ? PROT_WRITE : 0) |
                       (name[2] == 'x' ? PROT_EXEC : 0);
    __builtin___clear_cache(place, place + amount);
    Require(mprotect(place, amount, access) == 0, "a segment does not start on a page");
  } else {
    Require(verb == "export", "unknown step " + verb);
    exported[name] = place;
  }
}

bool Load() {
  std::ifstream plan(std::getenv("MACHO_PLAN"));
  std::string verb;
  std::string name;
  size_t address = 0;
  int64_t amount = 0;
  int64_t offset = 0;
  while (std::getline(plan >> verb >> address >> amount >> offset >> std::ws, name)) {
    Follow(verb, address, amount, offset, name);
  }
  Require(plan.eof(), "cannot read the plan");
  return true;
}

template <typename Function>
Function* Export(const std::string& name) {
  Require(exported.count(name) > 0, "no export " + name);
  return reinterpret_cast<Function*>(exported.at(name));
}

// Once for the process, as with dyld, however many threads load the addon.
const bool kIsLoaded = Load();

}  // namespace

extern "C" int32_t node_api_module_get_api_version_v1() {
  return Export<int32_t()>("_node_api_module_get_api_version_v1")();
}

extern "C" void* napi_register_module_v1(void* env, void* exports) {
  return Export<void*(void*, void*)>("_napi_register_module_v1")(env, exports);
}
