// Runs a reader under LLVM's crash recovery.

#include "Bitcode.h"
#include "Support/Host.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;

void fermata::blameCrashOn(StringRef Path, function_ref<void()> Read) {
  // A damaged length field can make the reader run out of memory. Turn that
  // into a crash, so that it is reported in the same way.
  install_bad_alloc_error_handler([](void *, const char *, bool) { abort(); });
  CrashRecoveryContext::Enable();
  if (!CrashRecoveryContext().RunSafely(Read))
    exitWithError(Path + ": the file is damaged: LLVM cannot read it");
  CrashRecoveryContext::Disable();
  remove_bad_alloc_error_handler();
}
