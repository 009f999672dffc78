#include "Optimize/Fuse/DebugScopes.h"
#include "Support/DebugInfo.h"
#include "Support/Host.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace fermata;

namespace {
class ScopeMover {
public:
  ScopeMover(const SwitchEntries &Entries, DISubprogram &To) : To(To) {
    for (Function *Entry : Entries.Groups)
      From.insert(Entry->getSubprogram());
    if (Entries.Resume && Entries.Groups.size() > 1)
      Dispatcher = Entries.Resume->getSubprogram();
  }

  void move(Instruction &I);

private:
  bool moves(const DILocalScope *Scope) const {
    return From.contains(Scope->getSubprogram());
  }
  DILocalScope *move(DILocalScope *Scope) {
    return moves(Scope) ? DILocalScope::cloneScopeForSubprogram(
                              *Scope, To, To.getContext(), Moved)
                        : Scope;
  }
  DILocation *move(DILocation *Innermost);

  SmallPtrSet<const DISubprogram *, 4> From;
  const DISubprogram *Dispatcher = nullptr;
  DISubprogram &To;
  DenseMap<const MDNode *, MDNode *> Moved;
};
} // namespace

DILocation *ScopeMover::move(DILocation *Innermost) {
  SmallVector<DILocation *> Chain;
  DILocation *At = Innermost;
  for (; At && !Moved.contains(At); At = At->getInlinedAt())
    Chain.push_back(At);
  auto *Outer = cast_or_null<DILocation>(Moved.lookup(At));
  for (DILocation *Old : reverse(Chain)) {
    // Locations merge only if they are inlined equally deep.
    if (Outer && Outer->getScope() == Dispatcher && Outer->getInlinedAt())
      Outer = Outer->getInlinedAt();
    DILocation *New = Old;
    if (moves(Old->getScope()) || Outer != Old->getInlinedAt()) {
      // Calls on one line are told apart by being distinct.
      TempDILocation Copy = copyLocation(*Old, move(Old->getScope()), Outer);
      New = Old->isDistinct() ? MDNode::replaceWithDistinct(std::move(Copy))
                              : MDNode::replaceWithUniqued(std::move(Copy));
    }
    Moved[Old] = Outer = New;
  }
  return Outer;
}

void ScopeMover::move(Instruction &I) {
  if (I.getDebugLoc())
    I.setDebugLoc(move(I.getDebugLoc().get()));
  for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange())) {
    DILocation *At = Record.getDebugLoc();
    Record.setDebugLoc(move(At));
    if (!moves(At->getScope()))
      continue;
    // Scripts look for labels in the entries themselves.
    if (auto *Value = dyn_cast<DbgVariableRecord>(&Record)) {
      DILocalVariable &V = *Value->getVariable();
      Value->setVariable(redeclare(V, move(V.getScope()), V.getArg()));
    } else {
      Record.eraseFromParent();
    }
  }
}

void fermata::attributeToRamp(Function &Owner, const SwitchEntries &Entries,
                              const Function &Ramp) {
  if (!Ramp.getSubprogram())
    return;
  ScopeMover Mover(Entries, *Ramp.getSubprogram());
  for (Instruction &I : instructions(Owner))
    Mover.move(I);
}
