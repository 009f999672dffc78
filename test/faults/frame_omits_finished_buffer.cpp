// A buffer that is last used before the first suspension after it, and whose
// address goes only to functions seen not to keep it, needs no room in the
// frame, although its scope goes on.
// Bound: 16 bytes of function pointers, two 8-byte values and the state: 40;
// allow 96.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<CountedFrame>;

[[gnu::noinline]] static void render(unsigned char *p, long n, long seed) {
  for (long i = 0; i < n; ++i)
    p[i] = (seed + i) & 3;
}
[[gnu::noinline]] static long digest(const unsigned char *p, long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    sum += p[i];
  return sum;
}
static volatile long length = 4096, result;

[[gnu::noinline]] Steps sign(long seed) {
  unsigned char text[4096];
  render(text, length, seed);
  long hash = digest(text, length);
  co_await std::suspend_always{};
  result = hash;
}

int main() {
  finish(sign(length));
  CHECK(result == 6144, "result %ld, expected 6144", result);
  CHECK(last_size <= 96, "the frame takes %zu bytes; 96 are enough", last_size);
}
