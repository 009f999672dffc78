// A very large coroutine builds and runs: here 2048 conditional suspensions, as
// generated test benches have.
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 -g %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<>;

static long counter, total;
static long next_value() noexcept { return ++counter; }
static long (*volatile get)() noexcept = next_value;

#define S1                                                                     \
  {                                                                            \
    long v = get();                                                            \
    if (v & 1)                                                                 \
      co_await std::suspend_always{};                                          \
    total += v;                                                                \
  }
#define S4 S1 S1 S1 S1
#define S32 S4 S4 S4 S4 S4 S4 S4 S4
#define S256 S32 S32 S32 S32 S32 S32 S32 S32

[[gnu::noinline]] Steps bench() { S256 S256 S256 S256 S256 S256 S256 S256 }

int main() {
  finish(bench());
  CHECK(total == 2048 * 2049 / 2, "total %ld", total);
}
