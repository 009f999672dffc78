#include "Lower/Prepare/Handles.h"
#include "Model/Header.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

Function *fermata::getNoopFunction(Module &M) {
  constexpr StringLiteral Name = "noop.coroutine";
  if (Function *Nothing = M.getFunction(Name))
    return Nothing;
  Function *Nothing = Function::createWithDefaultAttr(
      entryType(M.getContext()), GlobalValue::InternalLinkage,
      M.getDataLayout().getProgramAddressSpace(), Name, &M);
  Nothing->setCallingConv(EntryCallingConv);
  IRBuilder<>(BasicBlock::Create(M.getContext(), "", Nothing)).CreateRetVoid();
  return Nothing;
}

static GlobalVariable *getNoopFrame(Module &M) {
  constexpr StringLiteral Name = "noop.coroutine.frame";
  if (GlobalVariable *Frame = M.getNamedGlobal(Name))
    return Frame;
  Function *Nothing = getNoopFunction(M);
  Constant *Header = ConstantStruct::getAnon({Nothing, Nothing});
  auto *Frame = new GlobalVariable(M, Header->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, Header, Name);
  Frame->setNoSanitizeMetadata();
  return Frame;
}

void fermata::lowerHandleOperations(Function &F) {
  for (CallBase *Call : collect<CallBase>(F)) {
    IRBuilder<> B(Call);
    auto Load = [&](bool IsResume) {
      return loadEntry(B, Call->getArgOperand(0),
                       IsResume ? HeaderWord::Resume : HeaderWord::Destroy);
    };
    switch (Intrinsic::ID Kind = Call->getIntrinsicID()) {
    case Intrinsic::coro_resume:
    case Intrinsic::coro_destroy:
      Call->setCalledOperand(Load(Kind == Intrinsic::coro_resume));
      Call->setCallingConv(EntryCallingConv);
      break;
    case Intrinsic::coro_subfn_addr:
      replaceAndErase(Call,
                      Load(cast<CoroSubFnInst>(Call)->getRawIndex()->isZero()));
      break;
    case Intrinsic::coro_done:
      replaceAndErase(Call, B.CreateIsNull(B.CreateLoad(
                                B.getPtrTy(), Call->getArgOperand(0))));
      break;
    case Intrinsic::coro_promise: {
      auto *Promise = cast<CoroPromiseInst>(Call);
      int64_t Offset =
          promiseOffset(Promise->getAlignment(), F.getDataLayout());
      replaceAndErase(
          Call, createAddress(B, Call->getArgOperand(0),
                              Promise->isFromPromise() ? -Offset : Offset));
      break;
    }
    case Intrinsic::coro_noop:
      // Globals may have an address space of their own.
      replaceAndErase(Call, ConstantExpr::getPointerCast(
                                getNoopFrame(*F.getParent()), Call->getType()));
      break;
    default:
      break;
    }
  }
}
