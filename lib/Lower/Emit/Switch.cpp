#include "Lower/Emit/Switch.h"
#include "Lower/Emit/SwitchEmitter.h"
#include "Lower/Frame/SwitchFrame.h"
#include "Support/Host.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

/// Leaves only the exit of each suspend. The other ways on become entries.
void SwitchEmitter::cutSuspends() {
  for (auto [N, S] : enumerate(C.Suspends))
    setMark(*S.Save, Mark::State, utostr(N));
  for (Instruction &I : instructions(C.F)) {
    if (isa<CoroSizeInst>(I))
      I.replaceAllUsesWith(
          ConstantInt::get(I.getType(), allocationSize(C, Plan)));
    else if (isa<CoroAlignInst>(I))
      I.replaceAllUsesWith(
          ConstantInt::get(I.getType(), Plan.Alignment.value()));
  }
  for (CoroSuspendInst *Suspend : collect<CoroSuspendInst>(C.F)) {
    BasicBlock *BB = Suspend->getParent();
    BasicBlock *Exit = BB->getTerminator()->getSuccessor(0);
    cutBlockAt(Suspend);
    BranchInst::Create(Exit, BB);
  }
}

Function *SwitchEmitter::declareEntry(const Twine &Suffix) {
  LLVMContext &Context = C.F.getContext();
  Function *Entry = Source.declareEntry(entryType(Context), Suffix);
  Entry->setCallingConv(EntryCallingConv);
  // Never noalias: handles, promises and escaped locals point into the frame.
  Entry->addParamAttrs(0, AttrBuilder(Context)
                              .addAttribute(Attribute::NonNull)
                              .addAttribute(Attribute::NoUndef)
                              .addAlignmentAttr(Plan.Alignment)
                              .addDereferenceableAttr(Plan.Size));
  Entry->getArg(0)->setName("frame");
  return Entry;
}

void SwitchEmitter::declareEntries() {
  for (ArrayRef<unsigned> States : Request.ResumeGroups) {
    Groups.emplace_back();
    for (unsigned State : States)
      Groups.back().push_back({State, C.Suspends[State].Resume});
  }
  if (Groups.empty()) {
    Groups.emplace_back();
    for (auto [State, S] : enumerate(C.Suspends))
      if (S.Resume)
        Groups.back().push_back({unsigned(State), S.Resume});
  }

  ResumeWords.assign(C.Suspends.size(), Constant::getNullValue(C.F.getType()));
  for (const Reentries &Group : Groups) {
    Entries.Groups.push_back(
        Entries.Groups.empty()
            ? declareEntry(".resume")
            : declareEntry(".resume." + Twine(Group.front().State)));
    for (Body::Reentry Member : Group)
      ResumeWords[Member.State] = Entries.Groups.back();
  }
  // A state that is never resumed must still not look done.
  for (auto [S, Word] : zip(C.Suspends, ResumeWords))
    if (!S.IsFinal && Word->isNullValue())
      Word = Entries.Groups.front();
  if (Groups.size() == 1)
    Entries.Resume = Entries.Groups.front();

  declareOwnerEntries();
  Entries.Destroy = declareEntry(HeapDestroy ? ".destroy.any" : ".destroy");
  // Its many paths are short, and each runs once in a frame's life.
  if (!C.F.hasOptNone() && !C.F.hasFnAttribute(Attribute::OptimizeForDebugging))
    Entries.Destroy->addFnAttr(Attribute::OptimizeForSize);
}

/// \p Current is what the header's first word holds when \p Fn starts, if that
/// is known. A save need not store it again.
void SwitchEmitter::lowerSaves(Function &Fn, Value *Frame, Function *Current) {
  SmallVector<std::pair<CoroSaveInst *, unsigned>> Saves;
  for (CoroSaveInst *Save : collect<CoroSaveInst>(Fn)) {
    std::optional<uint64_t> State = markNumber(*Save, Mark::State);
    if (!State)
      continue;
    Saves.emplace_back(Save, *State);
    // After a save that does not suspend, the word has changed.
    const Suspend &S = C.Suspends[*State];
    if (S.MayDecline && !S.IsFinal && ResumeWords[*State] != Current)
      Current = nullptr;
  }
  for (auto [Save, State] : Saves) {
    IRBuilder<> B(Save);
    if (ResumeWords[State] != Current)
      B.CreateStore(ResumeWords[State], Frame);
    B.CreateStore(Source.stateValue(State), address(B, Frame, Field::State));
    replaceAndErase(Save, ConstantTokenNone::get(B.getContext()));
  }
}

void SwitchEmitter::lowerEnd(CoroEndInst &End, Value *Frame) {
  IRBuilder<> B(&End);
  if (End.isUnwind()) {
    // An exception leaves the coroutine done.
    B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), Frame);
    if (Final)
      B.CreateStore(Source.stateValue(*Final), address(B, Frame, Field::State));
  } else {
    End.getNextNode()->eraseFromParent();
    ReturnInst::Create(B.getContext(), End.getParent())
        ->setDebugLoc(End.getDebugLoc());
  }
  End.eraseFromParent();
}

void SwitchEmitter::lowerFree(CoroFreeInst &Free, Value *Frame, Value *OnHeap) {
  IRBuilder<> B(&Free);
  if (!OnHeap) {
    LoadInst *Flag =
        B.CreateLoad(B.getInt8Ty(), address(B, Frame, Field::OnHeap));
    setMark(*Flag, Mark::HeapFlag);
    OnHeap = B.CreateIsNotNull(Flag, "on.heap");
  }
  Value *Block = Frame;
  if (Plan.find(Field::Allocation))
    Block = B.CreateLoad(B.getPtrTy(), address(B, Frame, Field::Allocation));
  replaceAndErase(
      &Free,
      B.CreateSelect(OnHeap, Block, ConstantPointerNull::get(B.getPtrTy())));
}

void SwitchEmitter::defineEntry(Function &Entry, ArrayRef<Body::Reentry> From,
                                Value *OnHeap) {
  Value *Frame = Entry.getArg(0);
  IRBuilder<> B(BasicBlock::Create(Entry.getContext(), "entry", &Entry));
  Source.copyInto(B, Frame, From);
  lowerSaves(Entry, Frame,
             is_contained(Entries.Groups, &Entry) ? &Entry : nullptr);
  for (IntrinsicInst *Call : collect<IntrinsicInst>(Entry)) {
    if (auto *End = dyn_cast<CoroEndInst>(Call))
      lowerEnd(*End, Frame);
    else if (auto *Free = dyn_cast<CoroFreeInst>(Call))
      lowerFree(*Free, Frame, OnHeap);
    else if (isa<CoroSizeInst, CoroAlignInst>(Call))
      Call->eraseFromParent();
  }
}

void SwitchEmitter::defineDestroy(Function &Entry, Value *OnHeap) {
  Reentries From;
  for (auto [N, S] : enumerate(C.Suspends))
    if (S.Destroy)
      From.push_back({unsigned(N), S.Destroy});
  defineEntry(Entry, From, OnHeap);

  // Most states clean up as the last one does. As its default, they need no
  // table.
  if (auto *Switch = dyn_cast<SwitchInst>(Entry.front().getTerminator())) {
    SwitchInstProfUpdateWrapper Weighted(*Switch);
    auto Last = std::prev(Switch->case_end());
    BasicBlock *Never = Switch->getDefaultDest();
    Switch->setDefaultDest(Last->getCaseSuccessor());
    Weighted.setSuccessorWeight(
        0, Weighted.getSuccessorWeight(Last->getSuccessorIndex()));
    Weighted.removeCase(Last);
    Never->eraseFromParent();
  }
}

SwitchEmitter::OpenRamp SwitchEmitter::emitRamp() {
  IRBuilder<> B(&*C.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  auto Placeholder = [&](Type *T) {
    return B.Insert(new FreezeInst(PoisonValue::get(T)));
  };
  OpenRamp Ramp{Placeholder(B.getInt1Ty()), Placeholder(B.getPtrTy())};
  for (CoroAllocInst *Alloc : collect<CoroAllocInst>(C.F))
    replaceAndErase(Alloc, Ramp.OnHeap);

  B.SetInsertPoint(C.Begin);
  Value *Block = C.Begin->getMem();
  bool Realigns = Plan.find(Field::Allocation);
  Value *Frame = Realigns ? createAlignUp(B, Block, Plan.Alignment) : Block;
  if (Request.Where != SwitchRequest::Heap)
    Frame = B.CreateSelect(Ramp.OnHeap, Frame, Ramp.Given, "frame");
  B.CreateStore(Entries.Groups.front(), Frame);
  Value *Destroy =
      HeapDestroy ? B.CreateSelect(Ramp.OnHeap, HeapDestroy, Entries.Destroy)
                  : Entries.Destroy;
  B.CreateStore(Destroy, createAddress(B, Frame,
                                       offsetOf(HeaderWord::Destroy,
                                                C.F.getDataLayout())));
  if (Realigns)
    B.CreateStore(Block, address(B, Frame, Field::Allocation));
  if (Plan.find(Field::OnHeap))
    B.CreateStore(B.CreateZExt(Ramp.OnHeap, B.getInt8Ty()),
                  address(B, Frame, Field::OnHeap));

  lowerSaves(C.F, Frame, Entries.Groups.front());
  for (CoroFreeInst *Free : collect<CoroFreeInst>(C.F))
    lowerFree(*Free, Frame, Ramp.OnHeap);
  Source.reduceToRamp(Frame);
  return Ramp;
}

void SwitchEmitter::useHeap(OpenRamp Ramp) {
  replaceAndErase(Ramp.OnHeap, ConstantInt::getTrue(C.F.getContext()));
  replaceAndErase(Ramp.Given, PoisonValue::get(Ramp.Given->getType()));
}

SwitchEntries SwitchEmitter::run(SmallVectorImpl<Function *> &Created) {
  describeFrame();
  cutSuspends();
  declareEntries();

  Value *OnHeap =
      Request.isPlaceable()
          ? nullptr
          : ConstantInt::getBool(C.F.getContext(),
                                 Request.Where == SwitchRequest::Heap);
  for (auto [Group, Entry] : zip(Groups, Entries.Groups))
    defineEntry(*Entry, Group, OnHeap);
  defineDestroy(*Entries.Destroy, OnHeap);
  defineOwnerEntries();

  OpenRamp Ramp = emitRamp();
  switch (Request.Where) {
  case SwitchRequest::Heap:
    useHeap(Ramp);
    break;
  case SwitchRequest::Stack:
    useStack(Ramp);
    break;
  case SwitchRequest::HeapOrOwner:
    useHeapOrOwner(Ramp);
    break;
  }

  for (Function *Fn :
       {Entries.Start, Entries.Destroy, HeapDestroy, Entries.Finish})
    if (Fn)
      Created.push_back(Fn);
  append_range(Created, Entries.Groups);
  if (Entries.Resume && Groups.size() > 1)
    Created.push_back(Entries.Resume);
  return Entries;
}

SwitchEntries fermata::emitSwitch(const Body &Source,
                                  const SwitchRequest &Request,
                                  SmallVectorImpl<Function *> &Created) {
  return SwitchEmitter(Source, Request).run(Created);
}
