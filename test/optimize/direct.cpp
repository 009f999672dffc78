// A coroutine on the heap is resumed by a direct call too, if it is known. The
// linker may keep stock's copy of an inline coroutine, with another layout.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %stock_cxx -O0 -DOTHER_FILE -c %s -o %t.stock.o
// RUN: %fermata_cxx -O2 %t.stock.o %s -o %t && %t

#include "../support/test_support.h"

using Steps = BasicSteps<Yielding<>>;

[[gnu::noinline]] inline Steps squares(long from) {
  for (long i = from;; ++i) {
    std::fflush(stdout);
    co_yield i *i;
  }
}

#ifdef OTHER_FILE
Steps (*keep)(long) = squares;
#else
// CHECK-LABEL: define {{.*}}@known(
// CHECK: call {{.*}}@_Z7squaresl(
// CHECK: call fastcc void @_Z7squaresl.resume(
// CHECK: call fastcc void @_Z7squaresl.resume(
extern "C" [[gnu::noinline]] Steps known(long from) {
  const Steps steps = squares(from);
  steps.h.resume();
  steps.h.resume();
  return steps;
}

// CHECK: define internal {{.*}}@_Z7squaresl(

// CHECK-LABEL: define {{.*}}@unknown(
// CHECK: call fastcc void %
extern "C" [[gnu::noinline]] Steps unknown(long from, Steps other) {
  Steps steps = squares(from);
  if (from > 1)
    std::swap(steps, other);
  steps.h.resume();
  other.h.destroy();
  return steps;
}

int main() {
  const volatile long from = 3;
  const Steps steps = unknown(from, known(from));
  CHECK(steps.h.promise().value == 25, "got %ld", steps.h.promise().value);
  steps.h.destroy();
}
#endif
