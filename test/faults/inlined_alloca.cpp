// Extension: __builtin_alloca in an always-inline function. The block is dead
// before the next suspension, so it can stay on the machine stack; the compiler
// must not crash.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<>;

static long total;
static void fill(char *p, long n) {
  for (long i = 0; i < n; ++i)
    p[i] = 1;
  for (long i = 0; i < n; ++i)
    total += p[i];
}
static void (*volatile use)(char *, long) = fill;
[[gnu::always_inline]] inline void with_scratch(long n) {
  use(static_cast<char *>(__builtin_alloca(n)), n);
}

[[gnu::noinline]] Steps format(long n) {
  for (int i = 0; i < 3; ++i) {
    with_scratch(n + i);
    co_await std::suspend_always{};
  }
}

int main() {
  volatile long n = 100;
  finish(format(n));
  CHECK(total == 303, "total %ld, expected 303", total);
}
