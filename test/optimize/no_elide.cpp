// A promise type opts all its coroutines out of elision and recycling, by an
// annotation on a member. One coroutine can opt out alone.
//
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata %s -o %t 2>&1 | FileCheck %s
// RUN: %t

#include "../support/library.h"

struct Audited {
  [[clang::annotate("fermata-no-elide")]] static void *
  operator new(std::size_t size) {
    return CountedFrame::operator new(size);
  }
  static void operator delete(void *p) { CountedFrame::operator delete(p); }
};

template <class Frame> static BasicGenerator<Frame> once(long v) { co_yield v; }

[[clang::annotate("fermata-no-elide")]] static Generator alone(long v) {
  co_yield v;
}

[[clang::annotate("fermata-no-elide")]] static Task depth(long n) {
  co_return n ? co_await depth(n - 1) + co_await depth(n - 1) : 1;
}

int main() {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} annotated with fermata-no-elide
  EXPECT(*once<Audited>(opaque(3)).begin(), 3, 1);
  EXPECT(*once<CountedFrame>(opaque(3)).begin(), 3, 0);
  EXPECT(*alone(opaque(3)).begin(), 3, 1);
  EXPECT(run(depth(opaque(2))), 4, 7);
}
