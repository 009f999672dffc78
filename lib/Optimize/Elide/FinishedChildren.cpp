#include "Optimize/Elide/FinishedChildren.h"
#include "Model/CodeSize.h"
#include "Optimize/Elide/Budget.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

/// In instructions. Each owner repeats the code, to save about ten of them.
static constexpr unsigned MaxFinishSize = 40;
/// A library that asks for elision has chosen speed over size.
static constexpr unsigned MaxFinishSizeIfAsked = 64;

bool fermata::isWorthFinishing(const Coroutine &C) {
  std::optional<unsigned> Final = findFinalState(C);
  bool IsAsked = any_of(C.F.users(), [](User *U) {
    auto *Call = dyn_cast<CallBase>(U);
    return Call && Call->hasFnAttr(Attribute::CoroElideSafe);
  });
  return Final && !C.F.hasOptSize() &&
         entrySize(C.Suspends[*Final].Destroy) <=
             (IsAsked ? MaxFinishSizeIfAsked : MaxFinishSize);
}

CallBase *fermata::expectFinished(CallBase &Destroy,
                                  const SwitchEntries &Entries) {
  Value *Frame = Destroy.getArgOperand(0);
  IRBuilder<> B(&Destroy);
  // LLVM can fold a test of the header with the program's own tests of done().
  Value *IsDone =
      Entries.IsDoneOnlyInFinalState
          ? B.CreateIsNull(B.CreateLoad(B.getPtrTy(), Frame))
          : B.CreateICmpEQ(
                B.CreateLoad(Entries.FinalState->getType(),
                             createAddress(B, Frame, Entries.StateOffset)),
                Entries.FinalState);
  auto *Finish = cast<CallBase>(Destroy.clone());
  Finish->setCalledFunction(Entries.Finish);

  BasicBlock *Head = Destroy.getParent();
  BasicBlock *Running = Head->splitBasicBlock(&Destroy, "unfinished");
  BasicBlock *Done = BasicBlock::Create(B.getContext(), "finished",
                                        Head->getParent(), Running);
  Finish->insertInto(Done, Done->end());
  if (isa<CallInst>(Destroy))
    BranchInst::Create(Running->splitBasicBlock(Destroy.getNextNode()), Done);
  for (BasicBlock *Next : successors(Done))
    for (PHINode &Phi : Next->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Running), Done);
  ReplaceInstWithInst(Head->getTerminator(),
                      BranchInst::Create(Done, Running, IsDone));
  Head->getTerminator()->setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(B.getContext()).createLikelyBranchWeights());
  return Finish;
}

void fermata::markPlacedDestroy(CallBase &Destroy, const Function &Ramp) {
  // A call that has its comparison keeps the mark, with no name.
  if (hasMark(Destroy, Mark::PlacedDestroy))
    return;
  setMark(Destroy, Mark::PlacedDestroy, Ramp.getName());
  // Left to the inliner, each parent would repeat all its descendants.
  Destroy.removeFnAttr(Attribute::AlwaysInline);
  Destroy.setIsNoInline();
}

/// Whether the program has just assumed that the frame of \p Destroy is done.
static bool isAssumedDone(CallBase &Destroy) {
  using namespace PatternMatch;
  Value *Header = nullptr;
  for (Instruction *I = Destroy.getPrevNode(); I; I = I->getPrevNode()) {
    Value *Tested = nullptr;
    if (match(I, m_Intrinsic<Intrinsic::assume>(m_SpecificICmp(
                     ICmpInst::ICMP_EQ, m_Value(Tested), m_Zero()))))
      Header = match(Tested, m_Load(m_Specific(Destroy.getArgOperand(0))))
                   ? Tested
                   : Header;
    else if (I == Header)
      return true;
    else if (I->mayWriteToMemory())
      break;
  }
  return false;
}

bool fermata::expectFinishedChildren(Function &F, const Summaries &Coroutines,
                                     bool IsCold) {
  SmallVector<CallBase *> Marked = collect<CallBase>(F);
  erase_if(Marked, [](CallBase *Call) {
    return markText(*Call, Mark::PlacedDestroy).empty();
  });
  if (Marked.empty())
    return false;
  BlockSet Normal =
      IsCold ? BlockSet() : normallyReachableFrom(&F.getEntryBlock());
  // Each step splits blocks, so all that it needs of them is known before.
  SmallVector<std::pair<CallBase *, const Summary *>> Destroys;
  for (CallBase *Call : Marked) {
    const Summary *Callee = Coroutines.find(
        F.getParent()->getFunction(markText(*Call, Mark::PlacedDestroy)));
    setMark(*Call, Mark::PlacedDestroy);
    if (Callee && Call->getCalledOperand() == Callee->Entries.Destroy &&
        (Normal.contains(Call->getParent()) ||
         (Callee->Entries.IsDoneOnlyInFinalState && isAssumedDone(*Call))))
      Destroys.emplace_back(Call, Callee);
  }
  for (auto [Call, Callee] : Destroys)
    if (CallBase *Finish = expectFinished(*Call, Callee->Entries);
        canAffordToInline(*Finish))
      inlineCall(*Finish);
  return !Destroys.empty();
}
