#include "Model/Header.h"
#include "Support/Host.h"

using namespace llvm;
using namespace fermata;

FunctionType *fermata::entryType(LLVMContext &Context) {
  return FunctionType::get(Type::getVoidTy(Context),
                           PointerType::getUnqual(Context), false);
}

Value *fermata::loadEntry(IRBuilderBase &B, Value *Handle, HeaderWord Word) {
  uint64_t Offset = offsetOf(Word, B.GetInsertBlock()->getDataLayout());
  return B.CreateStripInvariantGroup(
      B.CreateLoad(B.getPtrTy(), createAddress(B, Handle, Offset)));
}

Value *fermata::loadedEntry(const Value *V) {
  return intrinsicOf(V) == Intrinsic::strip_invariant_group
             ? cast<CallBase>(V)->getArgOperand(0)
             : nullptr;
}

CallInst *fermata::createEntryCall(IRBuilderBase &B, Value *Entry,
                                   Value *Handle) {
  CallInst *Call = B.CreateCall(entryType(B.getContext()), Entry, Handle);
  Call->setCallingConv(EntryCallingConv);
  return Call;
}

std::optional<HeaderWord> fermata::matchHeaderCall(const CallBase &Call) {
  // After a link, the call may come from another compiler, with a plain load.
  Value *Callee = Call.getCalledOperand(), *Loaded = loadedEntry(Callee);
  // But where entries have C's convention, any `p->f(p)` would look like that.
  if (!Loaded && EntryCallingConv == CallingConv::C)
    return std::nullopt;
  auto *Load = dyn_cast<LoadInst>(Loaded ? Loaded : Callee);
  if (!Load || Call.getCallingConv() != EntryCallingConv ||
      Call.getFunctionType() != entryType(Call.getContext()))
    return std::nullopt;
  const DataLayout &DL = Call.getDataLayout();
  Location Slot = locationOf(Load->getOperand(0), DL);
  Location Frame = locationOf(Call.getArgOperand(0), DL);
  for (HeaderWord Word : {HeaderWord::Resume, HeaderWord::Destroy})
    if (Slot == Frame + offsetOf(Word, DL))
      return Word;
  return std::nullopt;
}
