// One step of a coroutine constructs an object, and a later one calls a virtual
// function of it. In the owner's loop, the second must not run first.
//
// RUN: %fermata_cxx -O1 -fstrict-vtable-pointers %s -o %t && %t
// RUN: %fermata_cxx -O2 -fstrict-vtable-pointers %s -o %t && %t

#include "../support/library.h"

struct Shape {
  virtual long sides() const noexcept { return count; }
  long count;
};

[[gnu::weak]] Shape polygon(long count) noexcept {
  Shape shape;
  shape.count = count;
  return shape;
}

static Generator sides(long count) {
  co_yield 0;
  const Shape first = polygon(count);
  co_yield 0;
  const Shape &any = first;
  co_yield any.sides();
}

int main() {
  long sum = 0;
  for (const long value : sides(opaque(5)))
    sum += value;
  return sum != 5;
}
