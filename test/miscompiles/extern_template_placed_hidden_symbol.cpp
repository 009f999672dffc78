// A coroutine of an extern template calls a function that its shared library
// does not export. The caller must not get a copy of that coroutine.
//
// RUN: %stock_cxx -O2 -DLIBRARY -fPIC -shared -fvisibility=hidden %s -o %t.so
// RUN: %fermata_cxx -O2 -Rpass-missed=fermata %s %t.so -o %t 2>&1 | FileCheck %s
// RUN: %t
// CHECK: another file instantiates it

#include "../support/test_support.h"
#include <string>

using Steps = BasicSteps<Yielding<>, std::suspend_never>;

long weigh(long); // Private to the library.

template <class T> struct __attribute__((visibility("default"))) Source {
  // Its ramp is too large for LLVM to inline.
  static Steps items(T n) {
    std::string text = std::to_string(n) + "-" + std::to_string(n * 2) + "-" +
                       std::to_string(n * 3);
    co_yield weigh(long(text.size()));
  }
};
extern template struct Source<long>;

#ifdef LIBRARY
long weigh(long size) { return size + 1; }
template struct Source<long>;
#else
int main(int argc, char **) {
  Steps steps = Source<long>::items(argc);
  long value = steps.h.promise().value;
  steps.h.destroy();
  CHECK(value == 6, "%ld", value);
}
#endif
