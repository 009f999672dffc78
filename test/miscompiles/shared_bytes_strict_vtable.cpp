// Two locals of different dynamic types take turns in the same bytes of a
// frame. Under -fstrict-vtable-pointers each virtual call must still reach the
// function of its own object.
//
// RUN: %fermata_cxx -O0 -fstrict-vtable-pointers %s -o %t && %t
// RUN: %fermata_cxx -O2 -fstrict-vtable-pointers %s -o %t && %t

#include "Inputs/types.h"

struct Shape {
  virtual long sides() const = 0;
};
struct Triangle : Shape {
  Triangle();
  long sides() const override;
};
struct Square : Shape {
  Square();
  long sides() const override;
};
[[gnu::noinline]] Triangle::Triangle() { std::fflush(stdout); }
[[gnu::noinline]] Square::Square() { std::fflush(stdout); }
[[gnu::noinline]] long Triangle::sides() const { return 3; }
[[gnu::noinline]] long Square::sides() const { return 4; }

static long ask(const Shape &s) { return s.sides(); }
[[gnu::weak]] Triangle triangle() { return {}; }
[[gnu::weak]] Square square() { return {}; }

[[gnu::noinline]] Gen shapes() {
  long total = 0;
  {
    Triangle t = triangle();
    co_yield 0;
    total += ask(t);
  }
  {
    Square s = square();
    total += 10 * ask(s);
    co_yield total;
    total += ask(s);
  }
}

int main() {
  Gen g = shapes();
  g.next();
  g.next();
  CHECK(g.value() == 43, "got %ld, expected 43", g.value());
}
