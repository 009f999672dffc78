#include "Lower/Check/ExitPaths.h"
#include "Model/Header.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

static Range findPrivateBytes(const Suspend &S, const Liveness &Live,
                              const FramePlan &Plan) {
  auto IsPublic = [&](const Field &F) {
    if (F.Is != Field::Object)
      return F.Is == Field::Header || F.Is == Field::Promise;
    const Liveness::Object &Object =
        Live.Objects.find(cast<AllocaInst>(F.Holds))->second;
    return Object.Escapes && Object.Live.contains(Live.Time.during(*S.Call));
  };
  std::vector<Segment> Public{{Point(Plan.Size), Point(Plan.Size + 1)}};
  for (const Field &F : make_filter_range(Plan.Fields, IsPublic))
    Public.push_back({Point(F.Offset), Point(F.Offset + F.Size)});
  Range Private, Named = Range::unite(std::move(Public));
  Point From = 0;
  for (Segment Next : Named.segments())
    Private.append({std::exchange(From, Next.End), Next.Begin});
  return Private;
}

ExitPathChecker::ExitPathChecker(const Coroutine &C, const Liveness &Live,
                                 const FramePlan &Plan)
    : Ramp(C.F) {
  for (auto [N, S] : enumerate(C.Suspends)) {
    PrivateBytes.push_back(findPrivateBytes(S, Live, Plan));
    // Where the IR ignores the result of a suspend, the body simply goes on.
    auto Suspends = [](BasicBlock *BB) {
      return any_of(*BB, IsaPred<AnyCoroSuspendInst>);
    };
    if (S.Exit && none_of(normallyReachableFrom(S.Exit), Suspends))
      setMark(*IRBuilder<>(&S.Exit->front())
                   .CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Type *>(),
                                    {C.Begin}),
              Mark::Exit, utostr(N));
  }
}

/// The blocks that may run after \p Exit. Cleanups that are shared with the
/// body tell by a phi of constants where control came from. An exception ends
/// the search: the front end then takes the frame back.
static BlockSet findBlocksAfter(BasicBlock *Exit) {
  BlockSet Blocks;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> Taken;
  auto KnownValue = [&](Value *V) -> ConstantInt * {
    auto *Phi = dyn_cast<PHINode>(V);
    if (!Phi)
      return dyn_cast<ConstantInt>(V);
    SmallPtrSet<Value *, 2> Values;
    for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values()))
      if (Taken.contains({From, Phi->getParent()}))
        Values.insert(Incoming);
    return Values.size() == 1 ? dyn_cast<ConstantInt>(*Values.begin())
                              : nullptr;
  };
  Blocks.insert(Exit);
  for (size_t Before = -1; std::exchange(Before, Taken.size()) != Taken.size();)
    for (size_t N = 0; N != Blocks.size(); ++N) {
      Instruction *Branch = Blocks[N]->getTerminator();
      ConstantInt *Known = isa<BranchInst, SwitchInst>(Branch)
                               ? KnownValue(Branch->getOperand(0))
                               : nullptr;
      for (BasicBlock *Next : successors(Branch))
        if (!Next->isEHPad() &&
            (!Known || Next == successorOn(*Branch, *Known))) {
          Taken.insert({Branch->getParent(), Next});
          Blocks.insert(Next);
        }
    }
  return Blocks;
}

/// An instruction after \p Exit that may access the given bytes of its frame.
static Instruction *findAccess(CallInst &Exit, const Range &Bytes) {
  const DataLayout &DL = Exit.getDataLayout();
  Location Frame = locationOf(Exit.getArgOperand(0), DL);
  auto IsPrivate = [&](Value *Operand) {
    Location At = locationOf(Operand, DL);
    return At.Base == Frame.Base && At.Offset >= Frame.Offset &&
           Bytes.contains(At.Offset - Frame.Offset);
  };
  BlockSet Feasible = findBlocksAfter(Exit.getParent());
  Instruction *Found = nullptr;
  forEachLater(Exit, [&](Instruction &I) {
    if (!Feasible.contains(I.getParent()))
      return false;

    auto *Store = dyn_cast<StoreInst>(&I);
    if (Store ? IsPrivate(Store->getPointerOperand())
              : I.mayReadOrWriteMemory() && any_of(I.operands(), IsPrivate))
      Found = &I;
    return !Found;
  });
  return Found;
}

/// Whether a value of type \p T has bits that a store writes and a load
/// ignores.
static bool hasUnusedBits(Type *T, const DataLayout &DL) {
  SmallVector<Type *> Worklist{T};
  while (!Worklist.empty()) {
    Type *Member = Worklist.pop_back_val();
    if (Member->isAggregateType())
      append_range(Worklist, Member->subtypes());
    else if (DL.getTypeSizeInBits(Member).getKnownMinValue() % CHAR_BIT)
      return true;
  }
  return false;
}

/// A load or store in \p F of a part of a byte of one of \p Frames, or null.
static Instruction *findPartialAccess(Function &F,
                                      const SmallPtrSetImpl<Value *> &Frames) {
  for (Instruction &I : instructions(F))
    if (Value *Address = getLoadStorePointerOperand(&I);
        Address && hasUnusedBits(getLoadStoreType(&I), F.getDataLayout()) &&
        Frames.contains(Address->stripInBoundsOffsets()))
      return &I;
  return nullptr;
}

Error ExitPathChecker::check(Function &Emitted) const {
  Instruction *LateAccess = nullptr;
  SmallPtrSet<Value *, 2> Frames;
  if (Emitted.getFunctionType() == entryType(Emitted.getContext()) &&
      &Emitted != &Ramp)
    Frames.insert(Emitted.getArg(0));
  for (CallInst *Call : collect<CallInst>(Emitted))
    if (std::optional<uint64_t> State = markNumber(*Call, Mark::Exit)) {
      if (!LateAccess)
        LateAccess = findAccess(*Call, PrivateBytes[*State]);
      Frames.insert(Call->getArgOperand(0));
      Call->eraseFromParent();
    }
  if (LateAccess)
    return internalError(*LateAccess,
                         "its frame is accessed on the exit path of a suspend");
  if (Instruction *Access = findPartialAccess(Emitted, Frames))
    return internalError(*Access, "a part of a byte of its frame is accessed");
  return Error::success();
}
