// A large child does not go where it would seldom be used, or do harm.
//
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata -c %s -o %t.o \
// RUN:   -mllvm -fermata-budget=99999 -mllvm -fermata-budget-cold=9999 \
// RUN:   -mllvm -fermata-budget-conditional=9999 \
// RUN:   -mllvm -fermata-budget-pooled=9999 \
// RUN:   -mllvm -fermata-budget-recursive=9999 2>&1 | count 0

#include "../support/library.h"

void touch(char *) noexcept;

template <int Size> static Task large() {
  char buffer[Size];
  touch(buffer);
  co_await Park{};
  touch(buffer);
  co_return 0;
}

// CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} in one owner are over the budget of 16384
Task huge() { co_return co_await large<20000>(); }

Task cold(bool failed) {
  if (failed) [[unlikely]]
    // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} -fermata-budget-cold=N
    co_await large<200>();
  co_return 0;
}

Task skipped(bool wanted) {
  if (wanted)
    // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} -fermata-budget-conditional=N
    co_await large<2000>();
  co_return 0;
}

struct PooledTask : MovableTask<PooledTask, CountedFrame> {
  using MovableTask::MovableTask;
};

// CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} -fermata-budget-pooled=N
PooledTask pooled() { co_return co_await large<2001>(); }

static Task largeWithoutEscape(int index) {
  volatile char buffer[600];
  buffer[index] = 1;
  co_await std::suspend_always{};
  co_return buffer[index];
}

void recursive(int depth) {
  // CHECK-DAG: cpp:[[@LINE+1]]:{{.*}} -fermata-budget-recursive=N
  const Task child = largeWithoutEscape(depth);
  child.h.resume();
  if (depth)
    recursive(depth - 1);
}
