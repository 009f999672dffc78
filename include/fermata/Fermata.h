// Fermata's public interface.

#ifndef FERMATA_FERMATA_H
#define FERMATA_FERMATA_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace fermata {

/// Makes every standard pipeline that \p Builder builds from now on lower
/// coroutines with Fermata, and lets it parse the pass name "fermata".
///
/// Input that cannot be lowered is reported as an error to the diagnostic
/// handler of its LLVMContext, and the function's body becomes `unreachable`.
void registerPasses(llvm::PassBuilder &Builder);

/// Adapts the coroutine intrinsics and lifetime markers that Swift's compiler
/// emits to this LLVM. Call it before anything verifies \p M. It keeps the
/// meaning of any valid module.
void upgradeSwiftModule(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_FERMATA_H
