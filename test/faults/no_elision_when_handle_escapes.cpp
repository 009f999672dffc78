// A frame whose handle was given away must stay on the heap on every path,
// including one where the creator leaves by an exception and never destroys it.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<CountedFrame>;

static std::coroutine_handle<> queued;
static void put(std::coroutine_handle<> h) noexcept { queued = h; }
static void (*volatile enqueue)(std::coroutine_handle<>) noexcept = put;
static long total;

static Steps job(long a, long b) {
  co_await std::suspend_always{};
  total += a * b;
}
[[gnu::noinline]] static void spawn_then_throw(long a) {
  enqueue(job(a, a + 1).h);
  throw 1;
}
[[gnu::noinline]] static void spawn_or_cancel(long a, bool fail) {
  Steps s = job(a, a + 2);
  enqueue(s.h);
  if (fail)
    throw 2;
  s.h.destroy();
}
int main() {
  volatile long a = 6;
  for (int i = 0; i < 2; ++i) {
    try {
      i ? spawn_or_cancel(a, a > 0) : spawn_then_throw(a);
    } catch (int) {
    }
    CHECK(allocations == i + 1,
          "a frame that outlives its creator was put on the creator's stack "
          "(shape %d)",
          i);
    overwrite_stack();
    while (!queued.done())
      queued.resume();
    queued.destroy();
  }
  CHECK(total == 90 && releases == 2, "total %ld (expected 90), %d releases",
        total, releases);
}
