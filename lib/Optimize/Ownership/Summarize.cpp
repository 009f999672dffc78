#include "Optimize/Ownership/Summarize.h"
#include "Model/Header.h"
#include "Optimize/Ownership/FrameEscape.h"
#include "Optimize/Ownership/OwnershipAnalysis.h"
#include "Support/Marks.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

static constexpr unsigned MaxCountedSuspends = 16;

/// The places where the caller finds the handle after \p Out.
static SmallVector<HandleSlot, 1> resultsAt(const PathEnd &Out, Function &F) {
  SmallVector<HandleSlot, 1> Results;
  for (Argument &A : F.args())
    if (A.hasStructRetAttr())
      Out.Known.forEachHandleIn(&A, [&](int64_t At, int64_t IntoFrame) {
        if (At >= 0)
          Results.push_back({int(A.getArgNo()), At, IntoFrame});
      });
  auto *Return = dyn_cast<ReturnInst>(Out.At);
  Value *Returned = Return ? Return->getReturnValue() : nullptr;
  if (!Returned)
    return Results;
  auto Note = [&](int64_t Position, Fact Known) {
    if (Known.Is == Fact::Handle)
      Results.push_back({HandleSlot::Result, Position, Known.Offset});
  };
  Note(HandleSlot::Itself, Out.Known.valueOf(Returned, F.getDataLayout()));
  // Results in registers have few members.
  for (int64_t Member = 0; Member != 4; ++Member)
    Note(Member, Out.Known.memberOf(Returned, Member));
  return Results;
}

/// The transfer at a final suspend of a ramp function is an ordinary call,
/// whose exception leaves the frame undestroyed. Removes these exits from \p
/// Ramp where no code can use the frame afterwards, or its storage is not
/// reused.
static void dropHarmlessFinalTransfers(const Coroutine &C, Lifespan &Ramp,
                                       const Summaries &Coroutines,
                                       const TargetLibraryInfo &TLI,
                                       Witnesses &AnalyzedCallees) {
  for (const Suspend &S : C.Suspends) {
    BasicBlock *BB = S.Call->getParent()->getSinglePredecessor();
    CallInst *Transfer = S.IsFinal && BB ? transferOf(BB) : nullptr;
    auto IsItsException = [&](const PathEnd &End) {
      return End.How == PathEnd::Throw && End.At == Transfer;
    };
    // The caller of a nounwind function has no cleanup that would continue.
    if (any_of(Ramp.Ends, IsItsException) &&
        (C.F.doesNotThrow() ||
         !mayEscapeBefore(C, BB, Coroutines, TLI, AnalyzedCallees)))
      llvm::erase_if(Ramp.Ends, IsItsException);
  }
}

static void summarizeRamp(const Coroutine &C, const Lifespan &Ramp,
                          Summary &S) {
  S.EndsInRamp = true;
  std::optional<SmallVector<HandleSlot, 1>> Results;
  for (const PathEnd &Out : Ramp.Ends) {
    S.EndsInRamp &= Out.Known.IsDestroyed;
    if (Out.How == PathEnd::Return) {
      SmallVector<HandleSlot, 1> Here = resultsAt(Out, C.F);
      if (Results)
        erase_if(Here, [&](const HandleSlot &P) {
          return !is_contained(*Results, P);
        });
      Results = std::move(Here);
    } else if (Out.How == PathEnd::GiveUp) {
      Results.emplace();
      S.Obstacle = HeapReason::TooManyPathsInRamp;
    } else if (!Out.Known.IsDestroyed && Out.How == PathEnd::Throw &&
               !S.Obstacle) {
      S.Obstacle = HeapReason::ExceptionInRamp;
    }
  }
  S.Results = Results.value_or(SmallVector<HandleSlot, 1>());
  if (S.Obstacle == HeapReason::ExceptionInRamp && S.Results.empty())
    S.Obstacle = HeapReason::Detached;

  BlockSet BeforeBegin = closure(&C.F.getEntryBlock(), [&](BasicBlock *BB) {
    return BB == C.Begin->getParent()
               ? SmallVector<BasicBlock *>()
               : SmallVector<BasicBlock *>(successors(BB));
  });
  S.NeverFails = none_of(BeforeBegin, [](BasicBlock *BB) {
    return isa<ReturnInst>(BB->getTerminator());
  });
}

/// If code loads the destroy function through \p Pointer, it may be a handle
/// that this coroutine takes over from \p From.
static void noteCandidate(Value *Pointer, const HandleSlot &From,
                          const DataLayout &DL,
                          SmallVectorImpl<HandleSlot> &Candidates) {
  // Destroying starts by loading the second word of the header, which lies
  // before a pointer to the promise.
  for (User *U : Pointer->users())
    if (Location At = locationOf(U, DL);
        At.Base == Pointer && isa<GetElementPtrInst>(U)) {
      int64_t IntoFrame =
          int64_t(offsetOf(HeaderWord::Destroy, DL)) - At.Offset;
      HandleSlot Candidate{From.Operand, From.Position, IntoFrame};
      if (IntoFrame >= 0 && any_of(U->users(), IsaPred<LoadInst>) &&
          !is_contained(Candidates, Candidate))
        Candidates.push_back(Candidate);
    }
}

static void findAdoptions(const Coroutine &C, OwnershipAnalysis &Paths,
                          Summary &S) {
  const DataLayout &DL = C.F.getDataLayout();
  SmallVector<HandleSlot> Candidates;
  for (Argument &A : C.F.args())
    if (A.getType()->isPointerTy())
      noteCandidate(&A, {int(A.getArgNo()), HandleSlot::Itself}, DL,
                    Candidates);
  for (BasicBlock *BB : C.Ramp)
    for (Instruction &I : *BB) {
      auto *Load = dyn_cast<LoadInst>(&I);
      Location From =
          Load ? locationOf(Load->getPointerOperand(), DL) : Location();
      auto *A = dyn_cast_or_null<Argument>(From.Base);
      if (!A || From.Offset < 0 ||
          S.Arguments[A->getArgNo()] != Access::Writes ||
          DL.getTypeSizeInBits(Load->getType()) != DL.getPointerSizeInBits())
        continue;
      HandleSlot Moved{int(A->getArgNo()), From.Offset};
      noteCandidate(Load, Moved, DL, Candidates);
      if (!is_contained(Candidates, Moved))
        Candidates.push_back(Moved);
    }

  for (const HandleSlot &Given : Candidates) {
    auto LeavesItToCaller = [&](const PathEnd &Out) {
      return Out.How == PathEnd::Throw && isStillInRamp(Out.Known, C.F) &&
             (Given.Position == HandleSlot::Itself ||
              Out.Known.load({C.F.getArg(Given.Operand), Given.Position},
                             DL.getPointerSize()) ==
                  Fact::handle(Given.IntoFrame));
    };
    std::vector<PathEnd> Ends = Paths.followArgument(Given).Ends;
    if (all_of(Ends, LeavesItToCaller))
      S.Adopts.push_back(Given);
    else if (Ends.back().How == PathEnd::GiveUp)
      S.MayAdopt.push_back(Given);
  }
}

/// The blocks that run from \p Starts until the coroutine next suspends.
static BlockSet untilSuspended(ArrayRef<BasicBlock *> Starts) {
  return closure(Starts, [](BasicBlock *BB) {
    Instruction *Last = BB->getTerminator();
    if (isa_and_nonnull<AnyCoroSuspendInst>(Last->getPrevNode()))
      return SmallVector<BasicBlock *, 4>{Last->getSuccessor(0)};
    return resumedSuccessors(BB);
  });
}

static bool mayThrow(const BlockSet &Blocks) {
  return any_of(Blocks, [](BasicBlock *BB) {
    return any_of(*BB, [](Instruction &I) { return I.mayThrow(); });
  });
}

/// The longest way through the states, if every way ends by freeing the frame.
static unsigned countResumesToEnd(const Coroutine &C) {
  if (C.Suspends.size() > MaxCountedSuspends ||
      any_of(C.Suspends, [](const Suspend &S) { return S.IsFinal; }))
    return 0;
  SmallVector<BlockSet> Steps;
  for (const Suspend &S : C.Suspends) {
    Steps.push_back(S.Resume ? untilSuspended(S.Resume) : BlockSet());
    // Hand-written IR may end without giving the frame up.
    BlockSet Kept = closure(
        ArrayRef(Steps.back().getArrayRef()).take_front(), [](BasicBlock *BB) {
          bool Stops = isa<CoroFreeInst>(BB->front()) ||
                       isa_and_nonnull<AnyCoroSuspendInst>(
                           BB->getTerminator()->getPrevNode());
          return Stops ? SmallVector<BasicBlock *, 4>() : resumedSuccessors(BB);
        });
    if (any_of(Kept, [](BasicBlock *BB) {
          return endOf(BB) && !isa<CoroFreeInst>(BB->front());
        }))
      return 0;
  }

  SmallVector<unsigned> Longest(C.Suspends.size(), 1);
  for (size_t Round = 0; Round <= C.Suspends.size(); ++Round)
    for (auto [Step, Length] : zip(Steps, Longest))
      for (auto [Next, Rest] : zip(C.Suspends, Longest))
        if (Step.contains(Next.Call->getParent()))
          Length = std::min<size_t>(std::max(Length, Rest + 1),
                                    C.Suspends.size() + 1);
  unsigned Most = Longest.empty() ? 0 : *max_element(Longest);
  return Most <= C.Suspends.size() ? Most : 0;
}

static bool delegates(const Coroutine &C, const Summaries &Coroutines) {
  auto Transfers = [](const Suspend &S) {
    return !S.IsFinal &&
           any_of(publishingBlocks(*cast<CoroSuspendInst>(S.Call)), transferOf);
  };
  auto IsChild = [&](Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee ? Callee->isPresplitCoroutine() || Coroutines.find(Callee)
                  : placedCoroutine(&I) != nullptr;
  };
  return any_of(C.Suspends, Transfers) || any_of(instructions(C.F), IsChild);
}

static std::optional<HeapReason::Kind> findObstacle(const Coroutine &C) {
  Function &F = C.F;
  if (hasMark(F, Mark::NoElide))
    return HeapReason::OptedOut;
  if (isSanitized(F))
    return HeapReason::Sanitized;
  if (none_of(C.Id->users(), IsaPred<CoroAllocInst>))
    return HeapReason::NoCoroAlloc;
  if (F.isVarArg() || any_of(F.args(), [](Argument &A) {
        return A.hasInAllocaAttr() || A.hasPreallocatedAttr();
      }))
    return HeapReason::UnforwardableArguments;
  // Last, since chooseStorage() may disregard it.
  if (F.hasFnAttribute(Attribute::NoInline))
    return HeapReason::CalleeNoInline;
  return std::nullopt;
}

Summary fermata::summarize(const Coroutine &C, const Summaries &Coroutines,
                           const TargetLibraryInfo &TLI) {
  Summary S;
  S.Waits = any_of(C.Suspends, [](const Suspend &Point) {
    return !Point.IsFinal && !hasMark(*Point.Call, Mark::Initial);
  });
  if (!isEnabled(Optimization::Elide, C.F)) {
    S.Obstacle = HeapReason::CalleeNotOptimized;
    S.Arguments.assign(C.F.arg_size(), Access::Escapes);
    return S;
  }
  OwnershipAnalysis Paths(C.F, Coroutines);
  auto IsResumed = [&](const Instruction &I) {
    return hasMember(C.Resumed, I.getParent());
  };
  for (Argument &A : C.F.args())
    S.Arguments.push_back(A.getType()->isPointerTy()
                              ? Paths.escapes().accessThrough(&A, IsResumed)
                              : Access::Reads);
  S.StaysInResult = any_of(C.F.args(), [&](Argument &A) {
    return A.hasStructRetAttr() && Paths.escapes().staysInResult(A);
  });
  Lifespan Ramp = Paths.followRamp(C);
  dropHarmlessFinalTransfers(C, Ramp, Coroutines, TLI, S.RestsOn);
  summarizeRamp(C, Ramp, S);
  // A caller gets no handle from a ramp that throws, and so cannot keep track
  // of what the frame has taken over.
  if (none_of(Ramp.Ends, [](const PathEnd &Out) {
        return Out.How == PathEnd::GiveUp ||
               (Out.How == PathEnd::Throw && !Out.Known.IsDestroyed);
      }))
    findAdoptions(C, Paths, S);
  append_range(S.RestsOn, Paths.witnesses());
  if (std::optional<HeapReason::Kind> Obstacle = findObstacle(C))
    S.Obstacle = Obstacle;

  SmallVector<BasicBlock *> Resumes, Destroys;
  for (const Suspend &Point : C.Suspends) {
    if (Point.Resume)
      Resumes.push_back(Point.Resume);
    if (Point.Destroy)
      Destroys.push_back(Point.Destroy);
  }
  S.Delegates = delegates(C, Coroutines);
  S.ResumeMayThrow = mayThrow(untilSuspended(Resumes));
  S.DestroyMayThrow = mayThrow(untilSuspended(Destroys));
  S.ResumesToEnd = S.ResumeMayThrow ? 0 : countResumesToEnd(C);
  return S;
}
