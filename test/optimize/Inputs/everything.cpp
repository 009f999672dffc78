// Gives each optimization something to do.

#include "../../support/library.h"
#include <memory>

#ifndef OPT_OUT
#define OPT_OUT
#endif

OPT_OUT static Generator upTo(long n) {
  for (long i = 0; i < n; ++i)
    co_yield i;
}

Task leaves(long depth) {
  if (depth == 0)
    co_return 1;
  const long left = co_await leaves(depth - 1);
  co_return left + co_await leaves(depth - 1);
}

Task steps(long n) {
  const long first = opaque(n), scaled = first * 3;
  opaque(scaled);
  co_await Park{};
  const long second = opaque(scaled) + opaque(first);
  co_await Park{};
  if (second == 0) [[unlikely]]
    std::puts("zero");
  co_return second;
}

static Task twice(long n) {
  co_await Park{};
  co_return 2 * n;
}

Task repeated(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i) {
    const long term = co_await twice(i);
    sum += term;
  }
  co_return sum;
}

static long (*volatile mayThrow)(long) = opaque;
Generator fallible(long n) {
  const std::unique_ptr<long> owned(new long(n));
  co_yield mayThrow(*owned);
  co_yield *owned;
}

int main() {
  long sum = run(leaves(opaque(3))) + run(steps(opaque(2)));
  for (const long v : upTo(opaque(4)))
    sum += v;
  sum += run(repeated(opaque(3)));
  CHECK(sum == 28, "the sum is %ld", sum);
}
