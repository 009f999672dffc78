// Unusual ways for a coroutine to be resumed.
#ifndef FUZZ_RESUMERS_H
#define FUZZ_RESUMERS_H

#include "opaque.h"

#include <coroutine>

/// An exception from await_suspend would resume the coroutine a second time.
inline void resumeCatching(std::coroutine_handle<> H) noexcept {
#if __cpp_exceptions
  try {
    H.resume();
  } catch (const Error &E) {
    mix(E.Code);
  }
#else
  H.resume();
#endif
}

struct Enqueue : std::suspend_always {
  void await_suspend(std::coroutine_handle<> H) const noexcept {
    enqueue(H.address(), nullptr);
  }
};

struct ResumeInline : std::suspend_always {
  void await_suspend(std::coroutine_handle<> H) const noexcept {
    resumeCatching(H);
  }
};

struct ResumeOutOfSight : std::suspend_always {
  void await_suspend(std::coroutine_handle<> H) const {
    hidden(resumeCatching)(H);
  }
};

struct TransferToSelf : std::suspend_always {
  auto await_suspend(std::coroutine_handle<> H) const noexcept { return H; }
};

struct Decline : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>) const noexcept { return false; }
};

/// Runs the coroutine to its next suspend, and then parks what it has left
/// here. It must be a local of the outermost scope.
template <class Owner> struct Relay : std::suspend_always {
  Owner Held;
  void await_suspend(std::coroutine_handle<> H) noexcept {
    resumeCatching(H);
    if (!H.done())
      Held.park();
  }
};

/// A continuation in the layout that clang and GCC share, as stdexec makes.
struct HandmadeFrame {
  void (*Resume)(void *) = [](void *Self) {
    mix(static_cast<HandmadeFrame *>(Self)->Mark);
  };
  void (*Destroy)(void *) = [](void *) {};
  u64 Mark = 17;
  std::coroutine_handle<> handle() noexcept {
    return std::coroutine_handle<>::from_address(this);
  }
};

#endif
