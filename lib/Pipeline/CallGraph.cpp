#include "Pipeline/CallGraph.h"
#include "llvm/ADT/PriorityWorklist.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

void CallGraphEditor::updateOne(Function &F) {
  FAM.invalidate(F, PreservedAnalyses::none());
  LazyCallGraph::Node &N = Graph.get(F);
  updateCGAndAnalysisManagerForCGSCCPass(Graph, *Graph.lookupSCC(N), N, AM,
                                         Update, FAM);
}

void CallGraphEditor::update(Function &F) {
  assert(contains(F) && "only the current component may change");
  updateOne(F);
  Component = Graph.lookupSCC(Graph.get(F));
}

static CallInst *createReference(IRBuilderBase &B,
                                 ArrayRef<Function *> Targets) {
  return B.CreateIntrinsic(Intrinsic::fake_use, {},
                           SmallVector<Value *>(Targets));
}

/// The graph takes a new function only if the original refers to it, and if all
/// that it refers to is in the graph already. Entries refer to each other in
/// cycles. So each is added with a stand-in body that refers only to the ramp,
/// which also puts it where any of its real edges is allowed.
static void addAsStub(LazyCallGraph &Graph, Function &Ramp, Function &Entry) {
  std::unique_ptr<Function> Body(Function::Create(Entry.getFunctionType(),
                                                  GlobalValue::InternalLinkage,
                                                  Entry.getAddressSpace()));
  Body->splice(Body->end(), &Entry);
  IRBuilder<> B(BasicBlock::Create(Entry.getContext(), "", &Entry));
  createReference(B, &Ramp);
  B.CreateUnreachable();
  Graph.addSplitFunction(Ramp, Entry);
  Entry.front().eraseFromParent();
  Entry.splice(Entry.end(), Body.get());
}

void CallGraphEditor::addSplitFunctions(Function &Ramp,
                                        ArrayRef<Function *> Created) {
  IRBuilder<> B(Ramp.front().getTerminator());
  CallInst *Reference = createReference(B, Created);
  for (Function *Entry : Created)
    addAsStub(Graph, Ramp, *Entry);
  Reference->eraseFromParent();
  update(Ramp);

  // Each update names its own component as the one that is being visited.
  LazyCallGraph::SCC *Announced = Update.UpdatedC;
  for_each(make_pointee_range(Created),
           [&](Function &Entry) { updateOne(Entry); });
  LazyCallGraph::SCC *Now = Graph.lookupSCC(Graph.get(Ramp));
  Update.UpdatedC = Now == std::exchange(Component, Now) ? Announced : Now;
}

void CallGraphEditor::visitNext(Function &F) {
  Update.CWorklist.insert(Graph.lookupSCC(Graph.get(F)));
}
