// Coroutine types and helpers that the programs in this folder share.
#pragma once

#include "../../support/test_support.h"

// Plain handles: the caller destroys the frame.
using Steps = BasicSteps<>;
using RawGen = BasicSteps<Yielding<>>;

// Overwrites a frame as it is freed, so that a later use of it goes wrong.
struct PoisonedFrame {
  [[gnu::noinline]] static void *operator new(std::size_t size) {
    return std::malloc(size);
  }
  [[gnu::noinline]] static void operator delete(void *p, std::size_t size) {
    for (std::size_t i = 0; i != size; ++i)
      static_cast<volatile char *>(p)[i] = 0x5a;
    std::free(p);
  }
};

// A generator that owns its frame.
template <class Frame = PlainFrame> struct BasicGen {
  struct promise_type : Yielding<Frame> {
    BasicGen get_return_object() noexcept {
      return BasicGen(Handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { std::abort(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  explicit BasicGen(Handle handle) noexcept : h(handle) {}
  BasicGen(BasicGen &&other) noexcept : h(std::exchange(other.h, {})) {}
  ~BasicGen() {
    if (h)
      h.destroy();
  }
  bool next() {
    h.resume();
    return !h.done();
  }
  long value() const { return h.promise().value; }

  Handle h;
};
using Gen = BasicGen<>;

// Overwrites the stack that earlier calls used, and any frame left there.
[[gnu::noinline]] inline void scribble_on_stack() {
  volatile char bytes[512];
  for (auto &b : bytes)
    b = 0x5a;
}
