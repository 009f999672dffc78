#include "Model/CodeSize.h"
#include "Model/Header.h"

using namespace llvm;
using namespace fermata;

unsigned fermata::blockSize(const BasicBlock *BB) {
  // The switch after a suspend disappears, and so does the suspend.
  return count_if(*BB, [](const Instruction &I) {
    return !isa<GetElementPtrInst, LifetimeIntrinsic, PHINode, CoroSuspendInst>(
               I) &&
           !loadedEntry(&I) &&
           !(I.isTerminator() &&
             (I.getNumSuccessors() == 1 ||
              isa_and_nonnull<CoroSuspendInst>(I.getPrevNode())));
  });
}

unsigned fermata::entrySize(BasicBlock *From) {
  unsigned Size = 0;
  for (BasicBlock *BB : closure(From, successorsInEntry))
    Size += blockSize(BB);
  return Size;
}
