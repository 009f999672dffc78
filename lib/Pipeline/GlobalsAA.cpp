#include "Pipeline/GlobalsAA.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

using namespace llvm;
using namespace fermata;

/// The static variables whose address may be part of a value that is stored.
static SmallVector<GlobalVariable *>
findStoredStatics(ArrayRef<Function *> Functions) {
  SetVector<Value *> Inputs;
  for (Function *F : Functions)
    for (StoreInst *Store : collect<StoreInst>(*F))
      Inputs.insert(Store->getValueOperand());
  SmallVector<GlobalVariable *> Statics;
  for (size_t N = 0; N != Inputs.size(); ++N) {
    if (auto *Global = dyn_cast<GlobalVariable>(Inputs[N]);
        Global && Global->hasLocalLinkage())
      Statics.push_back(Global);
    else if (auto *Computed = dyn_cast<User>(Inputs[N]);
             Computed && !isa<LoadInst, GlobalValue>(Computed))
      insertAll(Inputs, Computed->operand_values());
  }
  return Statics;
}

/// Analyzes \p M as if the address of every static variable were stored, so
/// that no later split can make the result wrong again.
static GlobalsAAResult analyzeWithAllEscaped(Module &M,
                                             FunctionAnalysisManager &FAM) {
  SmallVector<Constant *> Statics;
  for (GlobalVariable &Global : M.globals())
    if (Global.hasLocalLinkage())
      Statics.push_back(&Global);
  Constant *Addresses = ConstantStruct::getAnon(M.getContext(), Statics);
  auto *Holder =
      new GlobalVariable(M, Addresses->getType(), /*isConstant=*/true,
                         GlobalValue::ExternalLinkage, Addresses);
  CallGraph Graph(M);
  GlobalsAAResult Result = GlobalsAAResult::analyzeModule(
      M,
      [&FAM](Function &F) -> TargetLibraryInfo & {
        return FAM.getResult<TargetLibraryAnalysis>(F);
      },
      Graph);
  Holder->eraseFromParent();
  Statics.front()->removeDeadConstantUsers();
  return Result;
}

void fermata::refreshGlobalsAA(ArrayRef<Function *> Split,
                               FunctionAnalysisManager &FAM) {
  Function &Ramp = *Split.front();
  Module &M = *Ramp.getParent();
  GlobalsAAResult *Cached =
      FAM.getResult<ModuleAnalysisManagerFunctionProxy>(Ramp)
          .getCachedResult<GlobalsAA>(M);
  if (!Cached)
    return;
  AAResults Alone(FAM.getResult<TargetLibraryAnalysis>(Ramp));
  Alone.addAAResult(*Cached);
  auto SeemsUnescaped = [&](GlobalVariable *Static) {
    Argument AnyPointer(Static->getType());
    return !Static->isConstant() && Alone.isNoAlias(Static, &AnyPointer);
  };
  if (none_of(findStoredStatics(Split), SeemsUnescaped))
    return;
  // Each function's alias analysis refers to this very object.
  std::destroy_at(Cached);
  std::construct_at(Cached, analyzeWithAllEscaped(M, FAM));
}
