// fermata-tasks counts the frames in an arena, but not the bytes of a frame
// that are left in a block which now holds other data. It doubts what malloc
// did not give.
//
// RUN: %fermata_cxx -O2 -g %s -o %t
// RUN: %gdb -x %root/share/fermata_gdb.py %t -ex 'break stop' -ex run \
// RUN:   -ex fermata-tasks -ex 'fermata-bt parked' | FileCheck %s
//
// CHECK:      5 idle<InArena>(
// CHECK-NEXT: 4 idle<CountedFrame>(
// CHECK-NEXT: 3 idle<PlainFrame>(
// CHECK-NEXT: 2 idle<GuardedFrame>(
// CHECK-NEXT: 14 suspended coroutines.
// CHECK-NEXT: 2 of them are not in glibc's heap or on a stack
// CHECK-NEXT: Left out 1 in the midst of other blocks
// CHECK:      *#0 idle<GuardedFrame>(
// CHECK-NEXT: total = @0x{{.*}}: 14

#include "../support/test_support.h"
#include <cstring>

extern "C" [[gnu::noinline]] void stop() { asm volatile("" ::: "memory"); }

struct InArena {
  static void *operator new(std::size_t size) {
    static char *next = static_cast<char *>(std::malloc(4000));
    return std::exchange(next, next + (size + 15) / 16 * 16);
  }
  static void operator delete(void *) {}
};

// Each allocator is in a promise type of its own name.
#define PROMISE_FOR(Frame)                                                     \
  struct Frame##Promise : BasicSteps<Frame>::promise_type {};                  \
  template <> struct std::coroutine_traits<BasicSteps<Frame>, int &> {         \
    using promise_type = Frame##Promise;                                       \
  }
PROMISE_FOR(InArena);
PROMISE_FOR(CountedFrame);

std::coroutine_handle<> parked;
char *volatile reused;

template <class Frame> [[gnu::noinline]] BasicSteps<Frame> idle(int &total) {
  ++total;
  co_await std::suspend_always{};
  --total;
}

template <class Frame> static void start(int count, int &total) {
  while (count--) {
    parked = idle<Frame>(total).h;
    parked.resume();
  }
}

static void leaveRemains(int offset) {
  std::memcpy(reused + offset, parked.address(), 32);
}

int main() {
  int total = 0;
  reused = static_cast<char *>(std::calloc(1000, 1));
  start<InArena>(5, total);
  start<CountedFrame>(4, total);
  leaveRemains(256);
  start<PlainFrame>(3, total);
  leaveRemains(512);
  start<GuardedFrame>(2, total);
  stop();
}
