// With a profile, the function that a coroutine is resumed through a million
// times lies with the hot code, though the coroutine was called only once.
//
// RUN: %fermata_cxx -O2 -fprofile-generate %s -o %t.train
// RUN: env LLVM_PROFILE_FILE=%t.raw %t.train
// RUN: llvm-profdata merge %t.raw -o %t.profile
// RUN: %fermata_cxx -O2 -fprofile-use=%t.profile -c %s -o %t.o
// RUN: llvm-objdump -t %t.o | FileCheck %s
// CHECK: F .text.hot.{{.*}}pump{{.*}}.resume

#include "../support/library.h"

static volatile long output;

[[gnu::noinline]] Task pump(long rounds) {
  for (long i = 0; i < rounds; ++i) {
    co_await Park();
    output = output * 31 % 1000 + i;
  }
  co_return rounds;
}

int main() { return run(pump(opaque(1000000))) != 1000000; }
