// Awaiters that wait for the event loop rather than for another coroutine.
// Each takes one word and gives one back.
#ifndef FUZZ_AWAITERS_H
#define FUZZ_AWAITERS_H

#include "runtime.h"

#include <coroutine>

using Handle = std::coroutine_handle<>;

/// A place among the waiters, given up if the coroutine is destroyed.
struct Ticket {
  int Slot = -1;
  void take(Handle H, u64 *Result = nullptr) noexcept {
    Slot = NumWaiters++;
    Waiters[Slot] = {H.address(), Result};
  }
  ~Ticket() {
    if (Slot >= 0)
      Waiters[Slot].Frame = nullptr;
  }
};

struct Leaf {
  u64 Value;
  bool await_ready() const noexcept { return false; }
  u64 await_resume() const noexcept { return Value; }
};

struct Queued : Leaf {
  Ticket Place;
  explicit Queued(u64 Value) noexcept : Leaf{Value} {}
};

struct Pause : Queued {
  using Queued::Queued;
  void await_suspend(Handle H) noexcept { Place.take(H); }
};

/// Trivially destructible, so nothing needs it once it has suspended.
struct PauseOn : std::suspend_always {
  Ticket &Place;
  void await_suspend(Handle H) const noexcept { Place.take(H); }
};

struct PauseUnlessReady : Pause {
  using Pause::Pause;
  bool await_ready() const noexcept { return Value & 1; }
};

/// Gets its result written from outside while it is suspended.
struct Receive : Queued {
  using Queued::Queued;
  void await_suspend(Handle H) noexcept { Place.take(H, &Value); }
};

struct ReceiveOpaque : Queued {
  using Queued::Queued;
  void await_suspend(Handle H) noexcept {
    Place.Slot = enqueue(H.address(), &Value);
  }
};

struct PauseOutlined : Queued {
  using Queued::Queued;
  [[gnu::noinline]] void await_suspend(Handle H) noexcept { Place.take(H); }
};

struct Decline : Queued {
  using Queued::Queued;
  bool await_suspend(Handle H) noexcept {
    if (++Value & 1)
      return false;
    Place.take(H);
    return true;
  }
};

struct DeclineAtomic : Queued {
  using Queued::Queued;
  bool await_suspend(Handle H) noexcept {
    Place.take(H);
    if (__atomic_fetch_add(&Value, 1, __ATOMIC_ACQ_REL) & 1)
      return true;
    Waiters[Place.Slot].Frame = nullptr;
    return false;
  }
};

/// Has a local in await_suspend, which must not land in the frame.
struct DeclineOpaque : Queued {
  using Queued::Queued;
  bool await_suspend(Handle H) noexcept {
    u64 Local = input();
    if (*static_cast<u64 *>(launder(&Local)) & 1)
      return false;
    Place.Slot = enqueue(H.address(), nullptr);
    return true;
  }
};

/// Transfers to itself or to the noop coroutine.
struct Bounce : Queued {
  using Queued::Queued;
  Handle await_suspend(Handle H) noexcept {
    if (Value & 1)
      return H;
    Place.take(H);
    return std::noop_coroutine();
  }
};

struct BounceOpaque : Leaf {
  Handle await_suspend(Handle H) const noexcept {
    return Handle::from_address(launder(H.address()));
  }
};

/// Changes during its const await_suspend, through an older pointer.
struct Polled : Leaf {
  int Key = 0;
  bool await_ready() noexcept {
    Key = watch(&Value);
    return false;
  }
  bool await_suspend(Handle) const noexcept {
    poke();
    Checksum += Value;
    unwatch(Key);
    return false;
  }
};

/// The frame may be gone by the time resume() returns.
struct ResumeInside : Leaf {
  void await_suspend(Handle H) const noexcept {
    u64 Copy = Value;
    H.resume();
    trace(0, Copy);
  }
};

/// Only for a coroutine that has no owner.
struct DestroyInside : Leaf {
  bool await_ready() const noexcept { return Value & 1; }
  void await_suspend(Handle H) const noexcept {
    u64 Copy = Value;
    H.destroy();
    trace(0, Copy);
  }
};

struct ThrowInSuspend : Queued {
  using Queued::Queued;
  void await_suspend(Handle H) {
    Value += risky(1);
    Place.take(H);
  }
};

struct ThrowInBool : Decline {
  using Decline::Decline;
  bool await_suspend(Handle H) {
    Value += risky(2);
    return Decline::await_suspend(H);
  }
};

struct ThrowInTransfer : Bounce {
  using Bounce::Bounce;
  Handle await_suspend(Handle H) {
    Value += risky(3);
    return Bounce::await_suspend(H);
  }
};

struct ThrowAround : Pause {
  using Pause::Pause;
  bool await_ready() const { return risky(4) % 4 == 0; }
  u64 await_resume() const { return Value + risky(5); }
};

#endif
