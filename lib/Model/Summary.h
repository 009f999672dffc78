// What callers may assume of a switched-resume coroutine. It is worked out just
// before the split, while the coroutine's locals are still apart, and published
// once the split has succeeded.

#ifndef FERMATA_MODEL_SUMMARY_H
#define FERMATA_MODEL_SUMMARY_H

#include "Model/CacheUse.h"
#include "Model/HeapReason.h"
#include "Model/PointerFlow.h"
#include "Model/SwitchEntries.h"
#include "llvm/IR/ValueMap.h"

namespace fermata {

/// What code does to the memory behind a pointer.
enum class Access : uint8_t {
  Reads,
  /// Only while the call that got the pointer lasts.
  Writes,
  /// May write at any later time.
  Escapes,
};

/// A place in a call where a handle travels.
struct HandleSlot {
  static constexpr int Result = -1;
  static constexpr int64_t Itself = -1;

  /// The number of an argument, or Result.
  int Operand;
  /// The offset behind an argument, the member of a result, or Itself.
  int64_t Position;
  /// The pointer there is this far into the frame, as one to the promise is.
  int64_t IntoFrame = 0;

  bool operator==(const HandleSlot &) const = default;
};

/// Functions whose bodies a proof has read. See Optimize/Ownership/Callees.h.
using Witnesses = llvm::SmallVector<llvm::WeakVH, 0>;

struct Summary {
  /// Why no caller may supply the frame's memory, if none may.
  std::optional<HeapReason::Kind> Obstacle;
  CacheUse Cache = CacheUse::Impossible;
  /// It has a suspend besides its initial and final ones. Only for remarks.
  bool Waits = true;

  /// Where the caller finds the handle.
  llvm::SmallVector<HandleSlot, 1> Results;
  /// Through an sret argument, it writes nothing but its result.
  bool StaysInResult = false;
  /// The ramp never returns without a frame, as it may if allocation fails.
  bool NeverFails = false;
  /// The frame is always destroyed before the ramp returns or throws.
  bool EndsInRamp = false;
  /// The frame is a local of the ramp, so no call allocates.
  bool IsOnStack = false;
  /// Where it takes over handles that it destroys before it is gone itself.
  llvm::SmallVector<HandleSlot, 1> Adopts;
  /// Where it may do so, but has too many paths to prove it. Only for remarks.
  llvm::SmallVector<HandleSlot, 0> MayAdopt;
  /// What it does through each argument, in its whole life.
  llvm::SmallVector<Access> Arguments;

  /// If not zero, this many resumptions always make it destroy itself.
  uint64_t ResumesToEnd = 0;
  /// It has a child that fusion has not dissolved, or transfers to another
  /// coroutine before its end. Only for guesses.
  bool Delegates = false;
  bool ResumeMayThrow = true, DestroyMayThrow = true;

  /// The most bytes of its own children that it holds at a suspend without
  /// using them.
  uint64_t IdleBytes = 0;

  /// It contains an elided frame that relies on its storage being durable. See
  /// Optimize/Elide/DurableStorage.h.
  bool NeedsDurableStorage = false;
  /// How its body moves pointers. Null if its handle escapes in any caller.
  std::shared_ptr<const PointerFlow> Flow;
  /// See FrameEscapeInfo. Only remarks depend on it.
  bool EscapesFromRamp = false;

  /// The callees that these facts rest on.
  Witnesses RestsOn;

  /// Entries are kept as they are for callers in this module. Otherwise LLVM
  /// may change or delete them at any time.
  bool HasCallers = false;

  SwitchEntries Entries;

  void print(llvm::raw_ostream &OS) const;
};

/// The summaries of the coroutines of one module, by ramp.
class Summaries {
public:
  const Summary *find(const llvm::Function *Ramp) const;
  /// The summary of the callee, if \p Call is a plain call of a ramp.
  const Summary *find(const llvm::CallBase &Call) const;
  void publish(const llvm::Function &Ramp, Summary Complete);

private:
  // The key is no Function, since LLVM replaces a dead one by null.
  struct StayOnReplacement : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false;
  };
  llvm::ValueMap<const llvm::Value *, std::unique_ptr<const Summary>,
                 StayOnReplacement>
      ByRamp;
};

/// Records that \p Local is a frame of the coroutine whose ramp is \p Ramp.
void setPlacedCoroutine(llvm::AllocaInst &Local, llvm::Function &Ramp);
/// That ramp, or null if \p Local is no placed frame.
llvm::Function *placedCoroutine(const llvm::Value *Local);

} // namespace fermata

#endif // FERMATA_MODEL_SUMMARY_H
