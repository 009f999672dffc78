// The runner's fibers and threads, whose stacks are discarded without running
// destructors. The runner is compiled apart, so these functions are opaque.
#ifndef FUZZ_CONTEXTS_H
#define FUZZ_CONTEXTS_H

#include "runtime.h"

#include <ucontext.h>

#pragma GCC visibility push(default)
extern "C" {
/// A switch to SchedulerContext abandons the current fiber, unless the fiber
/// has set IsFiberRunnable and saved itself in FiberContext.
extern ucontext_t SchedulerContext, FiberContext;
extern bool IsFiberRunnable;

/// Both call Body on another stack, and discard that stack before returning.
void runOnFiber(void (*Body)(u64), u64 Argument) noexcept;
void runOnThread(void (*Body)(u64), u64 Argument) noexcept;

/// Does not return, though the declaration omits [[noreturn]].
void exitFiber() noexcept;
/// Switches to the scheduler, which abandons the fiber if shouldDiscard().
void yieldFiber() noexcept;
}
#pragma GCC visibility pop

#endif
