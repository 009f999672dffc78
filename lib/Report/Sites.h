// Tells the calls of the source apart from the copies that optimization makes
// of them. A location cannot: all calls of a pack expansion share one.

#ifndef FERMATA_REPORT_SITES_H
#define FERMATA_REPORT_SITES_H

#include "Report/Record.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace fermata {

/// Gives each call of \p M an identity, which its copies will share.
void markSites(llvm::Module &M);

/// A call as the source has it.
struct Site {
  /// Equal for all copies of the call in one caller.
  llvm::MDString *Identity;
  /// Without its Name and Calls.
  FunctionRecord Caller;
  std::string File;
  uint64_t Line;
  /// How often all copies ran, if there is a profile.
  std::optional<uint64_t> Count;
};

/// Describes the calls of one function, as it is on construction.
class Sites {
public:
  /// Leaves out the counts.
  Sites() = default;
  explicit Sites(llvm::Function &F);

  Site describe(const llvm::CallBase &Call) const;

private:
  llvm::DenseMap<llvm::MDString *, uint64_t> Counts;
};

/// Makes the calls of the unsplit coroutine \p F keep their descriptions,
/// wherever the split and inlining take them.
void freezeSites(llvm::Function &F);

/// Without its Name and Calls.
FunctionRecord describeFunction(const llvm::Function &F);

} // namespace fermata

#endif // FERMATA_REPORT_SITES_H
