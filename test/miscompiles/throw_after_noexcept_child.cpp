// An exception that leaves a coroutine's unhandled_exception goes to whoever
// called resume(), also when control has passed through a noexcept coroutine on
// the way. That one has transferred and is suspended, so its noexcept says
// nothing about the call of resume(), whose handler must run.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

struct Task : MovableTask<Task, PlainFrame, OnException::rethrow> {
  using MovableTask::MovableTask;
};

static volatile int work;
static Task child() noexcept {
  work = 7;
  co_return 0;
}

static Task parent() {
  co_await child();
  throw int(work);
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
