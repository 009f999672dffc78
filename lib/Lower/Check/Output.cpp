#include "Lower/Check/Output.h"
#include "Lower/Prepare/Leftovers.h"
#include "Support/Diagnostics.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace fermata;

/// The two that front ends lower themselves are left alone.
static bool mustBeLowered(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && isCoroutineIntrinsic(*Callee) &&
         !is_contained({Intrinsic::coro_async_context_alloc,
                        Intrinsic::coro_async_context_dealloc},
                       Callee->getIntrinsicID());
}

static Error findFault(Function &F) {
  Instruction &Start = F.front().front();
  if (std::optional<Mark> Left = findLeftover(F, Deadline::Split))
    return *Left == Mark::Unresolved
               ? internalError(Start, "a value is lost at a suspend")
               : internalError(Start,
                               "the mark " + nameOf(*Left) + " is left in it");
  for (Instruction &I : make_filter_range(instructions(F), mustBeLowered))
    return internalError(I, Intrinsic::getBaseName(intrinsicOf(&I)) +
                                " is left in it");
  std::string Message;
  raw_string_ostream OS(Message);
  if (shouldVerify() && verifyFunction(F, &OS))
    return refuse(Start, "the result is not valid IR: " + Message);
  return Error::success();
}

void fermata::checkSplitFunction(Function &F) {
  if (Error Failure = findFault(F))
    reportAndDiscard(F, std::move(Failure));
}

void fermata::checkNotSplitByLLVM(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration() && hasMark(F, Mark::Prepared) &&
        !F.isPresplitCoroutine())
      reportAndDiscard(F, refuse(F.front().front(), ReachedByCoroSplit));
}

void fermata::checkLoweredModule(Module &M) {
  if (std::optional<Mark> Left = findLeftover(M, Deadline::Finish))
    M.getContext().emitError(
        "the mark " + nameOf(*Left) +
        " is left in the module, which is a bug in Fermata");
}
