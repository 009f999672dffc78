// A coroutine that starts at once and frees itself, and an awaiter that parks.
#pragma once

#include "test_support.h"

template <class Frame = PlainFrame> struct Detached {
  struct promise_type : Frame {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::abort(); }
  };
};

inline std::coroutine_handle<> parked;
struct Park : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) noexcept { parked = h; }
};
