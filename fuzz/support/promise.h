// The parts from which coroutine types are assembled.
#ifndef FUZZ_PROMISE_H
#define FUZZ_PROMISE_H

#include "allocators.h"
#include "awaiters.h"

#include <exception>

// What becomes of an exception that leaves the body.
struct NoErrors {
  void unhandled_exception() noexcept { fail("unexpected exception"); }
  void check() const noexcept {}
};

struct StoreErrors {
  std::exception_ptr Stored;
  void unhandled_exception() noexcept { Stored = std::current_exception(); }
  void check() const {
    if (Stored)
      std::rethrow_exception(Stored);
  }
};

struct FlagErrors {
  bool Failed = false;
  void unhandled_exception() noexcept { Failed = true; }
  void check() const {
    if (Failed)
      raise();
  }
  [[noreturn, gnu::noinline]] static void raise() { throw Error(0); }
};

struct RethrowErrors {
  void unhandled_exception() { throw; }
  void check() const noexcept {}
};

// What else a promise holds.
struct NoExtra {};

struct TracedExtra {
  u64 Mark = input();
  ~TracedExtra() { trace(0, Mark); }
};

struct alignas(32) AlignedExtra {
  u64 Mark = Checksum;
  ~AlignedExtra() { Checksum += Mark; }
};

/// The one owner of a frame.
template <class Promise, bool InlineDestructor> struct Owner {
  std::coroutine_handle<Promise> H;

  Owner() = default;
  Owner(Promise &P) noexcept
      : H(std::coroutine_handle<Promise>::from_promise(P)) {}
  Owner(Owner &&Other) noexcept : H(Other.H) { Other.H = nullptr; }
  Owner &operator=(Owner &&Other) noexcept {
    if (H)
      H.destroy();
    H = Other.H;
    Other.H = nullptr;
    return *this;
  }
  ~Owner()
    requires InlineDestructor
  {
    if (H)
      H.destroy();
  }
  [[gnu::noinline]] ~Owner()
    requires(!InlineDestructor)
  {
    if (H)
      H.destroy();
  }

  explicit operator bool() const noexcept { return bool(H); }
  void swap(Owner &Other) noexcept {
    auto Mine = H;
    H = Other.H;
    Other.H = Mine;
  }
  /// Gives the frame to the event loop.
  void release() noexcept {
    adopt(H.address(), !Promise::IsEager);
    H = nullptr;
  }
};

#endif
