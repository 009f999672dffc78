// Extension: [[clang::coro_await_elidable]]. An awaited task lives no longer
// than the coroutine that awaits it. That says nothing about a third coroutine
// which merely starts the awaiting one: it may end long before both.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "Inputs/types.h"

struct [[clang::coro_await_elidable]] Task : MovableTask<Task, PoisonedFrame> {
  using MovableTask::MovableTask;
};

static std::coroutine_handle<> root, waiting;
static int sum;
struct Event : std::suspend_always {
  void await_suspend(std::coroutine_handle<> h) noexcept { waiting = h; }
};

static Task descend(int depth) {
  if (depth)
    co_await descend(depth - 1);
  else
    co_await Event{};
  sum += depth;
  co_return 0;
}

// Starts a task in the background.
static void spawn(int depth) {
  Task t = descend(depth);
  t.h.resume();
  root = std::exchange(t.h, {});
}

[[gnu::noinline]] static Task starter(int depth) {
  spawn(depth);
  co_return 0;
}

int main() {
  volatile int depth = 1;
  starter(depth).h.resume();
  waiting.resume();
  CHECK(root.done() && sum == 1, "the task did not finish");
  root.destroy();
}
