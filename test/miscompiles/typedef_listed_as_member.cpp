// CodeView lists a class's typedefs among its members. One that names the class
// itself must not be searched for the name of a spilled field.
//
// RUN: %fermata_cxx -O2 -g -gcodeview -mllvm -fermata-report -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
// CHECK: point.y

#include "../support/detached.h"

struct Point {
  using self_type = Point;
  long x, y;
};
long next();
void use(long, long);

Detached<> walk() {
  Point point{next(), next()};
  co_await Park{};
  use(point.x, point.y);
}
