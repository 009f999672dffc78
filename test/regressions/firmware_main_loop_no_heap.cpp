// The tasks of a firmware's main loop need no heap, in an array or by name.
// They are locals of main, whose stack lasts as long as the process.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O2 -DNAMED %s -o %t && %t
// RUN: %fermata_cxx -Os -fno-exceptions %s -o %t && %t
// RUN: %fermata_cxx -Os -fno-exceptions -DNAMED %s -o %t && %t

#include "../support/test_support.h"

struct Thread : PinnedTask<Thread, CountedFrame> {
  using PinnedTask::PinnedTask;
};

static volatile unsigned port, ticks;

static Thread blink(unsigned bit, unsigned period) {
  for (;;) {
    port = port ^ bit;
    for (unsigned i = 0; i < period; ++i)
      co_await std::suspend_always{};
  }
}

[[gnu::noinline]] static void wait_for_timer() {
  ticks = ticks + 1;
  if (ticks < 6)
    return;
  CHECK(port == 2, "port %u", port);
  CHECK(allocations == 0, "%d allocations; none is needed", allocations);
  std::_Exit(0);
}

int main() {
#ifdef NAMED
  Thread red = blink(1, 1), green = blink(2, 2), blue = blink(4, 3);
  for (;; wait_for_timer())
    red.h.resume(), green.h.resume(), blue.h.resume();
#else
  Thread all[] = {blink(1, 1), blink(2, 2), blink(4, 3)};
  for (;; wait_for_timer())
    for (Thread &thread : all)
      thread.h.resume();
#endif
}
