// A reference to an element of a thread_local array is kept across a suspend,
// and the coroutine resumes on the same thread. A later sum over the array sees
// an update through that reference.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -O2 %conservative %s -o %t && %t

#include "Inputs/types.h"

static thread_local int busy[4];
static int load() { return busy[0] + busy[1] + busy[2] + busy[3]; }
static int during, afterwards;

// Out of line, so that it is not fused into main.
[[gnu::noinline]] Steps serve(int worker) {
  int &mine = busy[worker];
  ++mine;
  co_await std::suspend_always{};
  during = load();
  --mine;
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
