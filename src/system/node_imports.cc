// Finds Node-API on Windows. An import table would name node.exe, and so fail in any other host.
#ifdef _WIN32
#include <windows.h>

struct NodeImport {
  const char* name;
  FARPROC address;
};

// scripts/prebuilds/windows.js writes this table, and for each row a function that jumps to its
// address. A null name ends it.
extern "C" NodeImport aesni_node_imports[];

static bool ImportFrom(HMODULE host) {
  if (host == nullptr) return false;
  for (NodeImport* row = aesni_node_imports; row->name != nullptr; row++) {
    row->address = GetProcAddress(host, row->name);
    if (row->address == nullptr) return false;
  }
  return true;
}

// If this fails, so does loading, and the package falls back to node:crypto.
extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
  return reason != DLL_PROCESS_ATTACH || ImportFrom(GetModuleHandleW(nullptr)) ||
         ImportFrom(GetModuleHandleW(L"libnode.dll"));
}
#endif
