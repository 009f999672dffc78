// A checksum is computed before a co_await, and used after it. It must be saved
// before await_suspend runs, wherever the optimizer has put the instruction.
// (x86-64 with SSE 4.2.)
//
// RUN: %fermata_cxx -O2 -msse4.2 %s -o %t && %t

#include "Inputs/types.h"
#include <nmmintrin.h>

static std::coroutine_handle<> nobody() { return std::noop_coroutine(); }
static std::coroutine_handle<> (*volatile next)() = nobody;
struct Yield : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) {
    return next();
  }
};

static Yield yield;
static volatile unsigned seen;

[[gnu::noinline]] Steps checksum(unsigned crc) {
  for (;;) {
    seen = crc;
    crc = _mm_crc32_u32(crc, 5);
    co_await yield;
  }
}

int main() {
  volatile unsigned seed = 1;
  unsigned expected = seed;
  Steps s = checksum(seed);
  for (int i = 0; i < 4; ++i) {
    s.h.resume();
    CHECK(seen == expected, "round %d: %x, expected %x", i, seen, expected);
    expected = _mm_crc32_u32(expected, 5);
  }
  s.h.destroy();
}
