// A large ramp shares its code with the owners that place its frame, and takes
// it back if there are none.
//
// RUN: %fermata_cxx -Os -S -emit-llvm %s -o - | FileCheck %s \
// RUN:   --implicit-check-not=unplaced5Heavy.start --implicit-check-not=fermata-
// RUN: %fermata_cxx -Os %s -o %t && %t
// RUN: %fermata_cxx -O2 -g %s -o %t && %t

#include "../support/library.h"

static volatile long moves;

// Moving it into a frame makes a ramp too large to inline.
struct Heavy {
  explicit Heavy(long v) : value(v) {}
  [[gnu::always_inline]] Heavy(Heavy &&other) noexcept : value(other.value) {
#pragma unroll
    for (int i = 0; i < 50; ++i)
      moves = moves + 1;
  }
  long value;
};

// CHECK-LABEL: define {{.*}} @_Z6placed5Heavy(
// CHECK-NEXT:    call {{.*}} @_Z6placed5Heavy.start({{.*}} ptr null)
// CHECK:       define {{.*}} @_Z6placed5Heavy.start(
Task placed(Heavy h) { co_return h.value; }

// CHECK-LABEL: define {{.*}} @_Z8unplaced5Heavy(
// CHECK:         call {{.*}} @_Znwm(
Task unplaced(Heavy h) { co_return h.value; }

// CHECK-LABEL: define {{.*}} @_Z5ownerl.resume(
// CHECK:         {{call|invoke}} {{.*}} @_Z6placed5Heavy.start(
Task owner(long n) { co_return co_await placed(Heavy(n)); }

[[gnu::noinline]] static Task handOn(long n) { return unplaced(Heavy(n)); }

int main() {
  const long n = opaque(3);
  EXPECT(run(owner(n)), 3, 1);
  EXPECT(run(placed(Heavy(n))), 3, 1);
  EXPECT(run(handOn(n)), 3, 1);
  CHECK(moves == 150, "%ld moves", moves);
}
