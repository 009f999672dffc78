// Extension: [[clang::coro_only_destroy_when_complete]]. A coroutine whose
// unhandled_exception throws is complete, and may be destroyed. That holds too
// when it has no final suspension left, because final_suspend never suspends or
// the body never ends: its destroy function is still reached, and must release
// the parameters, promise and frame.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static int alive;
struct Token {
  Token() noexcept { ++alive; }
  Token(const Token &) noexcept { ++alive; }
  ~Token() { --alive; }
};

template <class Last> struct [[clang::coro_only_destroy_when_complete]] Job {
  struct promise_type : GuardedFrame {
    Token token;
    promise_type() {}
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<> h;
};

static volatile bool fail = true;
template <class Last> [[gnu::noinline]] Job<Last> work(Token) {
  co_await std::suspend_always{};
  if (fail)
    throw 1;
}
[[gnu::noinline]] static Job<std::suspend_always> serve(Token) {
  for (;;) {
    co_await std::suspend_always{};
    if (fail)
      throw 1;
  }
}

static void finish(std::coroutine_handle<> h, const char *shape) {
  try {
    for (;;)
      h.resume();
  } catch (int) {
  }
  CHECK(h.done() && alive == 2,
        "%s: %d objects alive after the throw, expected 2", shape, alive);
  h.destroy();
  CHECK(alive == 0 && frames_alive == 0, "%s: %d objects and %d frames left",
        shape, alive, frames_alive.load());
}

int main() {
  std::coroutine_handle<> h = work<std::suspend_always>(Token()).h;
  finish(h, "suspending end");
  h = work<std::suspend_never>(Token()).h;
  finish(h, "no final suspension");
  h = serve(Token()).h;
  finish(h, "endless body");
}
