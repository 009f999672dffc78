#include "Lower/Emit/StackArguments.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

static bool mayUseStack(const FunctionType &Signature, AttributeList Attributes,
                        const Triple &T) {
  // Only the registers of the System V convention for x86-64 are counted.
  if (!T.isArch64Bit() || T.isOSWindows())
    return true;
  constexpr unsigned WordRegisters = 6, FloatRegisters = 8;
  unsigned Words = 0, Floats = 0;
  for (auto [N, Parameter] : enumerate(Signature.params())) {
    AttributeSet Own = Attributes.getParamAttrs(N);
    if (Own.hasAttribute(Attribute::SwiftAsync) ||
        Own.hasAttribute(Attribute::SwiftSelf))
      continue;
    if (Parameter->isFloatTy() || Parameter->isDoubleTy())
      ++Floats;
    else if (Parameter->isIntOrPtrTy() &&
             Parameter->getScalarSizeInBits() <= 64 && !Own.getByValType())
      ++Words;
    else
      return true;
  }
  return Words > WordRegisters || Floats > FloatRegisters;
}

/// A use of the stack in the entry block keeps the prologue there.
static void pinPrologue(Function &F) {
  IRBuilder<> B(&F.getEntryBlock().front());
  B.CreateStore(B.getInt8(0), B.CreateAlloca(B.getInt8Ty(), nullptr, "pin"),
                /*isVolatile=*/true);
}

bool fermata::protectStackArguments(Function &F) {
  Triple T = tripleOf(*F.getParent());
  if (!T.isX86() || (F.getCallingConv() != CallingConv::SwiftTail &&
                     F.getCallingConv() != CallingConv::Tail))
    return false;
  bool Receives = mayUseStack(*F.getFunctionType(), F.getAttributes(), T);
  bool Changed = false, PassesAny = false;
  for (CallInst *Call : collect<CallInst>(F)) {
    if (!Call->isMustTailCall())
      continue;
    bool Passes =
        mayUseStack(*Call->getFunctionType(), Call->getAttributes(), T);
    if (!Passes && !Receives)
      continue;
    // In these conventions, `tail` before a return is a guarantee too.
    Call->setTailCallKind(CallInst::TCK_Tail);
    F.removeFnAttr("disable-tail-calls");
    Changed = true;
    PassesAny |= Passes;
  }
  if (PassesAny && F.size() > 1)
    pinPrologue(F);
  return Changed;
}
