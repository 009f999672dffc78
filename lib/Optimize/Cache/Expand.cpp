#include "Optimize/Cache/Expand.h"
#include "Optimize/Cache/Runtime.h"
#include "Optimize/Cache/ThreadSlot.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Transforms/Scalar/JumpThreading.h"

using namespace llvm;
using namespace fermata;

static bool isProfitableToInline(const Function &Caller) {
  const Module &M = *Caller.getParent();
  bool IsForExecutable = M.getPICLevel() == PICLevel::NotPIC ||
                         M.getPIELevel() != PIELevel::Default;
  return IsForExecutable && hasThreadSlot(M) && !Caller.hasMinSize();
}

/// The cache has a list for each multiple of the word size.
static void roundUpSize(CallBase &Call) {
  IRBuilder<> B(&Call);
  Use &Size = Call.getArgOperandUse(Call.arg_size() - 1);
  APInt Mask(Size->getType()->getIntegerBitWidth(),
             Call.getDataLayout().getPointerSize() - 1);
  Size.set(B.CreateAnd(B.CreateAdd(Size, B.getInt(Mask)), ~Mask));
}

static void expandCall(CallBase &Call, Mark Kind, CacheRuntime &Runtime) {
  roundUpSize(Call);
  bool IsInline = isProfitableToInline(*Call.getFunction());
  if (Kind == Mark::CacheDelete)
    return Call.setCalledFunction(
        Runtime.declareFunction(IsInline ? "deallocate_inline" : "deallocate"));

  bool MayDecline = Kind == Mark::CacheTryNew;
  StringRef GlobalName =
      Kind == Mark::CacheNewNoThrow ? "allocate_nothrow" : "allocate";
  Function *Allocate =
      Runtime.declareFunction(MayDecline ? "try_allocate" : GlobalName);
  if (!IsInline)
    return Call.setCalledFunction(Allocate);
  replaceCall(&Call, Runtime.declareFunction("allocate_inline"),
              {Call.getArgOperand(0), Allocate,
               ConstantInt::getBool(Call.getContext(), MayDecline)});
}

void fermata::expandCacheCalls(Module &M, ModuleAnalysisManager &MAM) {
  std::optional<CacheRuntime> Runtime;
  SetVector<Function *> CallersOfTryNew;
  for (Mark Kind : {Mark::CacheNew, Mark::CacheNewNoThrow, Mark::CacheTryNew,
                    Mark::CacheDelete}) {
    Function *Placeholder = M.getFunction(nameOf(Kind));
    if (!Placeholder)
      continue;
    for (User *U : to_vector(Placeholder->users())) {
      if (!Runtime)
        Runtime.emplace(M);
      auto &Call = cast<CallBase>(*U);
      if (Kind == Mark::CacheTryNew)
        CallersOfTryNew.insert(Call.getFunction());
      expandCall(Call, Kind, *Runtime);
    }
    Placeholder->eraseFromParent();
  }
  if (!Runtime)
    return;
  std::move(*Runtime).linkDefinitions();

  // A hit must not test its block for null again, and no later pass would
  // remove that test.
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : CallersOfTryNew) {
    FAM.invalidate(*F, PreservedAnalyses::none());
    FAM.invalidate(*F, JumpThreadingPass().run(*F, FAM));
  }
}
