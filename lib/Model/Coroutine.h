// A coroutine in normal form. The lowering makes this form, and both it and the
// optimizer read it:
//
//  - Every block is reachable.
//  - coro.begin, each coro.end and each transfer is the last call in its block.
//    Each coro.save and coro.free is the first.
//  - A suspend ends its block, and each way on from it has a block of its own.
//  - A value that an invoke defines can be stored in its normal destination.
//  - All memory that may cross a suspend is a static alloca.
//
// docs/walkthrough.md shows an example, and explains the terms.

#ifndef FERMATA_MODEL_COROUTINE_H
#define FERMATA_MODEL_COROUTINE_H

#include "Support/IR.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

namespace fermata {

enum class Abi : uint8_t { Switch, Retcon, RetconOnce, Async };

struct Suspend {
  llvm::AnyCoroSuspendInst *Call = nullptr;
  /// Null at a final suspend.
  llvm::BasicBlock *Resume = nullptr;

  /// In the other ABIs, stands for the result of Call after resumption.
  llvm::Instruction *Result = nullptr;

  // Only in the switch ABI:
  llvm::CoroSaveInst *Save = nullptr;
  /// Null where the coroutine must not be destroyed.
  llvm::BasicBlock *Destroy = nullptr;
  /// Runs on the way out to the caller or resumer.
  llvm::BasicBlock *Exit = nullptr;
  bool IsFinal = false;
  /// The coroutine can go on from Save without suspending.
  bool MayDecline = false;

  /// Those of Resume and Destroy that exist: the blocks where an entry starts.
  llvm::SmallVector<llvm::BasicBlock *, 2> reentries() const;
};

struct Coroutine {
  llvm::Function &F;
  Abi Kind;
  llvm::AnyCoroIdInst *Id;
  llvm::CoroBeginInst *Begin;
  /// The position of a suspend is its state number.
  llvm::SmallVector<Suspend> Suspends{};
  /// The blocks that can run in the first call, and in a later one.
  BlockSet Ramp{}, Resumed{};
  /// Blocks where the frame may be freed, or in the hands of another thread, so
  /// that the lowering must not read it.
  llvm::DenseSet<const llvm::BasicBlock *> FrameUnavailable{};
};

/// Describes a function that is in normal form.
Coroutine recognize(llvm::Function &F);

/// Where control can go from \p BB after a resumption.
llvm::SmallVector<llvm::BasicBlock *, 4>
resumedSuccessors(llvm::BasicBlock *BB);

/// Where control can go from \p BB within one call of an entry. A suspend leads
/// only to its exit, and a transfer nowhere.
llvm::SmallVector<llvm::BasicBlock *, 4>
successorsInEntry(llvm::BasicBlock *BB);

/// The coro.end that \p BB ends with, if any.
llvm::AnyCoroEndInst *endOf(llvm::BasicBlock *BB);

/// The call that ends \p BB by resuming another coroutine, if any.
llvm::CallInst *transferOf(llvm::BasicBlock *BB);

/// The blocks on the paths from the save of \p Suspend to \p Suspend. There the
/// handle is published: other code may resume or destroy the coroutine.
BlockSet publishingBlocks(llvm::CoroSuspendInst &Suspend);

/// The calls between each save of \p F and its suspend.
llvm::SmallVector<llvm::CallBase *> publishingCalls(llvm::Function &F);

/// The blocks that can run from a coro.free on.
BlockSet blocksAfterFree(llvm::Function &F);

/// The state of a switched-resume coroutine that has run to its end.
std::optional<unsigned> findFinalState(const Coroutine &C);

// These hold from preparation until the split, in normal form or not.

struct PromiseLayout {
  uint64_t Size = 0;
  llvm::Align Alignment;
};
PromiseLayout getPromiseLayout(const llvm::Function &F);

/// Whether the frame comes straight from the global operator new, and goes
/// straight to the global operator delete.
bool usesGlobalAllocator(const llvm::Function &F);

} // namespace fermata

#endif // FERMATA_MODEL_COROUTINE_H
