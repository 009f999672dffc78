// Debug information for code that moves to another function, or into a frame.

#ifndef FERMATA_SUPPORT_DEBUGINFO_H
#define FERMATA_SUPPORT_DEBUGINFO_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace fermata {

/// The file of \p Scope, with its directory.
std::string fullPath(const llvm::DIScope &Scope);

/// A subprogram with the name of \p Original and the symbol of \p Copy, or null
/// if the original has none.
llvm::DISubprogram *createSubprogramForCopy(const llvm::Function &Original,
                                            const llvm::Function &Copy);

/// Lists variables and labels in \p Program, so that a debugger knows them, as
/// optimized out, even where no code refers to them.
void retainNodes(llvm::DISubprogram &Program,
                 llvm::ArrayRef<llvm::Metadata *> Nodes);

/// \p V in another scope, or as another parameter; 0 makes it a local.
llvm::DILocalVariable *redeclare(const llvm::DILocalVariable &V,
                                 llvm::DILocalScope *Scope, unsigned Parameter);

void turnIntoLocals(
    llvm::Function &F,
    const llvm::SmallPtrSetImpl<llvm::DILocalVariable *> &Parameters);

/// Moves the debug information of copied instructions into the subprogram of
/// the copy. All other metadata stays shared with the original.
class DebugInfoMapper {
public:
  DebugInfoMapper(const llvm::Function &From, const llvm::Function &To);

  /// Leaves operands alone, also those of the records attached to \p Copy.
  void remap(llvm::Instruction &Copy);

  template <typename T> T *map(T *Node) {
    shareWithin(Node);
    return llvm::cast<T>(mapper().mapMDNode(*Node));
  }

private:
  llvm::ValueMapper mapper() { return {Map, llvm::RF_IgnoreMissingLocals}; }
  /// Maps the types and foreign scopes that \p Root leads to onto themselves.
  void shareWithin(const llvm::MDNode *Root);

  llvm::DISubprogram *Original;
  llvm::ValueToValueMapTy Map;
  llvm::SmallPtrSet<const llvm::MDNode *, 32> Searched;
  /// The branches of one loop must go on sharing its identifier.
  llvm::DenseMap<llvm::MDNode *, llvm::MDNode *> Loops;
};

/// Describes the variables in \p Local as lying at \p Offset from \p Frame.
void describeFrameObject(llvm::AllocaInst &Local, llvm::Instruction &Frame,
                         uint64_t Offset);

/// Replaces the values that \p Record refers to. Where \p Find gives null, the
/// variable reads as optimized out.
void relocateRecord(llvm::DbgVariableRecord &Record,
                    llvm::function_ref<llvm::Value *(llvm::Value *)> Find);

} // namespace fermata

#endif // FERMATA_SUPPORT_DEBUGINFO_H
