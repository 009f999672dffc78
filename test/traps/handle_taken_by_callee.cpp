// A callee that keeps no pointer to a generator can still take its handle:
// through a pointer that it chooses at run time, or by an atomic exchange. The
// frame then outlives the caller.
//
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -O2 -mllvm -fermata-poison %s -o %t && %t

#include "../support/library.h"

static Generator once(long n) { co_yield n; }

static Generator::Handle kept;

[[gnu::noinline]] static void take_either(Generator &a, Generator &b,
                                          bool first) {
  kept = std::exchange((first ? a : b).h, {});
}

[[gnu::noinline]] static void take_atomically(Generator &g) {
  kept = std::atomic_ref(g.h).exchange({});
}

[[gnu::noinline]] static void lose_either() {
  Generator a = once(1), b = once(2);
  take_either(a, b, opaque(1) != 0);
}

[[gnu::noinline]] static void lose_atomically() {
  Generator g = once(3);
  take_atomically(g);
}

static long use_kept() {
  Generator g(kept);
  return *g.begin();
}

int main() {
  EXPECT((lose_either(), use_kept()), 1, 2);
  EXPECT((lose_atomically(), use_kept()), 3, 1);
}
