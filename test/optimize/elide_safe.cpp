// The attribute elides a child whose ownership cannot be proved.
//
// RUN: %fermata_cxx -O2 -DMARK='[[clang::coro_await_elidable]]' -DCOUNT=1 %s -o %t
// RUN: %t
// RUN: %fermata_cxx -O2 -DMARK= -DCOUNT=4 %s -o %t && %t

#include "../support/library.h"

#ifndef COUNT
#define MARK
#define COUNT 4
#endif

struct MARK Marked : MovableTask<Marked> {
  explicit Marked(Handle handle) : MovableTask(handle) { published = this; }
};

static Marked leaf(long v) { co_return v; }

[[gnu::noinline]] static Marked three(long n) {
  co_return co_await leaf(n) + co_await leaf(n) + co_await leaf(n);
}

static long finish(const Marked &task) {
  task.h.resume();
  return task.h.promise().value;
}

int main() { EXPECT(finish(three(opaque(2))), 6, COUNT); }
