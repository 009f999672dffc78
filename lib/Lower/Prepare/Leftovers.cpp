#include "Lower/Prepare/Leftovers.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

void fermata::foldLeftovers(Function &F) {
  bool IsCoroutine = F.isPresplitCoroutine();
  auto IsLeftover = [&](Value *Token) {
    auto *Id = dyn_cast<CoroIdInst>(Token);
    return !IsCoroutine ||
           (Id && !isa<ConstantPointerNull>(Id->getArgOperand(3)));
  };
  SmallVector<std::pair<Instruction *, WeakTrackingVH>> Folds;
  for (IntrinsicInst *Call : collect<IntrinsicInst>(F)) {
    switch (Call->getIntrinsicID()) {
    case Intrinsic::coro_alloc:
      if (IsLeftover(Call->getArgOperand(0)))
        Folds.emplace_back(Call, ConstantInt::getTrue(F.getContext()));
      break;
    case Intrinsic::coro_begin:
    case Intrinsic::coro_free:
      if (IsLeftover(Call->getArgOperand(0)))
        Folds.emplace_back(Call, Call->getArgOperand(1));
      break;
    case Intrinsic::coro_id:
    case Intrinsic::coro_id_retcon:
    case Intrinsic::coro_id_retcon_once:
    case Intrinsic::coro_id_async:
    case Intrinsic::coro_async_resume:
    case Intrinsic::coro_frame:
    case Intrinsic::coro_size:
    case Intrinsic::coro_align:
    case Intrinsic::coro_save:
    case Intrinsic::coro_end_results:
      if (IsLeftover(Call))
        Folds.emplace_back(Call, Constant::getNullValue(Call->getType()));
      break;
    case Intrinsic::coro_end:
    case Intrinsic::coro_end_async:
      if (!IsCoroutine)
        Call->eraseFromParent();
      break;
    default:
      if (!IsCoroutine && isa<IsInRampInst>(Call))
        Folds.emplace_back(Call, ConstantInt::getTrue(F.getContext()));
      break;
    }
  }
  for (auto &[Call, Result] : Folds)
    replaceAndErase(Call, Result);
}

void fermata::eraseUnusedDeclarations(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (F.use_empty() &&
        (isCoroutineIntrinsic(F) || F.getName() == nameOf(Mark::HideCallee)))
      F.eraseFromParent();
}
