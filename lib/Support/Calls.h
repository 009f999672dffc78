// Creating, replacing, inlining and classifying calls.

#ifndef FERMATA_SUPPORT_CALLS_H
#define FERMATA_SUPPORT_CALLS_H

#include "Support/IR.h"

namespace fermata {

/// Calls \p Callee in its own convention, and with a location if it needs one.
llvm::CallInst *createCall(llvm::IRBuilderBase &B, llvm::Function *Callee,
                           llvm::ArrayRef<llvm::Value *> Arguments);

/// Replaces a call or invoke by one of the same kind to \p Callee.
llvm::CallBase *replaceCall(llvm::CallBase *Old, llvm::FunctionCallee Callee,
                            llvm::ArrayRef<llvm::Value *> Arguments);

/// Replaces \p Old by a call of \p Callee with one more argument.
llvm::CallBase *replaceCallWithExtra(llvm::CallBase &Old,
                                     llvm::Function *Callee,
                                     llvm::Value *Extra);

/// Makes a copy of \p Call, which runs in its place if \p Condition holds.
llvm::CallBase &copyCallIf(llvm::Value *Condition, llvm::CallBase &Call,
                           llvm::MDNode *Weights = nullptr);

/// Ends the block of \p B by returning what \p Callee makes of this function's
/// arguments, with \p Last as its last one.
llvm::CallInst *createForwardingCall(llvm::IRBuilderBase &B,
                                     llvm::Function &Callee, llvm::Value *Last);

/// Where code goes that runs when \p Call has returned. May split an edge.
llvm::BasicBlock::iterator afterCall(llvm::CallBase *Call);

/// Whether the callee's code would mean the same in the caller, which may be
/// built for another processor. inlineCall does not ask.
bool isSafeToInline(llvm::CallBase &Call);

/// Returns whether \p Call could be inlined.
bool inlineCall(llvm::CallBase &Call);

/// Whether \p I runs code that is not spelled out here: it is a call, but not
/// of an intrinsic or a barrier.
bool isRealCall(const llvm::Instruction &I);

/// Whether \p I neither throws, nor runs other code, nor may hand memory to
/// another thread. Alias analysis does not tell the last of a call.
bool isSimpleStep(const llvm::Instruction &I);

/// A longjmp into such a function takes a path that its blocks do not show.
bool callsSetjmp(const llvm::Function &F);

/// Takes back the promise of `tail` calls not to touch the caller's stack.
void clearTailCalls(llvm::Function &F);

/// Makes \p Call a tail call of a resume function. If the callee transfers to
/// other coroutines, the stack would grow without a guarantee; its own
/// `musttail` calls then show that the target can give one.
void makeTailCallToResume(llvm::CallInst &Call);

} // namespace fermata

#endif // FERMATA_SUPPORT_CALLS_H
