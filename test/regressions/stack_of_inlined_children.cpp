// A generator needs a large buffer while it starts, runs or ends. That must not
// become part of each level of a recursive owner.
//
// RUN: %fermata_cxx -O2 %s -o %t && bash -c "ulimit -s 8192 && %t"

#include "../support/test_support.h"

static int digits(int n) {
  char buffer[4096];
  return std::snprintf(buffer, sizeof buffer, "%d", n);
}

static long total;

struct CountsAtEnd : Yielding<> {
  ~CountsAtEnd() { total += digits(int(value)); }
};

using Lazy = BasicSteps<Yielding<>>;
using Eager = BasicSteps<Yielding<>, std::suspend_never>;
using Closing = BasicSteps<CountsAtEnd>;

template <class Steps> Steps lengths(int n) {
  for (int i = 0; i != 3; ++i)
    co_yield std::is_same_v<Steps, Closing> ? n : digits(n + i);
}

template <class Steps> long walk(int depth) {
  if (depth == 0)
    return 0;
  Steps steps = lengths<Steps>(depth);
  for (; !steps.h.done(); steps.h.resume())
    total += steps.h.promise().value;
  steps.h.destroy();
  return (walk<Steps>(depth - 1) * 3 + total) % 1000003;
}

int main(int argc, char **) {
  long sum = walk<Lazy>(argc * 5000) + walk<Eager>(argc * 5000) +
             walk<Closing>(argc * 5000);
  CHECK(sum > 0, "%ld", sum);
}
