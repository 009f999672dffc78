// Resume functions are short and run often, so what the back end adds to every
// call counts. This pass shapes them for it, after all other optimization.

#ifndef FERMATA_OPTIMIZE_RESUME_TUNERESUMEPASS_H
#define FERMATA_OPTIMIZE_RESUME_TUNERESUMEPASS_H

#include "llvm/IR/PassManager.h"

namespace fermata {

class TuneResumePass : public llvm::PassInfoMixin<TuneResumePass> {
public:
  explicit TuneResumePass(bool PrecedesLink) : PrecedesLink(PrecedesLink) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);

  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    OS << (PrecedesLink ? "fermata-tune<pre-link>" : "fermata-tune");
  }
  /// It must at least remove its marks.
  static bool isRequired() { return true; }

private:
  bool PrecedesLink;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_TUNERESUMEPASS_H
