// A noexcept coroutine that has transferred to another is suspended. An
// exception that leaves the other's unhandled_exception goes to whoever called
// resume(), and that caller's handler runs. The parent is noinline only so that
// stock clang, which has this fault after its own elision, passes.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

struct Task : MovableTask<Task, PlainFrame, OnException::rethrow> {
  using MovableTask::MovableTask;
};

[[gnu::noinline]] static Task thrower() {
  throw 7;
  co_return 0;
}
[[gnu::noinline]] static Task parent() noexcept {
  co_return co_await thrower();
}

int main() {
  Task t = parent();
  try {
    t.h.resume();
  } catch (int n) {
    return n == 7 ? 0 : 1;
  }
  std::puts("FAIL: nothing was thrown");
  return 1;
}
