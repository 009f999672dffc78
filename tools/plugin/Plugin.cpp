// The entry point that clang, opt and lld look for.

#include "Support/Host.h"
#include "fermata/Fermata.h"
#include "llvm-c/Core.h"
#include "llvm/Support/CommandLine.h"
#include <cstdio>
#include <dlfcn.h>

#include FERMATA_PASS_PLUGIN_HEADER

using namespace llvm;

static cl::opt<std::string>
    Build("fermata-build", cl::ReallyHidden,
          cl::desc("Does nothing but change the key of a ThinLTO cache"));

/// A host with another LLVM may crash in the plugin's other constructors, so
/// this runs before them. Such a host has functions of its own, or has lent us
/// those of the wrong version.
[[gnu::constructor(101)]] static void checkHost() {
  unsigned Major = 0;
  LLVMGetVersion(&Major, nullptr, nullptr);
  if (Major == LLVM_VERSION_MAJOR &&
      dlsym(RTLD_DEFAULT, "LLVMContextCreate") == &LLVMContextCreate)
    return;
  std::fprintf(stderr,
               "error: Fermata needs clang, opt or lld of LLVM %d, but was "
               "loaded into another version\n",
               LLVM_VERSION_MAJOR);
  std::_Exit(1);
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Fermata", FERMATA_VERSION,
          fermata::registerPasses};
}
