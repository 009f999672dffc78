#include "Lower/Prepare/Mismatch.h"
#include "Support/Diagnostics.h"
#include "Support/IR.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

bool fermata::comesStraightFromClang(Function &F) {
  auto HasClangWrapper = [](CoroAwaitSuspendInst *Await) {
    return Await->getArgOperand(2)->getName().contains(
        ".__await_suspend_wrapper__");
  };
  // Every pipeline of LLVM starts by naming the coroutine in its id.
  auto IsUntouched = [](Instruction &I) {
    return isa<CoroIdInst>(I) && isa<ConstantPointerNull>(I.getOperand(2));
  };
  return any_of(collect<CoroAwaitSuspendInst>(F), HasClangWrapper) &&
         any_of(instructions(F), IsUntouched);
}

void fermata::reportMismatch(Instruction &At, StringRef What, StringRef Risk) {
  Function &F = *At.getFunction();
  auto Text = [&] {
    return ("does not recognize " + What + " in " + quotedName(F) +
            "; as with LLVM's own lowering, " + Risk)
        .str();
  };
  // Funclets are known to be beyond these repairs.
  if (comesStraightFromClang(F) &&
      none_of(instructions(F), IsaPred<FuncletPadInst>))
    warn(At, "fermata " + Text());
  else
    remark(RemarkKind::Missed, "Unrepaired", At, Text);
}
