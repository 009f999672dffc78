// The functions through which an owner creates and drives a frame that it
// knows. The plain lowering has none of them. Model/SwitchEntries.h says what
// each does.

#include "Lower/Emit/SwitchEmitter.h"
#include "Lower/Frame/SwitchFrame.h"
#include "Support/Calls.h"
#include "Support/Clone.h"

using namespace llvm;
using namespace fermata;

/// In instructions. A larger ramp is not worth having twice.
static constexpr unsigned MaxRepeatedRamp = 120, MaxRepeatedRampForSize = 50;

void SwitchEmitter::describeFrame() {
  Entries.Size = Plan.Size;
  Entries.AllocationSize = allocationSize(C, Plan);
  Entries.Alignment = Plan.Alignment;
  Entries.StateOffset = Plan.find(Field::State)->Offset;

  const DataLayout &DL = C.F.getDataLayout();
  Entries.ConstantFields.emplace_back(offsetOf(HeaderWord::Destroy, DL),
                                      DL.getPointerSize());
  if (const Field *Flag = Plan.find(Field::OnHeap)) {
    Entries.HeapFlagOffset = Flag->Offset;
    Entries.ConstantFields.emplace_back(Flag->Offset, Flag->Size);
  }
  for (auto [F, IsShared] : zip(Plan.Fields, Plan.findShared())) {
    auto *Def = dyn_cast_or_null<Instruction>(F.Holds);
    if (F.Is == Field::Spill && !IsShared &&
        F.Holds->getType()->isPointerTy() &&
        !(Def && C.Resumed.contains(Def->getParent())))
      Entries.ConstantFields.emplace_back(F.Offset, F.Size);
  }
}

void SwitchEmitter::declareOwnerEntries() {
  if (Request.NeedsResume && !Entries.Resume)
    Entries.Resume = declareEntry(".resume.any");
  if (!Request.isPlaceable())
    return;
  Entries.Start = declareCopyWithPointer(C.F, ".start");
  // Such a coroutine has few cleanups, which are worth having twice.
  if (C.F.isCoroOnlyDestroyWhenComplete())
    HeapDestroy = declareEntry(".destroy");
  if (Final && Request.NeedsFinish) {
    Entries.FinalState = Source.stateValue(*Final);
    Entries.Finish = declareEntry(".finish");
    Entries.IsDoneOnlyInFinalState =
        count_if(C.Suspends, std::mem_fn(&Suspend::IsFinal)) == 1;
  }
}

void SwitchEmitter::defineOwnerEntries() {
  LLVMContext &Context = C.F.getContext();
  if (HeapDestroy)
    defineDestroy(*HeapDestroy, ConstantInt::getTrue(Context));
  if (Final && Entries.Finish)
    defineEntry(*Entries.Finish, {{*Final, C.Suspends[*Final].Destroy}},
                ConstantInt::getFalse(Context));
  if (Entries.Resume && Groups.size() > 1)
    defineDispatcher();
}

void SwitchEmitter::defineDispatcher() {
  Function &Dispatcher = *Entries.Resume;
  IRBuilder<> B(BasicBlock::Create(C.F.getContext(), "entry", &Dispatcher));
  SwitchInst *Switch = Source.createStateSwitch(B, Dispatcher.getArg(0));
  for (auto [Group, Entry] : zip(Groups, Entries.Groups)) {
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &Dispatcher));
    for (Body::Reentry Member : Group)
      Switch->addCase(Source.stateValue(Member.State), B.GetInsertBlock());
    makeTailCallToResume(*createCall(B, Entry, Dispatcher.getArg(0)));
    B.CreateRetVoid();
  }
}

void SwitchEmitter::useStack(OpenRamp Ramp) {
  IRBuilder<> B(&C.F.getEntryBlock().front());
  AllocaInst *Frame = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Plan.Size),
                                     nullptr, "frame");
  Frame->setAlignment(Plan.Alignment);
  replaceAndErase(Ramp.Given, B.CreateAddrSpaceCast(Frame, B.getPtrTy()));
  replaceAndErase(Ramp.OnHeap, B.getFalse());
  clearTailCalls(C.F);
}

static bool isWorthRepeating(const Function &Ramp) {
  // A ramp that can be discarded is seldom kept beside its copy.
  bool IsTight = Ramp.hasOptSize() && !Ramp.isDiscardableIfUnused();
  return Ramp.getInstructionCount() <=
         (IsTight ? MaxRepeatedRampForSize : MaxRepeatedRamp);
}

/// Makes Start use the memory that it is given, and the ramp its allocator. If
/// they share their code, the ramp calls Start with null.
void SwitchEmitter::useHeapOrOwner(OpenRamp Ramp) {
  Function &Start = *Entries.Start;
  ValueToValueMapTy Map;
  copyBody(C.F, Start, Map);
  if (auto Calls = C.F.getEntryCount())
    Start.setEntryCount(*Calls);

  bool Shares = Request.RampMustForward || !isWorthRepeating(C.F);
  Argument *Given = Start.getArg(Start.arg_size() - 1);
  auto *OnHeap = cast<Instruction>(Map[Ramp.OnHeap]);
  IRBuilder<> B(OnHeap);
  replaceAndErase(OnHeap, Shares ? B.CreateIsNull(Given) : B.getFalse());
  replaceAndErase(cast<Instruction>(Map[Ramp.Given]), Given);
  if (!Shares)
    return useHeap(Ramp);

  for (BasicBlock &BB : C.F)
    BB.dropAllReferences();
  C.F.erase(C.F.begin(), C.F.end());
  IRBuilder<> Thunk(BasicBlock::Create(Start.getContext(), "", &C.F));
  createForwardingCall(Thunk, Start,
                       ConstantPointerNull::get(Thunk.getPtrTy()));
}
