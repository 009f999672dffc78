// Reduces a coroutine to what the emitted code will do to each value and
// object: a list of events for each node of its paths.

#ifndef FERMATA_LOWER_CHECK_EVENTS_H
#define FERMATA_LOWER_CHECK_EVENTS_H

#include "Lower/Check/Paths.h"
#include "Lower/Frame/FramePlan.h"

namespace fermata {

struct EventTable {
  /// An SSA value or a static alloca.
  struct Item {
    const llvm::Value *Is;
    /// Null if it has no bytes in the frame.
    const Field *Slot;
    /// Whether what it holds is still good after a suspend.
    bool Survives;
  };
  std::vector<Item> Items;

  enum Action : uint8_t {
    Define,  ///< A value gets new contents.
    Skip,    ///< It should get them, but its definition does not run.
    Read,    ///< A value is used: reloaded, if it may have crossed a suspend.
    Write,   ///< The bytes of an item change.
    Start,   ///< The contents of an object stop mattering.
    Access,  ///< They matter.
    Expose,  ///< Unknown code may access it until it ends.
    Publish, ///< The same, and also in its later lifetimes.
    End,
    // These concern all items:
    Reenter,
    Release, ///< await_suspend is called, so other code may have the frame.
    Decline, ///< await_suspend has returned false.
    Exit,    ///< Control leaves the suspended coroutine, for its caller.
    Catch,   ///< An exception enters a handler or a cleanup.
    Unwind,  ///< An exception leaves the coroutine, and so every scope.
  };
  struct Step {
    Action Does;
    unsigned Item;
    const llvm::Instruction *At;
  };
  /// For each node of the paths.
  std::vector<llvm::SmallVector<Step, 0>> Steps;
};

EventTable collectEvents(const Coroutine &C, const FramePlan &Plan,
                         const Paths &Graph);

/// Whether the IR forbids \p Local to lie in a frame.
bool isTiedToStack(const llvm::AllocaInst &Local);

} // namespace fermata

#endif // FERMATA_LOWER_CHECK_EVENTS_H
