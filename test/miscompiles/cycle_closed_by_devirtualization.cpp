// A coroutine calls an ordinary function, which calls it back through a
// function pointer. The optimizer makes that call direct only while it
// simplifies the ordinary function, and so closes a cycle of the call graph in
// the middle of a visit. The coroutine must be lowered correctly.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t
// RUN: %fermata_cxx -O3 %s -o %t && %t
// RUN: %fermata_cxx -O2 -fno-exceptions %s -o %t && %t

#include "Inputs/types.h"

struct Source {
  RawGen (*open)(long);
  long sum(long n) const {
    long total = 0;
    RawGen g = open(n);
    for (int i = 0; i < 100 && (g.h.resume(), !g.h.done()); ++i)
      total += g.h.promise().value;
    g.h.destroy();
    return total;
  }
};

RawGen terms(long n);
long weight(long n) { return n < 0 ? 0 : Source{terms}.sum(n); }

RawGen terms(long n) {
  for (long i = 0; i < n; ++i)
    co_yield 10 + weight(-1 - i % 2 + (n > 1000));
}

int main() {
  volatile long n = 3;
  long total = weight(n);
  CHECK(total == 30, "total %ld, expected 30", total);
}
