// The hot path of a resume function is a leaf, and its cold paths start over in
// a copy. Nothing is done twice that could be seen.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSED
// RUN: %t
// RUN: %fermata_cxx -O2 -g %s -o %t && %t
// RUN: %fermata_cxx -Og -g %s -o %t && %t
// RUN: %fermata_cxx -O2 %for_aarch64 %s -o %t && qemu-aarch64 %t
//
// A header is a constant only where addresses are dear, and nothing folds it.
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | grep 'constant <2 x ptr>'
// RUN: %fermata_cxx -O2 -S -emit-llvm -fno-pic %s -o - \
// RUN:   | not grep 'constant <2 x ptr>'
// RUN: %fermata_cxx -O2 -S -emit-llvm -mno-implicit-float %s -o - \
// RUN:   | not grep 'constant <2 x ptr>'
// RUN: %fermata_cxx -O2 -S -emit-llvm -flto=thin %s -o - \
// RUN:   | not grep 'constant <2 x ptr>'

#include "../support/library.h"

static long reports;
[[gnu::noinline]] static void report() {
  asm volatile("" ::: "memory");
  ++reports;
}

static Task leaf(long n) {
  co_await Park{};
  co_return n;
}

// CHECK-LABEL: define {{.*}}@_Z7guardedl.resume.1(
// CHECK-NOT:   call {{.*}}@_ZL6reportv(
// CHECK:       musttail call fastcc void @_Z7guardedl.resume.1.slow(
Task guarded(long n) {
  const long result = co_await leaf(n);
  if (result < 0) [[unlikely]]
    report();
  co_return result + 1;
}

// MISSED: remark: 'counting(long, long&) (.resume.1)' saves registers
// CHECK-LABEL: define {{.*}}@_Z8countinglRl.resume.1(
// CHECK:       call {{.*}}@_ZL6reportv(
Task counting(long n, long &count) {
  const long result = co_await leaf(n);
  if (++count == 2) [[unlikely]]
    report();
  co_return result;
}

// CHECK: define {{.*}}@_Z7loopingl.resume.slow(
Task looping(long rounds) {
  long sum = 0;
  for (long i = 0; i < rounds; ++i) {
    const long term = co_await leaf(i);
    if (term % 2) [[unlikely]]
      report();
    sum += term;
  }
  co_return sum;
}

int main() {
  EXPECT(run(guarded(opaque(4))), 5, 1);
  EXPECT(reports, 0, 0);
  EXPECT(run(guarded(opaque(-4))), -3, 1);
  EXPECT(reports, 1, 0);

  long count = 1;
  EXPECT(run(counting(opaque(7), count)), 7, 1);
  EXPECT(count, 2, 0);
  EXPECT(reports, 2, 0);

  // Every other round starts over.
  EXPECT(run(looping(opaque(10))), 45, 1);
  EXPECT(reports, 7, 0);
}
