#include "Lower/Prepare/Annotations.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace fermata;

static void markCoroutines(Function &Annotated, Mark Which) {
  if (Annotated.isPresplitCoroutine())
    return setMark(Annotated, Which);
  // A constructor or destructor is called through an alias.
  SmallVector<User *> Names{&Annotated};
  copy_if(Annotated.users(), std::back_inserter(Names), IsaPred<GlobalAlias>);
  for (User *Name : Names)
    for (Use &U : Name->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U) &&
          Call->getFunction()->isPresplitCoroutine())
        setMark(*Call->getFunction(), Which);
}

void fermata::readAnnotations(Module &M) {
  GlobalVariable *Table = M.getGlobalVariable("llvm.global.annotations");
  if (!Table || !Table->hasInitializer())
    return;
  for (Value *Row : Table->getInitializer()->operands()) {
    auto *Entry = dyn_cast<ConstantStruct>(Row);
    if (!Entry || Entry->getNumOperands() < 2)
      continue;
    auto *F = dyn_cast<Function>(Entry->getOperand(0)->stripPointerCasts());
    StringRef Text;
    if (!F || !getConstantStringInfo(Entry->getOperand(1), Text))
      continue;
    if (Text == nameOf(Mark::Conservative))
      setMark(*F, Mark::Conservative);
    for (Mark Which : {Mark::NoElide, Mark::NoCache})
      if (Text == nameOf(Which))
        markCoroutines(*F, Which);
  }
}

void fermata::applyBisectLimit(Module &M) {
  std::optional<unsigned> Limit = getBisectLimit();
  if (!Limit)
    return;
  unsigned Number = 0;
  for (Function &F : M) {
    if (!F.isPresplitCoroutine() || F.isDeclaration())
      continue;
    bool Optimized = ++Number <= *Limit;
    if (!Optimized)
      setMark(F, Mark::Unoptimized);
    errs() << "fermata-bisect: " << Number
           << (Optimized ? " optimized " : " conservative ") << quotedName(F)
           << '\n';
  }
}
