#include "Optimize/Ownership/EscapeAnalysis.h"
#include "Support/Barrier.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace fermata;

/// Bounds our own recursion, through calls and derived pointers alike.
static constexpr unsigned MaxDepth = 16;
static constexpr unsigned MaxResultPointers = 64;

EscapeAnalysis::EscapeAnalysis(Function &F, Callees &Calls) : Calls(Calls) {
  insertAll(Publishing, publishingCalls(F));
}

void EscapeAnalysis::clear() {
  Cache.clear();
  OnlyRead.clear();
}

/// The instructions of \p Wrapper that may run once it has let other code have
/// the handle. By then the coroutine may have gone on to any later suspend.
static SmallPtrSet<const Instruction *, 16> findLateCode(Function &Wrapper) {
  SmallPtrSet<const Instruction *, 16> Late;
  for (Instruction &I : instructions(Wrapper))
    if (!isSimpleStep(I) && Late.insert(&I).second)
      forEachLater(
          I, [&](Instruction &Next) { return Late.insert(&Next).second; });
  return Late;
}

// NOLINTBEGIN(misc-no-recursion): MaxDepth bounds it.

Access EscapeAnalysis::accessByBody(const CallBase &Call, unsigned N) {
  Function *Callee = Calls.peek(Call);
  if (!Callee || N >= Callee->arg_size())
    return Access::Escapes;
  Access Result = accessThrough(Callee->getArg(N));
  if (Result == Access::Writes && runsWhilePublished(Call)) {
    auto Late = findLateCode(*Callee);
    Result = accessThrough(Callee->getArg(N), [&](const Instruction &I) {
      return Late.contains(&I);
    });
  }
  if (Result != Access::Escapes)
    Calls.bodyOf(Call);
  return Result;
}

Access EscapeAnalysis::accessBy(const CallBase &Call, unsigned N) {
  if (Call.isByValArgument(N) || isBarrier(Call))
    return Access::Reads;
  if (const Summary *Ramp = Calls.summaryOf(Call))
    return Ramp->Arguments[N] == Access::Writes && runsWhilePublished(Call)
               ? Access::Escapes
               : Ramp->Arguments[N];
  if (Call.doesNotCapture(N) && Call.onlyReadsMemory(N))
    return Access::Reads;
  if (Call.doesNotCapture(N) &&
      (!runsWhilePublished(Call) || isSimpleStep(Call)))
    return Access::Writes;
  return accessByBody(Call, N);
}

/// Whether all pointers that are ever loaded from \p Slot are only read
/// through, as when an awaiter holds a reference to its task.
bool EscapeAnalysis::isOnlyReadThrough(Location Slot) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth)
    return false;
  auto [Entry, IsNew] = OnlyRead.try_emplace(Slot, false);
  if (!IsNew)
    return Entry->second;
  auto OnlyReads = [&](Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    const DataLayout &DL = User->getDataLayout();
    if (auto *GEP = dyn_cast<GetElementPtrInst>(User)) {
      APInt Step(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
      return GEP->accumulateConstantOffset(DL, Step) &&
             isOnlyReadThrough({GEP, Slot.Offset - Step.getSExtValue()});
    }
    if (auto *Load = dyn_cast<LoadInst>(User)) {
      int64_t Size = DL.getTypeStoreSize(Load->getType()).getKnownMinValue();
      return Slot.Offset >= Size ||
             Slot.Offset <= -int64_t{DL.getPointerSize()} ||
             (Load->getType()->isPointerTy() &&
              accessThrough(Load) == Access::Reads);
    }
    if (auto *Store = dyn_cast<StoreInst>(User))
      return U.getOperandNo() == Store->getPointerOperandIndex();
    auto *Call = dyn_cast<CallBase>(User);
    Function *Callee =
        Call && !Calls.summaryOf(*Call) ? Calls.bodyOf(*Call) : nullptr;
    return User->isLifetimeStartOrEnd() ||
           (Callee && U.getOperandNo() < Callee->arg_size() &&
            isOnlyReadThrough({Callee->getArg(U.getOperandNo()), Slot.Offset}));
  };
  for (Use &U : Slot.Base->uses())
    if (!OnlyReads(U))
      return false;
  return Entry->second = true;
}

/// Whether \p Merged, and all pointers made from it, are only read through.
/// They may form a cycle, as in the loop that destroys an array.
bool EscapeAnalysis::isOnlyRead(Instruction &Merged) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth)
    return false;
  if (auto [Entry, IsNew] = Cache.try_emplace(&Merged, Access::Escapes); !IsNew)
    return Entry->second == Access::Reads;
  SmallSetVector<Value *, 8> Derived;
  Derived.insert(&Merged);
  for (size_t N = 0; N != Derived.size(); ++N)
    for (Use &U : Derived[N]->uses()) {
      if (isa<GetElementPtrInst, PHINode, SelectInst>(U.getUser()))
        Derived.insert(U.getUser());
      else if (accessOfUse(U, nullptr) != Access::Reads)
        return false;
    }
  for (Value *Pointer : Derived)
    Cache[Pointer] = Access::Reads;
  return true;
}

Access EscapeAnalysis::accessOfUse(Use &U, Filter IsLate) {
  auto *User = cast<Instruction>(U.getUser());
  if (isa<LoadInst, ICmpInst>(User))
    return Access::Reads;
  if (isa<GetElementPtrInst>(User))
    return accessThrough(User, IsLate);
  // The ownership analysis would not know what is written through these.
  if (isa<PHINode, SelectInst>(User))
    return isOnlyRead(*User) ? Access::Reads : Access::Escapes;

  Access Result = Access::Escapes;
  if (auto *Call = dyn_cast<CallBase>(User)) {
    if (Call->isArgOperand(&U))
      Result = accessBy(*Call, Call->getArgOperandNo(&U));
    else if (isa<AssumeInst>(Call))
      Result = Access::Reads;
  } else if (auto *Store = dyn_cast<StoreInst>(User)) {
    Location Slot =
        locationOf(Store->getPointerOperand(), Store->getDataLayout());
    if (U.getOperandNo() == Store->getPointerOperandIndex())
      Result = Access::Writes;
    else if (isa<AllocaInst>(Slot.Base) && isOnlyReadThrough(Slot))
      Result = Access::Reads;
  }
  return Result == Access::Writes && IsLate && IsLate(*User) ? Access::Escapes
                                                             : Result;
}

Access EscapeAnalysis::accessThrough(Value *Pointer, Filter IsLate) {
  if (Depth >= MaxDepth)
    return Access::Escapes;
  // A cycle finds the worst answer.
  if (!IsLate)
    if (auto [Entry, IsNew] = Cache.try_emplace(Pointer, Access::Escapes);
        !IsNew)
      return Entry->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Access Worst = Access::Reads;
  for (Use &U : Pointer->uses())
    if (Worst = std::max(Worst, accessOfUse(U, IsLate));
        Worst == Access::Escapes)
      break;
  if (!IsLate)
    Cache[Pointer] = Worst;
  return Worst;
}

// NOLINTEND(misc-no-recursion)

/// The bytes that an instruction writes through its operand \p U, if that is
/// known.
static std::optional<uint64_t> sizeWritten(const Use &U, Callees &Calls) {
  auto *Writer = cast<Instruction>(U.getUser());
  const DataLayout &DL = Writer->getDataLayout();
  if (auto *Store = dyn_cast<StoreInst>(Writer))
    return DL.getTypeStoreSize(Store->getAccessType()).getKnownMinValue();
  if (isa<MemSetInst, MemTransferInst>(Writer))
    if (auto *Length =
            dyn_cast<ConstantInt>(cast<MemIntrinsic>(Writer)->getLength()))
      return Length->getZExtValue();
  auto *Call = dyn_cast<CallBase>(Writer);
  const Summary *Ramp = Call ? Calls.summaryOf(*Call) : nullptr;
  Type *Result = Ramp ? Call->getParamStructRetType(U.getOperandNo()) : nullptr;
  if (Result && Ramp->StaysInResult)
    return DL.getTypeAllocSize(Result);
  return std::nullopt;
}

bool EscapeAnalysis::staysInResult(Argument &Result) {
  const DataLayout &DL = Result.getParent()->getDataLayout();
  uint64_t Size = DL.getTypeAllocSize(Result.getParamStructRetType());
  if (!doesNotEscape(&Result))
    return false;
  // Pointers into the result, each with its offset there.
  SmallVector<Location> Pointers{{&Result, 0}};
  for (size_t N = 0; N != Pointers.size() && N != MaxResultPointers; ++N)
    for (Location At = Pointers[N]; Use &U : At.Base->uses()) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      if (accessOfUse(U, nullptr) == Access::Reads)
        continue;
      if (auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser())) {
        APInt Step(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
        if (!GEP->accumulateConstantOffset(DL, Step))
          return false;
        Pointers.push_back({GEP, At.Offset + Step.getSExtValue()});
      } else if (std::optional<uint64_t> Written = sizeWritten(U, Calls)) {
        if (At.Offset < 0 || *Written > Size ||
            uint64_t(At.Offset) > Size - *Written)
          return false;
      } else if (Function *Callee = Call ? Calls.bodyOf(*Call) : nullptr;
                 Callee && U.getOperandNo() < Callee->arg_size()) {
        Pointers.push_back({Callee->getArg(U.getOperandNo()), At.Offset});
      } else {
        return false;
      }
    }
  return Pointers.size() <= MaxResultPointers;
}
