// Awaiting a task takes no machine stack: not in a deep recursion, and not in a
// long loop whose child at times returns to its parent by way of a coroutine
// that is not known at the call. A child entered by a plain call must not
// resume its parent from inside it.
// Bound: the stack depth does not depend on the count; allow 64 KiB.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t

#include "../support/test_support.h"

#include <cstdint>

struct Task : MovableTask<Task> {
  using MovableTask::MovableTask;
};

static std::uintptr_t top;
[[gnu::noinline]] static void check_depth(const char *shape) {
  auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (!top)
    top = here;
  CHECK(here + 65536 > top, "the stack grows in %s", shape);
}

static Task descend(long n) {
  check_depth("a recursion");
  if (n == 0)
    co_return 0;
  co_return 1 + co_await descend(n - 1);
}

static Task one() { co_return 1; }
static Task (*volatile unknown)() = one;
static Task step(long i) {
  check_depth("a loop");
  if (i % 3 == 0)
    co_return co_await unknown();
  co_return 1;
}
static Task loop(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += co_await step(i);
  co_return sum;
}

int main() {
  volatile long n = 100000;
  check_depth("main");
  for (int shape = 0; shape < 2; ++shape) {
    Task t = shape ? loop(n) : descend(n);
    t.h.resume();
    CHECK(t.h.done() && t.h.promise().value == n, "wrong result in shape %d",
          shape);
  }
}
