// Adds the runtime of the frame cache, Runtime.inc, to a module. Each object
// has a copy, and the linker keeps one for each program or shared library.

#ifndef FERMATA_OPTIMIZE_CACHE_RUNTIME_H
#define FERMATA_OPTIMIZE_CACHE_RUNTIME_H

#include "llvm/IR/Module.h"
#include <memory>
#include <string>

namespace fermata {

class CacheRuntime {
public:
  explicit CacheRuntime(llvm::Module &M);

  /// Declares the function \p Name of Runtime.inc in the module.
  llvm::Function *declareFunction(llvm::StringRef Name);

  /// Defines the declared functions and all that they use. Each call of an
  /// `alwaysinline` function is inlined.
  void linkDefinitions() &&;

private:
  llvm::Module &M;
  /// Starts the name of each symbol.
  std::string Prefix;
  std::unique_ptr<llvm::Module> Runtime;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_CACHE_RUNTIME_H
