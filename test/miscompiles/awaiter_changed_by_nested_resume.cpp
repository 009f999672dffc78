// await_suspend resumes its coroutine, and destroys it only if it is still
// waiting then. It is not, so the frame outlives the first call.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/detached.h"

static int result;

[[gnu::noinline]] void offer(std::coroutine_handle<> h) noexcept { h.resume(); }

struct TryNow {
  bool await_ready() noexcept { return false; }
  void await_suspend(std::coroutine_handle<> h) noexcept {
    waiting = h;
    offer(h);
    if (waiting)
      waiting.destroy();
  }
  void await_resume() noexcept { waiting = nullptr; }
  std::coroutine_handle<> waiting;
};

Detached<> job(int id) {
  TryNow attempt;
  co_await attempt;
  co_await Park{};
  result = id;
}

[[gnu::noinline]] void submit(int id) { job(id); }

int main() {
  submit(42);
  overwrite_stack();
  parked.resume();
  CHECK(result == 42, "%d", result);
}
