// Objects from Fermata, stock clang and GCC resume, await and destroy each
// other's coroutines. Link order decides whose inline coroutines are kept.
//
// RUN: %stock_cxx -c %s -o %t.main.o
// DEFINE: %{level} =
// DEFINE: %{check} = \
// DEFINE:   %fermata_cxx %{level} -DPARTY=fermata -c %S/Inputs/party.cpp -o %t.f.o && \
// DEFINE:   %stock_cxx %{level} -DPARTY=stock -c %S/Inputs/party.cpp -o %t.s.o && \
// DEFINE:   %gcc_cxx %{level} -DPARTY=gcc -c %S/Inputs/party.cpp -o %t.g.o && \
// DEFINE:   %stock_cxx %t.f.o %t.s.o %t.g.o %t.main.o -o %t && %t && \
// DEFINE:   %stock_cxx %t.s.o %t.g.o %t.f.o %t.main.o -o %t && %t && \
// DEFINE:   %stock_cxx %t.g.o %t.f.o %t.s.o %t.main.o -o %t && %t && \
// DEFINE:   %stock_cxx -fuse-ld=lld %t.s.o %t.f.o %t.g.o %t.main.o -o %t && %t
// REDEFINE: %{level} = -O0
// RUN: %{check}
// REDEFINE: %{level} = -O2
// RUN: %{check}

#include "Inputs/party.h"

extern const Party fermata, stock, gcc;

static void check_generators(const Party &driver, const Party &maker) {
  const long sums[] = {0, 1, 5, 14, 14};
  for (long most = 0; most < 5; ++most) {
    long sum = driver.sum_first(maker.squares(3), most);
    CHECK(sum == sums[most], "%s drives %s: sum %ld of %ld", driver.name,
          maker.name, sum, most);
  }
}

// Abandons the tasks at each of their 16 suspensions, then lets them finish.
static void check_tasks(const Party &driver, const Party &parent,
                        const Party &child) {
  for (int resumes = 0; resumes <= 17; ++resumes) {
    long result = driver.run(parent.await_twice(child.compute, 5), resumes);
    CHECK(result == (resumes == 17 ? 138 : -1) && tokens_alive == 0,
          "%s drives %s awaiting %s: result %ld and %d objects left after %d "
          "resumes",
          driver.name, parent.name, child.name, result, tokens_alive, resumes);
  }
}

int main() {
  const Party *parties[] = {&fermata, &stock, &gcc};
  for (const Party *driver : parties)
    for (const Party *maker : parties) {
      check_generators(*driver, *maker);
      for (const Party *child : parties)
        check_tasks(*driver, *maker, *child);
    }
  CHECK(tokens_alive == 0 && allocations == releases,
        "%d objects and %d frames left", tokens_alive, allocations - releases);
}
