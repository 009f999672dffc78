// A child that may outlive its owner stays on the heap, and a remark says why.
//
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata %s -o %t 2>&1 | FileCheck %s
// RUN: %t

#include "../support/library.h"
#include <csetjmp>

static Task leaf(long v) { co_return v; }

static Task::Handle kept;
static Task::Handle release(Task &&task) { return std::exchange(task.h, {}); }

// Overwrites the stack that a wrongly elided frame would be on.
[[gnu::noinline]] static long finishKept() {
  volatile char junk[1024];
  for (volatile char &byte : junk)
    byte = -1;
  return run(Task(std::exchange(kept, {})));
}

[[gnu::noinline]] static void releaseSometimes(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: it may outlive the caller
  Task child = leaf(n);
  if (n == 3)
    kept = std::exchange(child.h, {});
}

static Task *volatile lent;
[[gnu::noinline]] static void steal() noexcept {
  kept = std::exchange(lent->h, {});
}

[[gnu::noinline]] static void stolenThroughPointer(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: it may outlive the caller
  Task child = leaf(n);
  lent = &child;
  steal();
  lent = nullptr;
}

[[gnu::noinline]] static void throwIf(bool really) {
  if (really)
    throw 1;
}

[[gnu::noinline]] static void leftByThrow(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: an exception
  const Task::Handle h = release(leaf(n));
  kept = h;
  throwIf(n == 3);
  h.destroy();
}

static std::jmp_buf target;
[[gnu::noinline]] static void leftByJump(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: a pointer into its frame escapes
  const Task::Handle h = release(leaf(n));
  kept = h;
  if (n == 3)
    std::longjmp(target, 1); // NOLINT(*-err52-cpp, *-avoid-setjmp-longjmp)
  h.destroy();
}

// Each is destroyed, but only after the next has been made.
[[gnu::noinline]] static long overlapping(long n) {
  Task previous{Task::Handle{}};
  long sum = 0;
  for (long i = 1; i <= n; ++i) {
    // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: it may still exist when
    Task next = leaf(i);
    if (previous.h) {
      previous.h.resume();
      sum += previous.h.promise().value;
    }
    std::swap(previous.h, next.h);
  }
  return sum;
}

// It takes the child, but does not always destroy it.
static Task adoptSometimes(Task child, long n) {
  if (n == 3)
    kept = std::exchange(child.h, {});
  co_return 0;
}

Task passedOn(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} 'leaf(long)' stays on the heap
  co_return co_await adoptSometimes(leaf(n), n);
}

[[gnu::weak]] Task replaceable(long v) { co_return v; }
[[gnu::noinline]] Task outOfLine(long v) { co_return v; }

Task notOurs(long n) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: its definition can be replaced
  const long first = co_await replaceable(n);
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} stays on the heap: it is marked noinline
  co_return first + co_await outOfLine(n);
}

static long afterThrow(long n) {
  try {
    leftByThrow(n);
  } catch (int) {
    return finishKept();
  }
  return 0;
}

static long afterJump(long n) {
  if (!setjmp(target)) // NOLINT(*-err52-cpp, *-avoid-setjmp-longjmp)
    leftByJump(n);
  return finishKept();
}

int main() {
  const long n = opaque(3);
  EXPECT((releaseSometimes(n), finishKept()), 3, 1);
  EXPECT((stolenThroughPointer(n), finishKept()), 3, 1);
  EXPECT(afterThrow(n), 3, 1);
  EXPECT(afterJump(n), 3, 1);
  EXPECT(overlapping(n), 3, 3);
  EXPECT((run(passedOn(n)), finishKept()), 3, 2);
  EXPECT(run(notOurs(n)), 6, 3);
}
