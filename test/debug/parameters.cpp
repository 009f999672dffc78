// Parameters are there at the first call after a resume, also those that change
// or give their bytes away, and whether or not states share a resume function.
//
// DEFINE: %{show} = -ex up -ex 'p kept' -ex 'p brief' -ex 'p changing' -ex c
// DEFINE: %{check} = %gdb -ex 'break stop_here' -ex run %{show} %{show} \
// DEFINE:   %{show} %t | FileCheck %s
// RUN: %fermata_cxx -O2 -g %s -o %t && %{check}
// RUN: %fermata_cxx -O2 -g -mllvm -fermata-disable=entries %s -o %t && %{check}

#include "../support/test_support.h"

static volatile long zero, sink;
extern "C" [[gnu::noinline]] void stop_here(long step) { sink = step; }
[[gnu::noinline]] static long next(long value) { return value + zero + 1; }

[[gnu::noinline]] BasicSteps<> steps(long kept, long brief, long changing) {
  co_await std::suspend_always{};
  // CHECK:      $1 = 100
  // CHECK-NEXT: $2 = 200
  // CHECK-NEXT: $3 = 300
  stop_here(1);
  long heir = next(brief);
  changing = next(changing);
  co_await std::suspend_always{};
  // CHECK:      $4 = 100
  // CHECK-NEXT: $5 = <optimized out>
  // CHECK-NEXT: $6 = 301
  stop_here(2);
  changing = next(changing);
  co_await std::suspend_always{};
  // CHECK:      $7 = 100
  // CHECK-NEXT: $8 = <optimized out>
  // CHECK-NEXT: $9 = 302
  stop_here(3);
  sink = kept;
  sink = heir;
  sink = changing;
}

int main() { finish(steps(zero + 100, zero + 200, zero + 300)); }
