// Swift 6.3 is built on a fork of LLVM 21. Four coroutine intrinsics have
// another signature there, and lifetime markers have looser rules. LLVM's own
// reader upgrades neither in full.
//
// fermata/Fermata.h declares upgradeSwiftModule(), which does.

#ifndef FERMATA_LOWER_PREPARE_SWIFTDIALECT_H
#define FERMATA_LOWER_PREPARE_SWIFTDIALECT_H

#include "llvm/IR/Module.h"

namespace fermata {

/// Whether \p M defines or calls a function in one of Swift's conventions.
bool mayHoldSwift(const llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_SWIFTDIALECT_H
