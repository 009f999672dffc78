// Why a frame stays on the heap. Report/Explain.cpp puts each into words.

#ifndef FERMATA_MODEL_HEAPREASON_H
#define FERMATA_MODEL_HEAPREASON_H

#include <cstdint>

namespace fermata {

struct HeapReason {
  enum Kind : uint8_t {
    // Of the coroutine, for all calls of it.
    CalleeNotOptimized,
    OptedOut,
    CalleeNoInline,
    ExternTemplate,
    Sanitized,
    NoCoroAlloc,
    UnforwardableArguments,
    ExceptionInRamp,
    TooManyPathsInRamp,
    Detached,
    AddsCode,
    StartsRecursion,

    // Of one call.
    Recursive,
    Replaceable,
    CallerNotOptimized,
    CallerUsesSetjmp,
    CallNoInline,
    DirectTooLate,
    EscapesFromStack,
    EscapesFromArena,

    // Of a path on which the caller does not destroy it, at Line.
    Return,
    Throw,
    Repeat,
    TooManyPaths,

    // Of a budget: Needed bytes are more than Limit.
    OverTotal,
    OverCold,
    OverIdle,
    OverPooled,
    OverReentrant,
    /// Needed bytes would be idle more than one allocation is worth.
    NotWorthIt,
  };
  Kind Is;
  /// Zero if unknown.
  unsigned Line = 0;
  uint64_t Needed = 0, Limit = 0;
};

} // namespace fermata

#endif // FERMATA_MODEL_HEAPREASON_H
