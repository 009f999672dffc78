// Finds stores of two function addresses to adjacent words, and merges them.

#include "Optimize/Resume/HeaderPairs.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;
using namespace fermata;

/// How many instructions after the first store to search for the second.
static constexpr unsigned MaxDistance = 64;

/// Whether \p I stores the address of a local function that is in no comdat.
/// Other functions may not be safe to name in a constant: they could be
/// imported, or lie in a section that the linker discards.
static bool storesLocalFunction(const Instruction &I) {
  const auto *Store = dyn_cast<StoreInst>(&I);
  const auto *Stored = Store && Store->isSimple()
                           ? dyn_cast<Function>(Store->getValueOperand())
                           : nullptr;
  return Stored && Stored->hasLocalLinkage() && !Stored->hasComdat() &&
         Stored->getType() == I.getFunction()->getType();
}

static Location targetOf(StoreInst &Store) {
  return locationOf(Store.getPointerOperand(), Store.getDataLayout());
}

/// Finds a later store of a function's address to a word adjacent to the one
/// that \p First writes, provided that \p First can be moved down to it.
static StoreInst *findPartner(StoreInst &First, AAResults &AA) {
  int64_t Word = First.getDataLayout().getPointerSize();
  Location At = targetOf(First);
  MemoryLocation Bytes = bytesOf(First);
  Instruction *I = First.getNextNode();
  for (unsigned N = 0; N != MaxDistance; ++N, I = I->getNextNode()) {
    if (auto *Next = dyn_cast<StoreInst>(I);
        storesLocalFunction(*I) &&
        is_contained({At + Word, At + -Word}, targetOf(*Next)))
      return Next;
    if (I->isTerminator() || !isSimpleStep(*I) || !I->willReturn() ||
        isModOrRefSet(AA.getModRefInfo(I, Bytes)))
      break;
  }
  return nullptr;
}

void fermata::copyHeadersWhole(Function &F, HeaderPairs &Pairs,
                               FunctionAnalysisManager &FAM) {
  Module &M = *F.getParent();
  auto *Type = FixedVectorType::get(F.getType(), 2);
  if (M.getPICLevel() == PICLevel::NotPIC || !tripleOf(M).isOSBinFormatELF() ||
      F.hasFnAttribute(Attribute::NoImplicitFloat) ||
      !FAM.getResult<TargetIRAnalysis>(F).isTypeLegal(Type))
    return;
  unsigned Count = 0;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!storesLocalFunction(I))
      continue;
    auto *First = cast<StoreInst>(&I);
    StoreInst *Second = findPartner(*First, FAM.getResult<AAManager>(F));
    if (!Second)
      continue;
    auto [Low, High] = targetOf(*First) < targetOf(*Second)
                           ? std::pair(First, Second)
                           : std::pair(Second, First);
    Constant *Words =
        ConstantVector::get({cast<Constant>(Low->getValueOperand()),
                             cast<Constant>(High->getValueOperand())});
    GlobalVariable *&Pair = Pairs[Words];
    if (!Pair) {
      Pair = new GlobalVariable(M, Type, /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, Words, "header");
      Pair->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
      // Give each constant its own section. If they shared one, a use of any of
      // them would stop the linker from discarding the functions of all others.
      Pair->setSection((".data.rel.ro." + Pair->getName()).str());
    }
    Second->setOperand(0, IRBuilder<>(Second).CreateLoad(Type, Pair));
    Second->setOperand(1, Low->getPointerOperand());
    Second->setAlignment(Low->getAlign());
    Second->dropUnknownNonDebugMetadata();
    First->eraseFromParent();
    ++Count;
  }
  if (Count)
    remark(RemarkKind::Passed, "Paired", F, [&] {
      return quotedName(F) + " copies " + utostr(Count) + " headers whole";
    });
}
