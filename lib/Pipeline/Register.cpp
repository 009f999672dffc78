// Puts the passes into LLVM's pipelines, and gives them names for opt.
// PassBuilder.h is slow to compile, so only this file includes it.

#include "Lower/Check/Output.h"
#include "Lower/Debug/FoldedPhis.h"
#include "Optimize/Elide/Devirtualize.h"
#include "Optimize/Resume/TuneResumePass.h"
#include "Pipeline/Passes.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "fermata/Fermata.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace fermata;

static const std::pair<StringLiteral, OptimizationLevel> Levels[] = {
    {"O1", OptimizationLevel::O1},
    {"O2", OptimizationLevel::O2},
    {"O3", OptimizationLevel::O3},
    {"Os", OptimizationLevel::Os},
    {"Oz", OptimizationLevel::Oz}};

static constexpr std::pair<StringLiteral, ThinOrFullLTOPhase> Phases[] = {
    {"", ThinOrFullLTOPhase::None},
    {";thinlto-pre-link", ThinOrFullLTOPhase::ThinLTOPreLink},
    {";thinlto", ThinOrFullLTOPhase::ThinLTOPostLink},
    {";lto-pre-link", ThinOrFullLTOPhase::FullLTOPreLink},
    {";lto", ThinOrFullLTOPhase::FullLTOPostLink}};

static bool precedesLink(ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
         Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}

/// Adds the LowerPass that \p Matches accepts, and returns whether there is
/// one.
static bool addLowerPass(
    PassBuilder &Builder, CGSCCPassManager &Passes,
    function_ref<bool(StringRef, OptimizationLevel, ThinOrFullLTOPhase)>
        Matches) {
  for (auto [LevelName, Level] : Levels)
    for (auto [PhaseName, Phase] : Phases)
      if (std::string Name =
              ("fermata-lower<" + LevelName + PhaseName + ">").str();
          Matches(Name, Level, Phase)) {
        Passes.addPass(LowerPass(
            Name, Builder.buildFunctionSimplificationPipeline(Level, Phase),
            precedesLink(Phase)));
        return true;
      }
  return false;
}

static void addWholeLowering(ModulePassManager &Passes, bool Optimizes) {
  Passes.addPass(PreparePass());
  Passes.addPass(FinishPass(Optimizes));
  Passes.addPass(BackEndPass(/*IsLast=*/false));
}

static bool parseModulePass(StringRef Name, ModulePassManager &Passes,
                            ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "fermata")
    addWholeLowering(Passes, /*Optimizes=*/true);
  else if (Name == "fermata-prepare")
    Passes.addPass(PreparePass());
  else if (Name == "fermata-split")
    Passes.addPass(SplitNowPass(std::make_shared<bool>(true)));
  else if (Name == "fermata-finish" || Name == "fermata-finish<O0>")
    Passes.addPass(FinishPass(Name == "fermata-finish"));
  else if (Name == "fermata-tune" || Name == "fermata-tune<pre-link>")
    Passes.addPass(TuneResumePass(Name != "fermata-tune"));
  else if (Name == "fermata-link")
    Passes.addPass(LinkPass());
  else if (Name == "fermata-back-end" || Name == "fermata-back-end<early>")
    Passes.addPass(BackEndPass(Name == "fermata-back-end"));
  else
    return false;
  return true;
}

static void registerNames(PassBuilder &Builder) {
  Builder.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &MAM) {
    MAM.registerPass([] { return StateAnalysis(); });
  });
  Builder.registerPipelineParsingCallback(parseModulePass);
  Builder.registerPipelineParsingCallback(
      [&Builder](StringRef Wanted, CGSCCPassManager &Passes,
                 ArrayRef<PassBuilder::PipelineElement>) {
        return Wanted.starts_with("fermata-lower") &&
               addLowerPass(Builder, Passes, [&](StringRef Name, auto, auto) {
                 return Name == Wanted;
               });
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "fermata-devirtualize")
          Passes.addPass(DevirtualizePass());
        return Name == "fermata-devirtualize";
      });

  // For -print-after and its kin.
  if (PassInstrumentationCallbacks *Callbacks =
          Builder.getPassInstrumentationCallbacks()) {
    Callbacks->addClassToPassName(PreparePass::name(), "fermata-prepare");
    Callbacks->addClassToPassName(LowerPass::name(), "fermata-lower");
    Callbacks->addClassToPassName(SplitNowPass::name(), "fermata-split");
    Callbacks->addClassToPassName(FinishPass::name(), "fermata-finish");
    Callbacks->addClassToPassName(TuneResumePass::name(), "fermata-tune");
    Callbacks->addClassToPassName(LinkPass::name(), "fermata-link");
    Callbacks->addClassToPassName(BackEndPass::name(), "fermata-back-end");
    Callbacks->addClassToPassName(DevirtualizePass::name(),
                                  "fermata-devirtualize");
  }
}

/// Stops the compiler if a pipeline would let LLVM split a prepared coroutine.
/// Without instrumentation, FinishPass notices it afterwards.
static void guardAgainstCoroSplit(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [](StringRef Pass, const Any &Unit) {
        const auto *Component = any_cast<const LazyCallGraph::SCC *>(&Unit);
        if (!Component || Pass != "CoroSplitPass")
          return;
        for (const LazyCallGraph::Node &N : **Component)
          if (hasMark(N.getFunction(), Mark::Prepared))
            exitWithError("fermata cannot lower " +
                          Twine(quotedName(N.getFunction())) + ": " +
                          ReachedByCoroSplit);
      });
}

namespace {
/// What one extension point tells a later one while a pipeline is built.
struct Building {
  ThinOrFullLTOPhase Phase = ThinOrFullLTOPhase::None;
  std::shared_ptr<bool> LacksLowerPass = std::make_shared<bool>();
};
} // namespace

void fermata::registerPasses(PassBuilder &Builder) {
  registerNames(Builder);
  if (PassInstrumentationCallbacks *Callbacks =
          Builder.getPassInstrumentationCallbacks()) {
    guardAgainstCoroSplit(*Callbacks);
    watchForFoldedPhis(*Callbacks);
  }

  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(PreparePass());
      });

  // Only this extension point tells the phase before the inliner is built. It
  // is also the first one after a ThinLTO link.
  auto Current = std::make_shared<Building>();
  Builder.registerPipelineEarlySimplificationEPCallback(
      [Current](ModulePassManager &Passes, OptimizationLevel Level,
                ThinOrFullLTOPhase Phase) {
        *Current = {Phase, std::make_shared<bool>(true)};
        bool Optimizes = Level != OptimizationLevel::O0;
        if (Optimizes && Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          Passes.addPass(LinkPass());
        Passes.addPass(PreparePass());
        if (Optimizes)
          Passes.addPass(SplitNowPass(Current->LacksLowerPass));
      });

  Builder.registerCGSCCOptimizerLateEPCallback(
      [&Builder, Current](CGSCCPassManager &Passes, OptimizationLevel Wanted) {
        if (addLowerPass(Builder, Passes,
                         [&](StringRef, OptimizationLevel Level,
                             ThinOrFullLTOPhase Phase) {
                           return Level == Wanted && Phase == Current->Phase;
                         }))
          *Current->LacksLowerPass = false;
      });

  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(DevirtualizePass());
      });

  Builder.registerOptimizerEarlyEPCallback([](ModulePassManager &Passes,
                                              OptimizationLevel Level,
                                              ThinOrFullLTOPhase) {
    Passes.addPass(FinishPass(Level != OptimizationLevel::O0));
  });

  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel Level,
                                             ThinOrFullLTOPhase Phase) {
    if (Level != OptimizationLevel::O0)
      Passes.addPass(TuneResumePass(precedesLink(Phase)));
    Passes.addPass(BackEndPass(!precedesLink(Phase)));
  });

  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Passes.addPass(LinkPass());
        addWholeLowering(Passes, Level != OptimizationLevel::O0);
      });
}
