// Extension: [[clang::coro_only_destroy_when_complete]]. The destroy path may
// skip the unfinished states, but must still destroy the promise, the parameter
// copies and the final awaiter, and free the frame, also after a handled
// exception.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

static int alive;
struct Token {
  Token() noexcept { ++alive; }
  Token(const Token &) noexcept { ++alive; }
  ~Token() { --alive; }
};
struct [[clang::coro_only_destroy_when_complete]] Job {
  struct promise_type : CountedFrame {
    Token token;
    struct Last : std::suspend_always {
      Token token;
    };
    promise_type() {}
    Job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Last final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept {}
  };
  std::coroutine_handle<> h;
};

[[gnu::noinline]] Job stages(Token, int way) {
  Token a;
  co_await std::suspend_always{};
  if (way == 0)
    co_return;
  Token b;
  co_await std::suspend_always{};
  if (way == 1)
    throw 1;
}

int main() {
  for (int way = 0; way < 3; ++way) {
    Job j = stages(Token(), way);
    while (!j.h.done())
      j.h.resume();
    CHECK(alive == 3, "%d objects alive at the end, expected 3", alive);
    j.h.destroy();
    CHECK(alive == 0 && allocations == releases,
          "%d objects and %d frames left", alive, allocations - releases);
  }
}
