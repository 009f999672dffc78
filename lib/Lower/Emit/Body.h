// The body of a coroutine on its way to becoming functions, in three steps:
//
//  1. The constructor rewrites it to use the frame. An object becomes an
//  address
//     in the frame, and a spilled value is stored where it is defined.
//  2. The emitter of the ABI cuts it at its suspends, and copyInto() copies
//  into
//     each entry the blocks that this entry reaches.
//  3. reduceToRamp() deletes what only entries reach.

#ifndef FERMATA_LOWER_EMIT_BODY_H
#define FERMATA_LOWER_EMIT_BODY_H

#include "Lower/Debug/Variables.h"
#include "Lower/Emit/Profile.h"
#include "Lower/Frame/FramePlan.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"

namespace fermata {

class Body {
public:
  /// Moves objects into the frame, and stores each spilled value where it is
  /// defined. The frame's address is still coro.begin.
  Body(const Coroutine &C, const Liveness &Live, const FramePlan &Plan,
       const llvm::TargetTransformInfo &Target);

  const Coroutine &C;
  const Liveness &Live;
  const FramePlan &Plan;
  const llvm::TargetTransformInfo &Target;
  const DebugVariables Debug;
  const ReentryCounts Profile;

  /// A new function for resumed code.
  llvm::Function *declareEntry(llvm::FunctionType *Type,
                               const llvm::Twine &Suffix) const;

  struct Reentry {
    unsigned State;
    llvm::BasicBlock *Block;
  };

  /// Fills the rest of the function that \p B stands in with what \p Reentries
  /// reach, chosen by the frame's state if there are several. Intrinsics are
  /// copied for the emitter to lower, and a transfer becomes a tail call.
  /// \p Resumed is the result of the suspend, in the ABIs that have one.
  void copyInto(llvm::IRBuilderBase &B, llvm::Value *Frame,
                llvm::ArrayRef<Reentry> Reentries,
                llvm::Value *Resumed = nullptr) const;

  /// Makes \p Call, which a return follows, a tail call: a guaranteed one where
  /// the target has them.
  void makeTailCall(llvm::CallInst &Call) const;

  /// Whether \p I lies in a resumed block, but only the ramp needs it.
  bool isLeftOut(const llvm::Instruction &I) const {
    return LeftOut.contains(&I);
  }

  /// Deletes all but the ramp, whose frame lies at \p Frame, and what is left
  /// of the intrinsics that all ABIs share.
  void reduceToRamp(llvm::Value *Frame) const;

  llvm::Value *address(llvm::IRBuilderBase &B, llvm::Value *Frame,
                       const Field &F) const;

  llvm::ConstantInt *stateValue(unsigned State) const;

  /// A switch on the state of \p Frame, with no cases yet.
  llvm::SwitchInst *createStateSwitch(llvm::IRBuilderBase &B,
                                      llvm::Value *Frame) const;

private:
  void restartLifetimes() const;
  void poisonDeadBytes() const;
  void spill(const Field &F, const llvm::DominatorTree &Tree) const;
  void moveIntoFrame(const Field &F) const;

  llvm::DenseSet<const llvm::Instruction *> LeftOut;
  bool EntriesNeverThrow;
  mutable bool HasWarnedOfTailCall = false;
};

/// Removes \p From and the rest of its block. Unlike LLVM's utilities it keeps
/// every phi, because the plan may refer to it.
void cutBlockAt(llvm::Instruction *From);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_BODY_H
