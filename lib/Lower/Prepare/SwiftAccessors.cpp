#include "Lower/Prepare/SwiftAccessors.h"
#include "Lower/Prepare/SwiftDialect.h"
#include "Support/IR.h"

using namespace llvm;
using namespace fermata;

/// An accessor may be called through a table, so only its signature tells it:
/// it takes a buffer first, and returns a continuation first.
template <typename FunctionOrCall> static void letCapture(FunctionOrCall &It) {
  Type *First = It.getFunctionType()->getReturnType();
  if (First->isStructTy() && First->getStructNumElements())
    First = First->getStructElementType(0);
  Attribute::AttrKind Captures = notCaptured(It.getContext()).getKindAsEnum();
  AttributeSet Buffer = It.getAttributes().getParamAttrs(0);
  if (It.getCallingConv() != CallingConv::Swift || !First->isPointerTy() ||
      !Buffer.hasAttribute(Attribute::NoAlias) || Buffer.hasAttribute(Captures))
    return;
  for (unsigned N = 0; N != It.arg_size(); ++N)
    if (!It.getAttributes().hasParamAttr(N, Attribute::SwiftError))
      It.removeParamAttr(N, Captures);
}

void fermata::letAccessorsCapture(Module &M) {
  if (!mayHoldSwift(M))
    return;
  for (Function &F : M) {
    letCapture(F);
    for (CallBase *Call : collect<CallBase>(F))
      letCapture(*Call);
  }
}
