// What the user has asked for, on the command line or in the source.

#ifndef FERMATA_SUPPORT_OPTIONS_H
#define FERMATA_SUPPORT_OPTIONS_H

#include "llvm/IR/Function.h"
#include <cstdint>

namespace fermata {

/// Each of these has a name in -fermata-disable.
enum class Optimization : uint8_t {
  Share,
  Recompute,
  Hoist,
  Entries,
  Direct,
  Elide,
  Fuse,
  Recycle,
  Lean,
  Merge,
  Cache,
};

/// False for every optimization at -O0, in conservative mode, and in a function
/// that has opted out.
bool isEnabled(Optimization Which, const llvm::Function &F);

/// Each of these has a name in -fermata-print.
enum class Phase : uint8_t {
  Prepared,
  Placed,
  Normal,
  Liveness,
  Plan,
  Split,
  Summary
};

/// If the user wants to see \p F after \p Step, prints a heading and lets
/// \p Print write the rest.
void printPhase(Phase Step, const llvm::Function &F,
                llvm::function_ref<void(llvm::raw_ostream &)> Print);

bool shouldVerify();
bool shouldPoison();
bool shouldRecord();
bool wantsFullNames();

/// The number of coroutines in each file that may be optimized, if limited.
std::optional<unsigned> getBisectLimit();

/// The bytes that elided frames may take.
struct Budgets {
  uint64_t Total;     ///< In one owner, at one time.
  uint64_t Idle;      ///< In a task that waits without using them.
  uint64_t Cold;      ///< One child that its owner rarely calls.
  uint64_t Pooled;    ///< In a parent that has its own allocator.
  uint64_t Reentrant; ///< On the stack of a function that may be re-entered.
  /// The user has said what idle bytes are acceptable, so they are not weighed
  /// against the allocations saved.
  bool IsIdleExplicit;
};
Budgets getBudgets();

/// Which frames on the heap may come from the frame cache.
enum class CacheMode : uint8_t { Off, Global, All };
CacheMode getCacheMode();
/// Whether -fermata-cache-promise matches the name of a promise type.
bool isPromiseIncludedInCache(llvm::StringRef Name);
/// Whether -fermata-no-cache-promise matches the name of a promise type.
bool isPromiseExcludedFromCache(llvm::StringRef Name);
/// The most bytes of free blocks that one thread keeps.
uint64_t getCacheBytes();

/// Hard limits: input past them is refused.
inline constexpr uint64_t MaxFrameSize = uint64_t{1} << 30;
inline constexpr unsigned MaxSuspends = 1U << 16;

} // namespace fermata

#endif // FERMATA_SUPPORT_OPTIONS_H
