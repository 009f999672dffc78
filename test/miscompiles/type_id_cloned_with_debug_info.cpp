// A virtual call, after a suspend, on a class of an unnamed namespace. The
// identifier of such a class is a distinct metadata node, which each part of
// the coroutine must go on sharing with the vtables. -g must not change what
// the program does.
//
// RUN: %fermata_cxx -O2 -g -flto=thin -fuse-ld=lld -fvisibility=hidden \
// RUN:   -fsanitize=cfi-vcall %s -o %t && %t

#include "Inputs/types.h"

namespace {
struct Shape {
  virtual int corners() = 0;
};
struct Triangle : Shape {
  int corners() override { return 3; }
};
struct Square : Shape {
  int corners() override { return 4; }
};
} // namespace

static int total;
[[gnu::noinline]] static Steps count(Shape *shape) {
  total += shape->corners();
  co_return;
}

int main() {
  Triangle t;
  Square q;
  Shape *volatile shapes[] = {&t, &q};
  for (Shape *shape : shapes) {
    Steps s = count(shape);
    s.h.resume();
    s.h.destroy();
  }
  CHECK(total == 7, "total %d, expected 7", total);
}
