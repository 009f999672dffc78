// Release builds of LLVM have no assertions. Preloaded into the compiler, this
// file checks the preconditions of three of LLVM's functions, prints each
// breach, and then calls the real function.
//
// needs: <llvm/Analysis/LazyCallGraph.h>

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include <dlfcn.h>

using namespace llvm;

static void breach(const char *What, const Value &A, const Value &B) {
  errs() << "BREACH: " << What << ": " << A.getName() << " -> " << B.getName()
         << "\n";
}

template <class... Arguments>
static void callReal(const char *Symbol, Arguments... Values) {
  reinterpret_cast<void (*)(Arguments...)>(dlsym(RTLD_NEXT, Symbol))(Values...);
}

static bool calls(Function &From, Function &To) {
  return any_of(instructions(From), [&](Instruction &I) {
    return isa<CallBase>(I) && cast<CallBase>(I).getCalledFunction() == &To;
  });
}

// A direct call counts too, since its callee is an operand.
static bool refers(Function &From, Function &To) {
  SmallVector<Constant *> Work;
  SmallPtrSet<Constant *, 16> Seen;
  for (Instruction &I : instructions(From))
    for (Value *V : I.operand_values())
      if (auto *C = dyn_cast<Constant>(V); C && Seen.insert(C).second)
        Work.push_back(C);
  bool Found = false;
  LazyCallGraph::visitReferences(Work, Seen,
                                 [&](Function &F) { Found |= &F == &To; });
  return Found;
}

// What both ways to add a function to the call graph require.
static void checkSplit(LazyCallGraph &Graph, Function &Original,
                       Function &New) {
  errs() << "checked the split of " << New.getName() << "\n";
  if (!Graph.lookup(Original))
    breach("the original has no node", Original, New);
  if (Graph.lookup(New))
    breach("a new function has a node already", Original, New);
  if (!refers(Original, New))
    breach("the original does not refer to a new function", Original, New);
}

void LazyCallGraph::addSplitFunction(Function &Original, Function &New) {
  checkSplit(*this, Original, New);
  callReal("_ZN4llvm13LazyCallGraph16addSplitFunctionERNS_8FunctionES2_", this,
           &Original, &New);
}

void LazyCallGraph::addSplitRefRecursiveFunctions(Function &Original,
                                                  ArrayRef<Function *> New) {
  for (Function *A : New) {
    checkSplit(*this, Original, *A);
    if (calls(Original, *A))
      breach("the original calls a new function", Original, *A);
    for (Function *B : New)
      if (A != B && calls(*A, *B))
        breach("one new function calls another", *A, *B);
      else if (A != B && !refers(*A, *B))
        breach("one new function does not refer to another", *A, *B);
  }
  callReal("_ZN4llvm13LazyCallGraph29addSplitRefRecursiveFunctionsERNS_"
           "8FunctionENS_8ArrayRefIPS1_EE",
           this, &Original, New);
}

void Function::copyAttributesFrom(const Function *From) {
  if (hasLocalLinkage() && !From->hasDefaultVisibility())
    breach("a local function is given a visibility", *From, *this);
  callReal("_ZN4llvm8Function18copyAttributesFromEPKS0_", this, From);
}
