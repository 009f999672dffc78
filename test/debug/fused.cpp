// A generator that is merged into its owner keeps its name, in backtraces and
// in what profilers read.
//
// RUN: %fermata_cxx -O2 -g -Rpass=fermata %s -o %t 2>&1 \
// RUN:   | grep "fused 'squares(long)' into 'main'"
// RUN: %gdb -ex 'break stop_here' -ex run -ex 'continue 2' -ex bt -ex up \
// RUN:   -ex 'info symbol $pc' %t | FileCheck %s
//
// RUN: llvm-objdump -d %t | grep 'call.*<stop_here>' | cut -d: -f1 \
// RUN:   | llvm-addr2line -f -C -e %t \
// RUN:   | FileCheck %s --check-prefix=PROFILE --implicit-check-not=resume
// PROFILE: squares(long)

#include "../support/test_support.h"

static volatile long limit = 5, sink;
extern "C" [[gnu::noinline]] void stop_here(long value) noexcept {
  sink = value;
}

static BasicSteps<Yielding<>> squares(long count) {
  for (long n = 0; n != count; ++n) {
    long square = n * n;
    // CHECK: #1 {{.*}}squares {{.*}}fused.cpp:[[#@LINE+1]]
    stop_here(square);
    co_yield square;
  }
}
// CHECK: main ()
// CHECK: main + {{[0-9]+}} in section .text

int main() {
  long sum = 0;
  auto steps = squares(limit);
  for (steps.h.resume(); !steps.h.done(); steps.h.resume())
    sum += steps.h.promise().value;
  steps.h.destroy();
  return sum == 30 ? 0 : 1;
}
