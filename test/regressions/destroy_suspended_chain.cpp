// Destroying a chain of suspended tasks recurses with any lowering, but should
// take no more stack for each level than stock's 16 bytes.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/resources.h"

static Task descend(long n) {
  if (n == 0) {
    co_await Park();
    co_return 0;
  }
  co_return 1 + co_await descend(n - 1);
}

int main() {
  run_on_stack(8 << 20, [] { hidden(descend)(400000).h.resume(); });
  CHECK(allocations == 400001 && releases == allocations, "%d frames leak",
        allocations - releases);
}
