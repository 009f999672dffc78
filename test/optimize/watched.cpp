// With -fermata-poison, a child that outlives its bytes stops the program. Here
// the attribute promises that a temporary destroys it, and that may be a lie.
//
// RUN: %fermata_cxx -O2 -mllvm -fermata-poison %s -o %t
// RUN: %t
// RUN: not --crash %t keep

#include "../support/library.h"

static bool keepsChildren;

struct [[clang::coro_await_elidable]] Marked
    : LazyTask<Marked, PlainFrame, OnException::abort> {
  explicit Marked(Handle handle) { h = handle; }
  Marked(const Marked &) = delete;
  ~Marked() {
    if (!keepsChildren)
      h.destroy();
  }
};

static Marked leaf(long v) { co_return v; }

[[gnu::noinline]] static Marked parent(long n) {
  co_return co_await leaf(n) + 1;
}

int main(int argc, char **) {
  keepsChildren = argc > 1;
  const Marked task = parent(opaque(2));
  task.h.resume();
  CHECK(task.h.promise().value == 3, "got %ld", task.h.promise().value);
  if (keepsChildren)
    task.h.destroy();
}
