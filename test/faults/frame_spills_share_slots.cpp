// Scalar values that are never alive across the same suspension share slots.
// Bound: four 8-byte values cross any one suspension. With 16 bytes of function
// pointers, the state, the promise and shared empty awaiters that is 56; allow
// 96.
//
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<CountedFrame>;

static long counter, total;
static long next_value() { return ++counter; }
static void add(long a, long b, long c, long d) {
  total += a + 2 * b + 3 * c + 4 * d;
}
static long (*volatile get)() = next_value;
static void (*volatile put)(long, long, long, long) = add;

#define STAGE                                                                  \
  {                                                                            \
    long a = get(), b = get(), c = get(), d = get();                           \
    co_await std::suspend_always{};                                            \
    put(a, b, c, d);                                                           \
  }

[[gnu::noinline]] Steps pipeline() {
  STAGE STAGE STAGE STAGE STAGE STAGE STAGE STAGE STAGE STAGE STAGE STAGE
}

int main() {
  finish(pipeline());
  CHECK(total == 3000, "total %ld, expected 3000", total);
  CHECK(last_size <= 96, "the frame takes %zu bytes; 96 are enough", last_size);
}
