#include "Optimize/Resume/NeverResumed.h"
#include "Model/Header.h"
#include "Optimize/Ownership/Callees.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

/// Bounds the search, which also enters callees.
static constexpr unsigned MaxPointers = 4096;

/// Whether all that gets a pointer to the header or the promise is in sight,
/// and calls nothing through it but the destroy function.
static bool isHandlePrivate(const Coroutine &C, Callees &Calls) {
  // Each with whether it is the handle itself.
  SetVector<PointerIntPair<Value *, 1, bool>> Pointers;
  Pointers.insert({C.Begin, true});
  auto IsHarmless = [&](Use &U, bool IsHandle) {
    User *By = U.getUser();
    if (isa<GetElementPtrInst, PHINode, SelectInst>(By)) {
      Pointers.insert({By, false});
      return true;
    }
    if (isa<StoreInst>(By))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    auto *Call = dyn_cast<CallBase>(By);
    if (!Call)
      return isa<LoadInst, ICmpInst>(By);
    if (isa<CoroFreeInst, CoroSaveInst, CoroEndInst, MemIntrinsic, AssumeInst>(
            Call))
      return true;
    if (!Call->isArgOperand(&U) || isa<IntrinsicInst>(Call))
      return false;
    if (IsHandle && matchHeaderCall(*Call) == HeaderWord::Destroy)
      return true;
    Function *Body = Calls.bodyOf(*Call);
    if (!Body || U.getOperandNo() >= Body->arg_size())
      return false;
    Pointers.insert({Body->getArg(U.getOperandNo()), IsHandle});
    return true;
  };
  for (size_t N = 0; N != Pointers.size(); ++N) {
    auto [Pointer, IsHandle] = Pointers[N];
    for (Use &U : Pointer->uses())
      if (N == MaxPointers || !IsHarmless(U, IsHandle))
        return false;
  }
  return true;
}

bool fermata::dropResumptions(const Coroutine &C, const Summaries &Coroutines) {
  // Where the allocation may not be left out, the allocator knows the frame.
  Callees Calls(Coroutines);
  if (!isEnabled(Optimization::Entries, C.F) ||
      none_of(C.Id->users(), IsaPred<CoroAllocInst>) ||
      hasMark(C.F, Mark::NoElide) ||
      none_of(C.Suspends, std::mem_fn(&Suspend::Resume)) ||
      !isHandlePrivate(C, Calls))
    return false;

  pinWitnesses(Calls.witnesses());
  for (const Suspend &S : C.Suspends)
    if (S.Resume)
      changeToUnreachable(&S.Resume->front());
  EliminateUnreachableBlocks(C.F);
  remark(RemarkKind::Passed, "NeverResumed", C.F,
         [&] { return quotedName(C.F) + " is never resumed"; });
  return true;
}
