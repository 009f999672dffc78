// A source, a map and a filter become plain loops, also if their promise lets
// exceptions pass. Nothing of the frames is left, not even a test of a header.
//
// RUN: %fermata_cxx -O2 -S -emit-llvm %s -o - | FileCheck %s \
// RUN:   --implicit-check-not=.resume --implicit-check-not=.destroy
// RUN: %fermata_cxx -O2 %s -o %t && %t
// CHECK: define {{.*}} @main(

#include "../support/library.h"

struct Numbers : BasicSteps<Yielding<>> {
  struct promise_type : BasicSteps::promise_type {
    Numbers get_return_object() { return Numbers(*this); }
    void unhandled_exception() { throw; }
  };
  explicit Numbers(promise_type &promise) {
    h = decltype(h)::from_promise(promise);
  }
  Numbers(Numbers &&other) noexcept { h = std::exchange(other.h, {}); }
  ~Numbers() {
    if (h)
      h.destroy();
  }
  bool next() const {
    h.resume();
    return !h.done();
  }
  long value() const { return h.promise().value; }
};

static Numbers source(long n) {
  for (long i = 0; i < n; ++i)
    co_yield i;
}

static Numbers tripled(Numbers in) {
  while (in.next())
    co_yield 3 * in.value();
}

static Numbers odd(Numbers in) {
  while (in.next())
    if (in.value() % 2)
      co_yield in.value();
}

int main() {
  long sum = 0;
  for (const Numbers all = odd(tripled(source(opaque(6)))); all.next();)
    sum += opaque(all.value());
  CHECK(sum == 27 && allocations == 0, "sum %ld", sum);
}
