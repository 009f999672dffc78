// With a profile, only a generator that has run is fused. That works also where
// the profile finds the first step of its loop too cold to inline.
//
// RUN: %fermata_cxx -O2 -fprofile-generate %s -o %t.train
// RUN: env LLVM_PROFILE_FILE=%t.raw %t.train
// RUN: llvm-profdata merge %t.raw -o %t.profile
// RUN: %fermata_cxx -O2 -fprofile-use=%t.profile -Rpass=fermata %s -o %t \
// RUN:   2>&1 | grep -E 'remark: (fused|inlined)' \
// RUN:   | FileCheck %s --implicit-check-not=rare
// RUN: %t && %t rare
// CHECK: 'common(long)' into 'sum(long, bool)'

#include "../support/library.h"

static Generator common(long n) {
  for (long i = 0; i < n; ++i)
    co_yield i;
}

static Generator rare(long n) {
  for (long i = 0; i < n; ++i)
    co_yield 2 * i;
}

[[gnu::noinline]] static long sum(long n, bool doubled) {
  Generator often = common(n), seldom = rare(n);
  long total = 0;
  if (doubled)
    for (const long v : seldom)
      total += v;
  else
    for (const long v : often)
      total += v;
  return total;
}

int main(int argc, char **) {
  return sum(opaque(1000), argc > 1) != argc * 499500L;
}
