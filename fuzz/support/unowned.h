// Coroutines that start at once and may free their own frames.
#ifndef FUZZ_UNOWNED_H
#define FUZZ_UNOWNED_H

#include "promise.h"

/// The event loop destroys it only if it has not ended by itself.
template <class Heap> struct Detached {
  struct promise_type : Heap {
    int Key = adopt(
        std::coroutine_handle<promise_type>::from_promise(*this).address(),
        false);
    ~promise_type() { disown(Key); }
    Detached get_return_object() const noexcept { return {}; }
    std::suspend_never initial_suspend() const noexcept { return {}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void return_value(u64 Value) const noexcept { trace(0, Value); }
    void unhandled_exception() const noexcept { trace(0, 0xE); }
  };
};

/// Destroyed by its owner if it has finished, and otherwise let go.
template <class Heap> struct Future {
  struct promise_type : Heap {
    int Key = -1;
    struct Final : std::suspend_always {
      bool await_suspend(std::coroutine_handle<promise_type> H) const noexcept {
        return H.promise().Key < 0;
      }
    };
    ~promise_type() {
      if (Key >= 0)
        disown(Key);
    }
    Future get_return_object() noexcept {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() const noexcept { return {}; }
    Final final_suspend() const noexcept { return {}; }
    void return_value(u64 Value) const noexcept { Checksum += Value; }
    void unhandled_exception() const noexcept { ++Checksum; }
  };

  std::coroutine_handle<promise_type> H;
  ~Future() {
    if (H.done())
      H.destroy();
    else
      H.promise().Key = adopt(H.address(), false);
  }
};

/// Awaiting an absent value ends the coroutine.
struct Maybe {
  u64 Value;
  bool Present;
  bool await_ready() const noexcept { return Present; }
  void await_suspend(Handle H) const noexcept { H.destroy(); }
  u64 await_resume() const noexcept { return Value; }
};

/// An early-return coroutine, which never outlives its call.
template <class Heap> struct Attempt : Maybe {
  struct promise_type : Heap {
    Maybe *Result;
    Attempt get_return_object() noexcept { return Attempt(Result); }
    std::suspend_never initial_suspend() const noexcept { return {}; }
    std::suspend_never final_suspend() const noexcept { return {}; }
    void return_value(u64 Value) const noexcept { *Result = {Value, true}; }
    void unhandled_exception() const noexcept { Result->Value = 0xE; }
  };

  explicit Attempt(Maybe *&Result) noexcept : Maybe{0, false} { Result = this; }
  // Being immovable, it is built in the caller's storage and stays there.
  Attempt(Attempt &&) = delete;
};

#endif
