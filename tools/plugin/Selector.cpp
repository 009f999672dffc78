// A plugin for any version of LLVM. It loads llvm-MAJOR/libFermata.so from its
// own folder, and so links to no LLVM and includes none of its headers.

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>

/// Stands for PassPluginLibraryInfo, whose size depends on the version. Like
/// that, it is returned in the caller's memory, and it is never copied.
// NOLINTNEXTLINE(misc-use-internal-linkage): An exported function returns it.
struct PluginInfo {
  PluginInfo(const PluginInfo &) = delete;
};

static PluginInfo (*GetPluginInfo)();

[[noreturn]] static void refuse(const std::string &Problem) {
  std::fprintf(stderr, "error: Fermata supports LLVM %s, but %s\n",
               FERMATA_LLVM_VERSIONS, Problem.c_str());
  std::_Exit(1);
}

/// The plugin's options must exist before the host reads its command line.
[[gnu::constructor]] static void loadPlugin() {
  auto *GetVersion =
      reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
          dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  if (!GetVersion)
    refuse("this program has an older one, or none as a shared library");
  unsigned Major = 0;
  GetVersion(&Major, nullptr, nullptr);

  Dl_info Self;
  dladdr(static_cast<void *>(&GetPluginInfo), &Self);
  std::string Version = std::to_string(Major);
  std::filesystem::path Path =
      std::filesystem::canonical(Self.dli_fname).parent_path() /
      ("llvm-" + Version) / "libFermata.so";
  void *Plugin = dlopen(Path.c_str(), RTLD_LAZY);
  void *Entry = Plugin ? dlsym(Plugin, "llvmGetPassPluginInfo") : nullptr;
  if (!Entry)
    refuse("has no plugin for LLVM " + Version + ": " + dlerror());
  GetPluginInfo = reinterpret_cast<PluginInfo (*)()>(Entry);
}

extern "C" PluginInfo llvmGetPassPluginInfo() { return GetPluginInfo(); }
