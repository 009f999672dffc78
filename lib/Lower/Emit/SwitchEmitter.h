// The emitter behind emitSwitch(). Switch.cpp has the ABI. OwnerEntries.cpp has
// the functions that only a SwitchRequest can ask for.

#ifndef FERMATA_LOWER_EMIT_SWITCHEMITTER_H
#define FERMATA_LOWER_EMIT_SWITCHEMITTER_H

#include "Lower/Emit/Switch.h"

namespace fermata {

class SwitchEmitter {
public:
  SwitchEmitter(const Body &Source, const SwitchRequest &Request)
      : Source(Source), C(Source.C), Plan(Source.Plan), Request(Request),
        Final(findFinalState(C)) {}

  SwitchEntries run(llvm::SmallVectorImpl<llvm::Function *> &Created);

private:
  using Reentries = llvm::SmallVector<Body::Reentry>;

  /// A ramp whose storage is still open: it asks its allocator if OnHeap is
  /// true, and uses the memory at Given otherwise.
  struct OpenRamp {
    llvm::Instruction *OnHeap, *Given;
  };

  // In Switch.cpp:
  void cutSuspends();
  void declareEntries();
  llvm::Function *declareEntry(const llvm::Twine &Suffix);
  /// If \p OnHeap is null, the frame says whether it must be freed.
  void defineEntry(llvm::Function &Entry, llvm::ArrayRef<Body::Reentry> From,
                   llvm::Value *OnHeap);
  void defineDestroy(llvm::Function &Entry, llvm::Value *OnHeap);
  OpenRamp emitRamp();
  void useHeap(OpenRamp Ramp);
  void lowerSaves(llvm::Function &Fn, llvm::Value *Frame,
                  llvm::Function *Current);
  void lowerEnd(llvm::CoroEndInst &End, llvm::Value *Frame);
  void lowerFree(llvm::CoroFreeInst &Free, llvm::Value *Frame,
                 llvm::Value *OnHeap);

  // In OwnerEntries.cpp:
  void describeFrame();
  void declareOwnerEntries();
  void defineOwnerEntries();
  void defineDispatcher();
  void useStack(OpenRamp Ramp);
  void useHeapOrOwner(OpenRamp Ramp);

  llvm::Value *address(llvm::IRBuilderBase &B, llvm::Value *Frame,
                       Field::Role Role) const {
    return Source.address(B, Frame, *Plan.find(Role));
  }

  const Body &Source;
  const Coroutine &C;
  const FramePlan &Plan;
  const SwitchRequest &Request;
  std::optional<unsigned> Final;
  /// Where each of Entries.Groups starts.
  llvm::SmallVector<Reentries> Groups;
  /// What the first word of the header holds in each state.
  llvm::SmallVector<llvm::Constant *> ResumeWords;
  /// If not null, destroys the frames on the heap, and need not ask where they
  /// lie.
  llvm::Function *HeapDestroy = nullptr;
  SwitchEntries Entries;
};

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_SWITCHEMITTER_H
