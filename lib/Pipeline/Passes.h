// The passes that make up the lowering. LLVM's own coroutine passes stay in the
// pipeline, so each of these runs first and leaves them nothing to do.
//
//   opt
//   -passes='fermata-prepare,cgscc(inline,fermata-lower<O2>),fermata-finish'
//
// docs/architecture.md says where each runs in the standard pipelines.

#ifndef FERMATA_PIPELINE_PASSES_H
#define FERMATA_PIPELINE_PASSES_H

#include "Model/Summary.h"
#include "Report/CallSites.h"
#include "llvm/Analysis/CGSCCPassManager.h"

namespace fermata {

/// What the passes know of a module. It exists from PreparePass to FinishPass,
/// and only if the module uses coroutines.
struct ModuleState {
  Summaries Coroutines;
  HeapCallReporter HeapCalls;
  /// The ramps and entries of split coroutines, whose children are decided.
  /// Those that run only to destroy a frame are cold.
  llvm::ValueMap<const llvm::Value *, bool> IsColdEntry;
  /// The coroutines outside the call graph have been split.
  bool HasSplitOutsideGraph = false;
  /// A part of the call graph that is known to hold no unsplit coroutine.
  const llvm::LazyCallGraph::RefSCC *FullySplit = nullptr;
};

struct StateAnalysis : llvm::AnalysisInfoMixin<StateAnalysis> {
  struct Result {
    std::unique_ptr<ModuleState> State = std::make_unique<ModuleState>();

    bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &Preserved,
                    llvm::ModuleAnalysisManager::Invalidator &) {
      return !Preserved.getChecker<StateAnalysis>().preservedWhenStateless();
    }
  };
  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }
  static inline llvm::AnalysisKey Key;
};

/// A pass that always runs, and that prints itself as opt would parse it.
template <typename Pass> class LoweringPass : public llvm::PassInfoMixin<Pass> {
public:
  static bool isRequired() { return true; }
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    OS << Spelling;
  }

private:
  friend Pass;
  explicit LoweringPass(std::string Spelling) : Spelling(std::move(Spelling)) {}

  std::string Spelling;
};

/// A few quick passes that clean up after Fermata has inlined something.
llvm::FunctionPassManager buildTidyPipeline();

/// Checks the input, and makes it safe to optimize.
struct PreparePass : LoweringPass<PreparePass> {
  PreparePass() : LoweringPass("fermata-prepare") {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

/// Runs beside the inliner, callees first. Elides the children of each
/// function, and splits each coroutine once \p Simplify has run on it.
class LowerPass : public LoweringPass<LowerPass> {
public:
  LowerPass(std::string Spelling, llvm::FunctionPassManager Simplify,
            bool PrecedesLink);
  llvm::PreservedAnalyses run(llvm::LazyCallGraph::SCC &Component,
                              llvm::CGSCCAnalysisManager &AM,
                              llvm::LazyCallGraph &Graph,
                              llvm::CGSCCUpdateResult &Update);

private:
  class Visit;

  llvm::FunctionPassManager Simplify, Tidy;
  bool PrecedesLink;
};

/// Splits the coroutines that no LowerPass has, reports, and removes our marks.
class FinishPass : public LoweringPass<FinishPass> {
public:
  explicit FinishPass(bool Optimizes)
      : LoweringPass(Optimizes ? "fermata-finish" : "fermata-finish<O0>"),
        Optimizes(Optimizes) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);

private:
  bool Optimizes;
};

/// Splits every coroutine at once, with no elision into callers. This is for a
/// pipeline that has LLVM's coro-split but no place for LowerPass, as with the
/// module inliner. That is known only once the whole pipeline is built.
class SplitNowPass : public llvm::PassInfoMixin<SplitNowPass> {
public:
  explicit SplitNowPass(std::shared_ptr<const bool> IsNeeded)
      : IsNeeded(std::move(IsNeeded)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    OS << (*IsNeeded ? "fermata-split" : "no-op-module");
  }

private:
  std::shared_ptr<const bool> IsNeeded;
};

/// Readies the tail calls of async functions, and the debug records of
/// variables in frames, for the back end.
class BackEndPass : public LoweringPass<BackEndPass> {
public:
  explicit BackEndPass(bool IsLast)
      : LoweringPass(IsLast ? "fermata-back-end" : "fermata-back-end<early>"),
        IsLast(IsLast) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);

private:
  bool IsLast;
};

/// After a link, elides the coroutines of other modules onto the stack. Frames
/// have their sizes by then, so none can take in a child.
struct LinkPass : LoweringPass<LinkPass> {
  LinkPass() : LoweringPass("fermata-link") {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace fermata

#endif // FERMATA_PIPELINE_PASSES_H
