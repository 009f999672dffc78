// Keeps LLVM's call graph up to date while LowerPass changes and adds
// functions.

#ifndef FERMATA_PIPELINE_CALLGRAPH_H
#define FERMATA_PIPELINE_CALLGRAPH_H

#include "llvm/Analysis/CGSCCPassManager.h"

namespace fermata {

class CallGraphEditor {
public:
  CallGraphEditor(llvm::LazyCallGraph::SCC &Component,
                  llvm::LazyCallGraph &Graph, llvm::CGSCCAnalysisManager &AM,
                  llvm::FunctionAnalysisManager &FAM,
                  llvm::CGSCCUpdateResult &Update)
      : Component(&Component), Graph(Graph), AM(AM), FAM(FAM), Update(Update) {}

  /// The component that is being visited, which any edit may replace.
  llvm::LazyCallGraph::SCC &component() const { return *Component; }
  bool contains(llvm::Function &F) const {
    return Graph.lookupSCC(Graph.get(F)) == Component;
  }

  /// After a change to \p F, which is in the component.
  void update(llvm::Function &F);

  /// After \p Ramp, which is in the component, has been split.
  void addSplitFunctions(llvm::Function &Ramp,
                         llvm::ArrayRef<llvm::Function *> Created);

  /// Has LLVM's pipeline visit \p F next.
  void visitNext(llvm::Function &F);

private:
  void updateOne(llvm::Function &F);

  llvm::LazyCallGraph::SCC *Component;
  llvm::LazyCallGraph &Graph;
  llvm::CGSCCAnalysisManager &AM;
  llvm::FunctionAnalysisManager &FAM;
  llvm::CGSCCUpdateResult &Update;
};

} // namespace fermata

#endif // FERMATA_PIPELINE_CALLGRAPH_H
