#include "Model/CacheUse.h"
#include "Model/AllocatorAlignment.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

uint64_t fermata::maxCachedSize() {
  // Each size costs every thread one word, whether it is used or not.
  constexpr uint64_t Limit = 2048;
  return std::min(Limit, getCacheBytes());
}

void fermata::setCacheUse(Function &F, CacheUse Use) {
  setMark(F, Mark::CacheUse, utostr(unsigned(Use)));
}

CacheUse fermata::cacheUseOf(const Function &F, uint64_t AllocationSize,
                             Align Alignment) {
  std::optional<uint64_t> Use = markNumber(F, Mark::CacheUse);
  if (!Use || AllocationSize > maxCachedSize())
    return CacheUse::Impossible;
  auto Instructions = instructions(F);
  const auto &Begin =
      cast<CoroBeginInst>(*find_if(Instructions, IsaPred<CoroBeginInst>));
  bool NeedsAlignedNew = Alignment > getAllocatorAlignment(*Begin.getId()) &&
                         any_of(Instructions, IsaPred<CoroAlignInst>);
  return NeedsAlignedNew ? CacheUse::Impossible : CacheUse(*Use);
}
