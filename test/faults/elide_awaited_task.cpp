// A child task that is awaited as a temporary needs no allocation, even without
// an attribute.
// Bound: one allocation, the parent's. The child's handle sits in a temporary
// that only the visible awaiter functions read, and the temporary's destructor
// destroys it on both the resume and the destroy path, so its frame can lie in
// the parent's.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t

#include "../support/test_support.h"

struct Task : PinnedTask<Task, CountedFrame> {
  using PinnedTask::PinnedTask;
};

static Task twice(long v) { co_return 2 * v; }

[[gnu::noinline]] Task sum_twice(long n) {
  long sum = 0;
  for (long i = 1; i <= n; ++i)
    sum += co_await twice(i);
  co_return sum;
}

int main() {
  volatile long n = 100;
  {
    Task t = sum_twice(n);
    t.h.resume();
    CHECK(t.h.done() && t.h.promise().value == 10100, "wrong sum");
  }
  CHECK(allocations <= 1 && releases == allocations,
        "%d allocations; 1 is enough", allocations);
}
