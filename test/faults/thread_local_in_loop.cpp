// A thread_local named after a suspension is that of the thread now running the
// coroutine: its address must not be merged or hoisted across the suspension.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 -fPIC %s -o %t && %t
// RUN: %fermata_cxx -O2 -flto=thin -fuse-ld=lld %s -o %t && %t

#include "../support/test_support.h"

#include <pthread.h>

using Steps = BasicSteps<>;

thread_local int visits;
static volatile int rounds = 6;
static int seen[6];

[[gnu::noinline]] Steps count_visits(int n) {
  visits = 100;
  for (int i = 0; i < n; ++i) {
    co_await std::suspend_always{};
    seen[i] = ++visits;
  }
}

int main() {
  Steps s = count_visits(rounds);
  s.h.resume();
  for (int i = 0; i < 6; ++i)
    i % 2 ? s.h.resume() : resume_elsewhere(s.h);
  const int expected[] = {1, 101, 1, 102, 1, 103};
  for (int i = 0; i < 6; ++i)
    CHECK(seen[i] == expected[i], "round %d counted %d, expected %d", i,
          seen[i], expected[i]);
  s.h.destroy();
}
