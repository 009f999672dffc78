// Rewrites debug records so that a debugger still shows a coroutine's variables
// after the split. For a value that is spilled at offset 24,
//
//   #dbg_value(i64 %x, !x, !DIExpression())
//
// is followed, in short, by
//
//   #dbg_value(ptr %frame, !x, !DIExpression(plus_uconst 24, deref))
//   ...
//   #dbg_value(ptr poison, !x, !DIExpression())
//
// The frame location starts once the field is written, and ends where another
// field may reuse the bytes. It is repeated at each reentry in between, because
// an entry does not contain the records that came before the suspend.

#ifndef FERMATA_LOWER_DEBUG_VARIABLES_H
#define FERMATA_LOWER_DEBUG_VARIABLES_H

#include "Lower/Debug/Bindings.h"
#include "Support/DebugInfo.h"

namespace fermata {

class DebugVariables {
public:
  /// Must run before the body is rewritten, while \p Live and \p Plan still
  /// match it. Inserts the records that end locations now, so that they come
  /// before the spills that reuse the bytes.
  DebugVariables(const Coroutine &C, const Liveness &Live,
                 const FramePlan &Plan);

  /// Inserts the records that start locations. Call it once the spills are in
  /// place, since each record must follow the store to its field.
  void finishBody() const;

  /// A reentry of the unsplit body, and its copy in an entry.
  struct CopiedReentry {
    unsigned State;
    llvm::BasicBlock *Original, *Copy;
  };

  /// Adds variable records and resume labels to the entry in which \p Dispatch
  /// chooses among \p Reentries.
  void describeEntry(llvm::Instruction &Dispatch, llvm::Value *Frame,
                     llvm::ArrayRef<CopiedReentry> Reentries,
                     DebugInfoMapper &Metadata) const;

private:
  class RecordPlacer;

  void describeFrame(const Liveness &Live, const FramePlan &Plan,
                     llvm::DILocalVariable *Promise);
  void describePermanent(llvm::ArrayRef<Binding> List,
                         llvm::Instruction &Before, llvm::Value *Frame) const;
  void describeParameters(llvm::Instruction &Dispatch, llvm::Value *Frame,
                          llvm::ArrayRef<CopiedReentry> Reentries,
                          DebugInfoMapper &Metadata) const;

  const Coroutine &C;
  std::vector<Binding> Bindings;
  /// The bindings that are valid for as long as the frame exists.
  std::vector<Binding> Permanent;
  /// The records for finishBody() to insert, each before its instruction.
  std::vector<std::pair<const Binding *, llvm::Instruction *>> Starts;
  /// For each reentry, the bindings of the parameters that are in the frame.
  /// describeParameters() inserts their records into each entry.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<const Binding *>>
      Parameters;
  llvm::SmallVector<llvm::DebugLoc> SuspendLocations;
  /// The variables `__coro_live` and `__coro_table`. They are listed in the
  /// destroy function, so that a debugger script can get from there to their
  /// types.
  llvm::DILocalVariable *LiveLocals = nullptr, *Table = nullptr;
};

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_VARIABLES_H
