#include "Report/HandleLoss.h"
#include "Model/Header.h"
#include "Report/Sources.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include <deque>

using namespace llvm;
using namespace fermata;

static constexpr unsigned MaxUses = 2000, MaxCallsEntered = 6;
/// An awaiter may refer to the task that holds the handle.
static constexpr int MaxLevel = 2;

namespace {
/// A value that leads to the frame.
struct Lead {
  Value *V;
  /// 0 for a pointer into the frame, N for one to memory that holds a lead of
  /// level N - 1 at Offset, and -1 for a pointer that was read from the frame.
  int Level;
  int64_t Offset = 0;
  /// The calls that have been entered, the outermost first.
  SmallVector<CallBase *, 2> Calls{};
};

class Search {
public:
  explicit Search(const Summaries &Coroutines) : Coroutines(Coroutines) {}

  std::optional<HandleLoss> run(CallBase &Site);

private:
  void follow(Lead Next);
  void followResults(CallBase &Call, const Lead &From);
  void followInto(Value *Address, int64_t Offset, const Lead &Content,
                  Instruction &Writer);
  void visit(Use &U, Lead From);
  void visitCall(CallBase &Call, unsigned Operand, Lead From);
  void note(HandleLoss::Way How, Instruction &At, const Lead &From);
  void locate(HandleLoss &Loss, const CallBase &Site) const;

  const Summaries &Coroutines;
  std::deque<Lead> Pending;
  DenseSet<std::tuple<Value *, int, int64_t>> Seen;
  std::optional<HandleLoss> Best;
  /// The calls that lead to Best, and the instruction itself.
  SmallVector<Instruction *> Trace;
};
} // namespace

void Search::follow(Lead Next) {
  if (Next.Level <= MaxLevel &&
      Seen.insert({Next.V, Next.Level, Next.Offset}).second)
    Pending.push_back(std::move(Next));
}

void Search::note(HandleLoss::Way How, Instruction &At, const Lead &From) {
  bool IsInAwait = any_of(From.Calls, [](CallBase *Call) {
    return hasMark(*Call, Mark::AwaitSuspend);
  });
  if (Best &&
      std::pair(Best->How, Best->IsInAwait) <= std::pair(How, IsInAwait))
    return;
  Best = {How, IsInAwait};
  Trace.assign(From.Calls.begin(), From.Calls.end());
  Trace.push_back(&At);
}

/// \p Writer puts \p Content at \p Offset from \p Address.
void Search::followInto(Value *Address, int64_t Offset, const Lead &Content,
                        Instruction &Writer) {
  const DataLayout &DL = Writer.getDataLayout();
  Location To = locationOf(Address, DL) + Offset;
  Lead Holder{Address, Content.Level + 1, Offset, Content.Calls};
  while (isa<Argument>(To.Base) && !Holder.Calls.empty()) {
    follow({To.Base, Holder.Level, To.Offset, Holder.Calls});
    unsigned Number = cast<Argument>(To.Base)->getArgNo();
    To = locationOf(Holder.Calls.pop_back_val()->getArgOperand(Number), DL) +
         To.Offset;
  }
  if (isa<AllocaInst>(To.Base))
    return follow({To.Base, Holder.Level, To.Offset, Holder.Calls});
  auto *Parameter = dyn_cast<Argument>(To.Base);
  if (Content.Level > 0)
    note(HandleLoss::ResultEscapes, Writer, Content);
  else if (Parameter && Parameter->hasStructRetAttr())
    note(HandleLoss::Returned, Writer, Content);
  else
    note(HandleLoss::Stored, Writer, Content);
}

void Search::followResults(CallBase &Call, const Lead &From) {
  Lead Handle{&Call, 0, 0, From.Calls};
  for (const HandleSlot &Result : Coroutines.find(Call)->Results) {
    if (Result.Operand == HandleSlot::Result)
      follow(Handle);
    else
      followInto(Call.getArgOperand(Result.Operand), Result.Position, Handle,
                 Call);
  }
}

void Search::visitCall(CallBase &Call, unsigned Operand, Lead From) {
  if (std::optional<HeaderWord> Word = matchHeaderCall(Call)) {
    if (From.Level < 0 && Word == HeaderWord::Destroy)
      note(HandleLoss::Reloaded, Call, From);
    return;
  }
  if (From.Level < 0 || (Call.paramHasAttr(Operand, Attribute::StructRet) &&
                         Coroutines.find(Call)))
    return;
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
    auto *Length = dyn_cast<ConstantInt>(Copy->getLength());
    if (Operand == 1 && --From.Level >= 0 && Length &&
        uint64_t(From.Offset) < Length->getZExtValue())
      followInto(Copy->getRawDest(), From.Offset, From, Call);
    return;
  }
  if (const Summary *Ramp = Coroutines.find(Call)) {
    if (any_of(Ramp->Adopts, [&](const HandleSlot &Given) {
          return Given.Operand == int(Operand);
        })) {
      note(HandleLoss::Adopted, Call, From);
      followResults(Call, From);
    } else if (!From.Level || Ramp->Arguments[Operand] != Access::Reads) {
      note(HandleLoss::GivenToCoroutine, Call, From);
    }
    return;
  }
  Function *Callee = Call.getCalledFunction();
  if (Callee && Callee->isPresplitCoroutine())
    return note(HandleLoss::GivenToCoroutine, Call, From);
  if (Callee && !Callee->isDeclaration() && Operand < Callee->arg_size() &&
      From.Calls.size() < MaxCallsEntered) {
    From.V = Callee->getArg(Operand);
    From.Calls.push_back(&Call);
    return follow(std::move(From));
  }
  if (isRealCall(Call) && !hasMark(Call, Mark::Transfer))
    note(From.Level ? HandleLoss::ResultEscapes : HandleLoss::Passed, Call,
         From);
}

void Search::visit(Use &U, Lead From) {
  auto *I = cast<Instruction>(U.getUser());
  From.V = I;
  if (auto *Call = dyn_cast<CallBase>(I)) {
    if (Call->isArgOperand(&U))
      visitCall(*Call, Call->getArgOperandNo(&U), std::move(From));
  } else if (auto *Store = dyn_cast<StoreInst>(I)) {
    if (U.getOperandNo() == 0 && From.Level >= 0)
      followInto(Store->getPointerOperand(), 0, From, *Store);
  } else if (isa<LoadInst>(I)) {
    if (From.Offset == 0 && --From.Level >= -1)
      follow(std::move(From));
  } else if (auto *Step = dyn_cast<GEPOperator>(I)) {
    APInt Bytes(I->getDataLayout().getIndexTypeSizeInBits(I->getType()), 0);
    if (From.Level > 0 &&
        Step->accumulateConstantOffset(I->getDataLayout(), Bytes))
      From.Offset -= Bytes.getSExtValue();
    follow(std::move(From));
  } else if (isa<ReturnInst>(I)) {
    if (!From.Calls.empty())
      From.V = From.Calls.pop_back_val();
    if (From.V != I)
      follow(std::move(From));
    else if (From.Level == 0)
      note(HandleLoss::Returned, *I, From);
  } else if (isa<PHINode, SelectInst, CastInst, FreezeInst, InsertValueInst,
                 ExtractValueInst>(I)) {
    follow(std::move(From));
  }
}

/// Picks the place that a user can make most of: where the code first leaves
/// the file of \p Site for good, or else the instruction itself.
void Search::locate(HandleLoss &Loss, const CallBase &Site) const {
  const Module &M = *Site.getModule();
  const DILocation *Own = ownLocation(Site), *Place = nullptr;
  auto IsBeside = [&](const DIScope *Scope) {
    return Own && Scope && Scope->getFile() == Own->getFile();
  };
  SmallVector<const DILocation *> Inward;
  for (Instruction *I : reverse(Trace))
    for (const DILocation *At = I->getDebugLoc(); At; At = At->getInlinedAt())
      Inward.push_back(At);
  for (const DILocation *At : Inward) {
    if (Place && IsBeside(At->getScope()))
      break;
    Place = At;
    if (IsBeside(At->getScope()))
      break;
  }

  const DISubprogram *Doer =
      Place ? Place->getScope()->getSubprogram() : nullptr;
  Loss.IsBesideCall = Place && IsBeside(Place->getScope());
  if (Doer && !Loss.IsBesideCall)
    Loss.Within = Doer->getLinkageName().empty() ? Doer->getName()
                                                 : Doer->getLinkageName();
  if (is_contained({HandleLoss::GivenToCoroutine, HandleLoss::Adopted},
                   Loss.How)) {
    const Function *Ramp = cast<CallBase>(Trace.back())->getCalledFunction();
    if (Loss.IsBesideCall || !Place) {
      Doer = Ramp->getSubprogram();
      Loss.Within = Ramp->getName();
      Loss.IsBesideCall = IsBeside(Doer);
    }
  }
  Loss.IsInLibrary = Doer && isInLibrary(*Doer, M);
  if (Place) {
    Loss.File = pathOf(*Place->getScope(), M);
    Loss.Line = Place->getLine()
                    ? Place->getLine()
                    : Place->getScope()->getSubprogram()->getLine();
  }
}

std::optional<HandleLoss> Search::run(CallBase &Site) {
  followResults(Site, {&Site, 0});
  for (unsigned Uses = 0; !Pending.empty(); Pending.pop_front())
    for (Use &U : Pending.front().V->uses()) {
      if (++Uses > MaxUses)
        break;
      visit(U, Pending.front());
    }
  if (Best)
    locate(*Best, Site);
  return Best;
}

std::optional<HandleLoss> fermata::findHandleLoss(CallBase &Site,
                                                  const Summaries &Coroutines) {
  return Search(Coroutines).run(Site);
}
