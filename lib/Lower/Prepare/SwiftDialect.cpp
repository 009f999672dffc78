#include "Lower/Prepare/SwiftDialect.h"
#include "Support/Calls.h"
#include "Support/IR.h"
#include "fermata/Fermata.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

/// Operands of llvm.coro.id.retcon and llvm.coro.id.retcon.once.
static constexpr unsigned AllocatorOperand = 4, TypeIdOperand = 6;

static void upgradeEnd(CallInst &Old, Function &New) {
  replaceResultOfEnd(Old);
  IRBuilder<> B(&Old);
  SmallVector<OperandBundleDef> Funclet;
  Old.getOperandBundlesAsDefs(Funclet);
  B.CreateCall(&New, SmallVector<Value *>(Old.args()), Funclet);
  Old.eraseFromParent();
}

/// A function of the size alone that passes \p TypeId on to \p Allocate.
static Function *bindTypeId(Function &Allocate, Value *TypeId) {
  Function *Bound = Function::createWithDefaultAttr(
      FunctionType::get(Allocate.getReturnType(), Allocate.getArg(0)->getType(),
                        false),
      GlobalValue::PrivateLinkage, Allocate.getAddressSpace(),
      Allocate.getName() + ".typed", Allocate.getParent());
  Bound->addFnAttr(Attribute::AlwaysInline);
  IRBuilder<> B(BasicBlock::Create(Bound->getContext(), "", Bound));
  B.CreateRet(createCall(B, &Allocate, {Bound->getArg(0), TypeId}));
  return Bound;
}

static bool hasUsableTypeId(CallInst &Id) {
  if (Id.arg_size() != TypeIdOperand + 1)
    return false;
  Value *TypeId = Id.getArgOperand(TypeIdOperand);
  auto *Allocate = dyn_cast<Function>(Id.getArgOperand(AllocatorOperand));
  return isa<ConstantInt>(TypeId) && Allocate && Allocate->arg_size() == 2 &&
         Allocate->getArg(1)->getType() == TypeId->getType() &&
         Allocate->getReturnType()->isPointerTy();
}

static void upgradeId(CallInst &Old, Function &New) {
  SmallVector<Value *> Operands(Old.args());
  if (Operands.size() > TypeIdOperand) {
    Value *TypeId = Operands.pop_back_val();
    Operands[AllocatorOperand] =
        bindTypeId(*cast<Function>(Operands[AllocatorOperand]), TypeId);
  }
  replaceAndErase(&Old, IRBuilder<>(&Old).CreateCall(&New, Operands));
}

static void upgradeDeclaration(Module &M, Intrinsic::ID Which) {
  Function *Old = Intrinsic::getDeclarationIfExists(&M, Which);
  if (!Old)
    return;
  FunctionType *Wanted = Intrinsic::getType(M.getContext(), Which);
  if (Old->getFunctionType() == Wanted)
    return;
  bool IsEnd = !Wanted->getReturnType()->isTokenTy();
  FunctionType *InSwift =
      IsEnd
          ? FunctionType::get(Type::getInt1Ty(M.getContext()), Wanted->params(),
                              Wanted->isVarArg())
          : FunctionType::get(Wanted->getReturnType(), Wanted->params(), true);
  auto IsUpgradable = [&](Use &U) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    return Call && Call->isCallee(&U) && Call->getFunctionType() == InSwift &&
           (IsEnd || Call->arg_size() == TypeIdOperand ||
            hasUsableTypeId(*Call));
  };
  // Anything else is for LLVM's verifier to report.
  if (Old->getFunctionType() != InSwift || !all_of(Old->uses(), IsUpgradable))
    return;
  Old->setName("");
  Function *New = Intrinsic::getOrInsertDeclaration(&M, Which);
  for (User *Call : make_early_inc_range(Old->users()))
    (IsEnd ? upgradeEnd : upgradeId)(*cast<CallInst>(Call), *New);
  Old->eraseFromParent();
}

/// Swift marks the lifetimes of dynamic allocas. Jump threading may copy such
/// an alloca and leave a marker on a phi, which LLVM 22 forbids.
static void unmarkDynamicAllocas(Function &F) {
  for (AllocaInst *Local : collect<AllocaInst>(F))
    if (!Local->isStaticAlloca())
      eraseLifetimeMarkers(*Local);
}

bool fermata::mayHoldSwift(const Module &M) {
  return any_of(M, [](const Function &F) {
    return F.getCallingConv() == CallingConv::Swift ||
           F.getCallingConv() == CallingConv::SwiftTail;
  });
}

void fermata::upgradeSwiftModule(Module &M) {
  for (Intrinsic::ID Which :
       {Intrinsic::coro_end, Intrinsic::coro_end_async,
        Intrinsic::coro_id_retcon, Intrinsic::coro_id_retcon_once})
    upgradeDeclaration(M, Which);
  if (mayHoldSwift(M))
    for_each(M, unmarkDynamicAllocas);
}
