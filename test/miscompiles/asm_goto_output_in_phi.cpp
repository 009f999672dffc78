// The output of an asm goto keeps its value on each edge, also where that edge
// meets another. No suspend lies between the asm and the use. (x86-64 and
// AArch64.)
//
// RUN: %fermata_cxx -O0 %s -o %t && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 %s -o %t && %t

#include "Inputs/types.h"

// a + b, or -1 on overflow.
[[gnu::always_inline]] static inline long checked_add(long a, long b) {
#ifdef __x86_64__
  asm goto("addq %1, %0; jo %l[overflow]" : "+r"(a) : "r"(b) : "cc" : overflow);
#else
  asm goto("adds %0, %0, %1; b.vs %l[overflow]"
           : "+r"(a)
           : "r"(b)
           : "cc"
           : overflow);
#endif
  return a;
overflow:
  return -1;
}

static long total;
[[gnu::noinline]] static Steps add(long a, long b) {
  total = checked_add(a, b);
  co_return;
}

int main() {
  volatile long a = 40, b = 2;
  Steps s = add(a, b);
  s.h.resume();
  CHECK(total == 42, "total %ld, expected 42", total);
  s.h.destroy();
}
