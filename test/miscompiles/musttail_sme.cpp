// A locally streaming coroutine with a cold path, and no symmetric transfer,
// compiles for AArch64.
//
// RUN: %fermata_cxx --target=aarch64-linux-gnu -march=armv9-a+sme -O2 -c %s \
// RUN:   -o %t.o

#include "Inputs/types.h"

void clip(long) noexcept;
long total;

// The linter parses this file for the host, which may lack the keyword.
#ifdef __aarch64__
#define LOCALLY_STREAMING __arm_locally_streaming
#else
#define LOCALLY_STREAMING
#endif

LOCALLY_STREAMING [[gnu::flatten]] Steps mix(const long *in) {
  for (;;) {
    if (__builtin_expect(*in > 100, 0))
      clip(*in);
    total += *in;
    co_await std::suspend_always{};
  }
}
