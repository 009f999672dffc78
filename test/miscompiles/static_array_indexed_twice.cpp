// No reference or pointer in the source: one element of a static array is
// updated on both sides of a suspend, so the optimizer keeps its address. A
// later sum over the array sees the update.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -O2 %conservative %s -o %t && %t
// RUN: %fermata_cxx -O2 -DTHREAD_LOCAL %s -o %t && %t
// RUN: %fermata_cxx -O3 -DTHREAD_LOCAL %s -o %t && %t
// RUN: %fermata_cxx -O2 -DTHREAD_LOCAL %conservative %s -o %t && %t

#include "Inputs/types.h"

#ifdef THREAD_LOCAL
static thread_local int busy[4];
#else
static int busy[4];
#endif

static int load() { return busy[0] + busy[1] + busy[2] + busy[3]; }
static int during, afterwards;

Steps serve(int worker) {
  ++busy[worker];
  co_await std::suspend_always{};
  during = load();
  --busy[worker];
  afterwards = load();
}

int main() {
  volatile int worker = 2;
  Steps s = serve(worker);
  while (!s.h.done())
    s.h.resume();
  CHECK(during == 1 && afterwards == 0, "load %d then %d, expected 1 then 0",
        during, afterwards);
  s.h.destroy();
}
