#include "Support/Barrier.h"
#include "Support/Host.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

static constexpr StringLiteral Constraints = "*m,~{memory}";

bool fermata::supportsBarriers(const Module &M) {
  Triple T = tripleOf(M);
  return T.str().empty() || T.isX86() || T.isAArch64() || T.isARM() ||
         T.isThumb() || T.isRISCV() || T.isWasm() || T.isPPC() || T.isMIPS() ||
         T.isLoongArch() || T.isSystemZ();
}

void fermata::createBarrier(IRBuilderBase &B, Value *Object) {
  auto *Type = FunctionType::get(B.getVoidTy(), Object->getType(), false);
  CallInst *Call = B.CreateCall(
      InlineAsm::get(Type, "", Constraints, /*hasSideEffects=*/true), Object);
  Call->addParamAttr(
      0, Attribute::get(B.getContext(), Attribute::ElementType, B.getInt8Ty()));
  Call->addParamAttr(0, notCaptured(B.getContext()));
  Call->setOnlyAccessesArgMemory();
  for (Attribute::AttrKind Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoCallback,
        Attribute::NoSync, Attribute::NoFree})
    Call->addFnAttr(Kind);
}

bool fermata::isBarrier(const Instruction &I) {
  // A front end gives neither attribute to a user's volatile asm.
  const auto *Call = dyn_cast<CallInst>(&I);
  const auto *Asm =
      Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Asm && Asm->getAsmString().empty() &&
         Asm->getConstraintString() == Constraints &&
         Call->onlyAccessesArgMemory() &&
         Call->hasFnAttr(Attribute::NoCallback);
}

void fermata::dropAliasMetadata(Instruction &Access) {
  Access.setAAMetadata(AAMDNodes());
  Access.setMetadata(LLVMContext::MD_invariant_group, nullptr);
}
