// With LLVM's module inliner the pipeline has no CGSCC extension point, and
// LLVM's own CoroSplit reaches the coroutine first. The promise and the locals
// must still have bytes of their own.
//
// RUN: %fermata_cxx -O2 -mllvm -enable-module-inliner -fno-exceptions %s \
// RUN:   -o %t && %t
// RUN: %fermata_cxx -O2 -mllvm -enable-module-inliner %s -o %t && %t

#include "Inputs/types.h"

[[gnu::noinline]] RawGen squares(long n) {
  for (long i = 0; i < n; ++i)
    co_yield (i * i);
}

int main() {
  volatile long n = 5;
  long total = 0;
  RawGen g = squares(n);
  for (int i = 0; i < 100 && (g.h.resume(), !g.h.done()); ++i)
    total += g.h.promise().value;
  CHECK(total == 30, "total %ld, expected 30", total);
  g.h.destroy();
}
