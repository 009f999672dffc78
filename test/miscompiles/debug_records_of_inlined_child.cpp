// Variables of an inlined child are located from an address in its parent's
// frame. Back ends that track variables by register must cope with that.
//
// RUN: %fermata_cxx %for_aarch64 -O2 -g %s -o %t
// RUN: %fermata_cxx %for_aarch64 -Og -g %s -o %t
// RUN: %fermata_cxx %for_aarch64 -O2 -g -flto %s -o %t
// RUN: %fermata_cxx -O2 -g -mllvm -experimental-debug-variable-locations=false \
// RUN:   %s -o %t && %t

#include "../support/library.h"

static Task leaf(long n) { co_return n; }
static Task wrap(Task inner) { co_return 1 + co_await inner; }

Task top(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += co_await wrap(leaf(i));
  co_return sum;
}

int main() { CHECK(run(top(opaque(3))) == 6, "wrong sum"); }
