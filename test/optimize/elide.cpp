// A child that its owner destroys on every way out needs no allocation.
//
// RUN: %fermata_cxx -O2 -Rpass=fermata %s -o %t 2>&1 | FileCheck %s && %t
// RUN: %fermata_cxx -O1 %s -o %t && %t
// RUN: %fermata_cxx -Os %s -o %t && %t
// RUN: %fermata_cxx -Oz -Rpass-missed=fermata -c %s -o %t.o 2>&1 \
// RUN:   | grep "'leaf(long)' stays on the heap: eliding it would add code"
// RUN: %fermata_cxx -O2 -g -mllvm -fermata-poison %s -o %t && %t

#include "../support/library.h"
#include <optional>
#include <tuple>

static Task leaf(long v) {
  co_await Park{};
  co_return v;
}

Task inLoop(long n) {
  long sum = 0;
  for (long i = 0; i < n; ++i)
    // CHECK-DAG: elide.cpp:[[@LINE+1]]:{{.*}} elided the frame of 'leaf(long)' ({{[0-9]+}} bytes) into the frame of 'inLoop(long)'
    sum += co_await leaf(i);
  co_return sum;
}

Task conditional(long n) {
  co_return n > 1 && co_await leaf(n) > 2 ? co_await leaf(2 * n) : 0;
}

Task twoAlive(long n) {
  Task first = leaf(n), second = leaf(2 * n);
  const long late = co_await second;
  co_return late - co_await first;
}

static Task adopt(Task first, Task second) {
  co_return co_await first + co_await second;
}

Task moved(long n) { co_return co_await adopt(leaf(n), leaf(n + 1)); }

Task inTuple(long n) {
  std::tuple<Task, Task> both(leaf(n), leaf(n + 1));
  co_return co_await std::get<0>(both) + co_await std::get<1>(both);
}

Task inOptional(long n) {
  std::optional<Task> maybe(leaf(n));
  co_return co_await *maybe;
}

Task neverStarted(long n) {
  const Task unused = leaf(n);
  co_await Park{};
  co_return n;
}

[[gnu::noinline]] static void throwIf(bool really) {
  if (really)
    throw 1;
}

Task leftByThrow(long n) {
  try {
    Task child = leaf(n);
    throwIf(n == 3);
    co_return co_await child;
  } catch (int) {
    co_return -1;
  }
}

[[gnu::noinline]] static long onStack(long n) {
  // CHECK-DAG: elide.cpp:[[@LINE+1]]:{{.*}} onto the stack of 'onStack(long)'
  const Task child = leaf(n);
  child.h.resume();
  child.h.resume();
  return child.h.promise().value;
}

// The parent is destroyed while its child is suspended within it.
[[gnu::noinline]] static long abandoned(long n) {
  Task parent = inLoop(n);
  published = &parent;
  parent.h.resume();
  parked = nullptr;
  return parent.h.done();
}

int main() {
  const long n = opaque(3);
  EXPECT(run(inLoop(n)), 3, 1);
  EXPECT(run(conditional(n)), 6, 1);
  EXPECT(run(twoAlive(n)), 3, 1);
  EXPECT(run(moved(n)), 7, 1);
  EXPECT(run(inTuple(n)), 7, 1);
  EXPECT(run(inOptional(n)), 3, 1);
  EXPECT(run(neverStarted(n)), 3, 1);
  EXPECT(run(leftByThrow(n)), -1, 1);
  EXPECT(onStack(n), 3, 0);
  EXPECT(abandoned(n), 0, 1);
}
